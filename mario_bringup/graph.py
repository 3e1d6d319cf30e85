"""Graphs of nodes, which `mario run` and the launch files both start.

A graph is declared in an ordinary ROS parameter file. A node is started if it has the parameter `executable`: one of
ours, or a path from the file's folder. With `package` too, it is an executable of that ROS package.
"""

import json
import os
import re
import socket
import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from mario_bringup.executables import LEADERS, NODES, node_class
from mario_bringup.paths import config_folder, executables_folder
from mario_sim.errors import InputError
from mario_sim.text import read_yaml

Parameters = dict[str, Any]

_EVERY_NODE = "**"
_WORLD_SOURCES = ("maze", "family", "tasks", "id", "level", "seed", "difficulty", "theme", "cannons")
_ROS_OWN = {"executable", "package", "use_sim_time", "qos_overrides", "start_type_description_service"}


def _sections(values: dict[str, Any], path: Path, name: str = "") -> Iterator[tuple[str, Parameters]]:
    for key, value in values.items():
        if not isinstance(value, dict) or (key == "ros__parameters" and not name):
            raise InputError(f"{path}: '{key}' must be under a node's name, and then under ros__parameters")
        if key == "ros__parameters":
            yield name, value
        else:
            yield from _sections(value, path, str(key).rsplit("/", 1)[-1])


class Graph:
    def __init__(self, path: Path) -> None:
        self._folder = path.absolute().parent
        self.parameters: dict[str, Parameters] = {}
        """By the name of the node."""
        sections = list(_sections(read_yaml(path), path))
        for name, values in sections:
            if name != _EVERY_NODE:
                self.parameters.setdefault(name, {}).update(values)
        self._apply(sections, path, checked=self._folder != config_folder().absolute())
        if not self.nodes:
            raise InputError(f"{path} starts no node: none has the parameter 'executable'")

    @classmethod
    def named(cls, name: str) -> "Graph":
        return cls(config_folder() / f"{name}.yaml")

    @property
    def nodes(self) -> list[str]:
        return [name for name, values in self.parameters.items() if "executable" in values]

    def running(self, *executables: str) -> list[Parameters]:
        """The parameters of the nodes that run any of these executables of ours."""
        return [self.parameters[name] for name in self.nodes if self._ours(name) in executables]

    def set_leader(self, **values: Any) -> None:
        """Set parameters of the simulator or the player. A world that is given replaces the one that the graph had."""
        given = {key: value for key, value in values.items() if value is not None}
        for parameters in self.running(*LEADERS):
            if given.keys() & {"maze", "tasks", "level", "seed"}:
                for key in _WORLD_SOURCES:
                    parameters.pop(key, None)
            parameters.update(given)

    def set_agent(self, settings: Parameters) -> None:
        """Each setting goes to the nodes of the agent that know it."""
        nodes = [name for name in self.nodes if self._ours(name) not in ("simulator", "recorder")]
        for key, value in settings.items():
            knowing = [name for name in nodes if key in self.parameters[name] or self._knows(name, key)]
            if not knowing:
                known = sorted({setting for name in nodes for setting in self._settings_of(name) or ()} - {"agent"})
                raise InputError(f"unknown setting '{key}' (known: {', '.join(known) or 'none'})")
            for name in knowing:
                self.parameters[name][key] = value

    def apply_file(self, path: Path) -> None:
        """A user's own parameter file."""
        self._apply(list(_sections(read_yaml(path), path)), path, checked=True)

    def record(self, folder: Path) -> None:
        self.parameters.setdefault("recorder", {}).update(executable="recorder", folder=folder)
        self.set_leader(await_recorder=True)

    def program(self, name: str) -> list[str]:
        """The start of a node's command line."""
        executable, package = str(self.parameters[name]["executable"]), self.parameters[name].get("package")
        if self._ours(name):
            return [sys.executable, str(executables_folder() / executable)]
        path = _package_folder(package) / executable if package else self._folder / executable
        if not path.is_file():
            raise InputError(f"the node '{name}' has no executable: {path} does not exist")
        return [sys.executable, str(path)] if path.suffix == ".py" else [str(path)]

    def write_parameters(self, name: str, folder: Path) -> Path:
        """As JSON, which is YAML in which every text is quoted, and so stays text."""
        path = folder / f"{name}.yaml"
        text = json.dumps({"/**": {"ros__parameters": self.parameters[name]}}, default=str, ensure_ascii=False)
        path.write_text(text, encoding="utf-8")
        return path

    def _ours(self, name: str) -> str | None:
        values = self.parameters[name]
        executable = values.get("executable", name)
        return (
            executable if executable in NODES and values.get("package", "infinite_mario") == "infinite_mario" else None
        )

    def _settings_of(self, name: str) -> set[str] | None:
        """None for a node that is not ours."""
        executable = self._ours(name)
        return node_class(executable).setting_names(self.parameters[name]) if executable else None

    def _knows(self, name: str, key: str) -> bool:
        return key in _ROS_OWN or (known := self._settings_of(name)) is None or key in known

    def _apply(self, sections: list[tuple[str, Parameters]], path: Path, checked: bool) -> None:
        for name, values in sorted(sections, key=lambda section: section[0] != _EVERY_NODE):
            if not (name == _EVERY_NODE or name in self.parameters or name in NODES):
                raise InputError(f"{path}: there is no node '{name}' (there are: {', '.join(self.parameters)})")
            nodes = self.nodes if name == _EVERY_NODE else [name] if name in self.parameters else []
            for key, value in values.items():
                knowing = [node for node in nodes if not checked or self._knows(node, key)]
                if nodes and not knowing:
                    raise InputError(
                        f"{path}: {'no node has' if name == _EVERY_NODE else f'{name} has no'} setting '{key}'"
                    )
                for node in knowing:
                    self.parameters[node][key] = "" if value is None else value


def _package_folder(package: str) -> Path:
    from ament_index_python.packages import PackageNotFoundError, get_package_prefix

    try:
        return Path(get_package_prefix(package)) / "lib" / package
    except (PackageNotFoundError, OSError, ValueError):
        raise InputError(f"there is no ROS package '{package}'") from None


def claim_namespace(wanted: str | None) -> tuple[str, socket.socket]:
    """A namespace that no other run on this machine has: the root if it is free. It is held until the socket closes."""
    if wanted and not re.fullmatch(r"/|/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*/?", wanted, re.ASCII):
        raise InputError(f"'{wanted}' is not a ROS namespace: use letters, digits, _ and /")
    for number in count(1):
        namespace = f"/{wanted.strip('/')}" if wanted else "/" if number == 1 else f"/run{number}"
        claim = socket.socket(socket.AF_UNIX)
        try:
            # An abstract name, which Linux frees when its holder dies. Nothing listens on it.
            claim.bind(f"\0infinite_mario:{os.environ.get('ROS_DOMAIN_ID') or 0}:{namespace}"[:100])
            return namespace, claim
        except OSError:
            claim.close()
            if wanted:
                break
    raise InputError(f"another run is using the namespace {namespace}")
