"""Graphs of nodes, and the parameter files that declare or change them.

In a graph file, a node is started if it has the parameter `executable`: one of ours, or a path from the file's folder.
With `package` too, it is an executable of that ROS package.
"""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mario_bringup.agents import agent_named
from mario_bringup.executables import LEADERS, NODES, ROS_PARAMETERS, STAGES, models_of
from mario_bringup.graph_paths import anchor_parameters, anchor_settings, offer_modules
from mario_bringup.parts import Part
from mario_bringup.paths import PACKAGE, executables_folder
from mario_sim.agent_spec import REPLACEABLE
from mario_sim.errors import InputError
from mario_sim.simulator_settings import replaced_by
from mario_sim.text import read_yaml, value_of

Parameters = dict[str, Any]

_EVERY_NODE = "**"
_NAMING = "executable", "package"


@dataclass
class Node:
    name: str
    executable: str
    package: str | None = None
    folder: Path = Path()
    """Where the path of an executable starts."""
    part: Part | None = None
    """What it runs, if it is one of our nodes for a stage."""
    parameters: Parameters = field(default_factory=dict)

    @property
    def is_ours(self) -> bool:
        return (self.executable in NODES or self.executable in STAGES) and self.package in (None, PACKAGE)

    def runs(self, *executables: str) -> bool:
        return self.is_ours and self.executable in executables

    def known_settings(self) -> list[str]:
        if self.part or not self.is_ours:
            return list(self.part.known_settings() if self.part else self.parameters)
        return [name for model in models_of(self.executable) for name in model.model_fields]

    def takes(self, key: str) -> bool:
        """Of a node that is not ours, we know only what its graph file says."""
        return self.part.takes(key) if self.part else key in self.known_settings()

    def change(self, changes: Mapping[str, Any]) -> None:
        if self.part:
            self.part.change(changes)
            return
        if self.runs("simulator"):
            for key in replaced_by(changes, self.parameters):
                del self.parameters[key]
        self.parameters |= changes if self.is_ours else {key: value_of(value) for key, value in changes.items()}

    def refuse_to_become(self, given: Parameters) -> None:
        """A parameter file cannot change what a node is. It may repeat that, as a graph file does."""
        executable = given.get("executable", self.executable)
        same_role = self.part and STAGES.get(str(executable), ("",))[0] == self.part.role
        if executable != self.executable and not same_role:
            raise InputError(f"only a graph file can change executable to {executable}: give the file as the agent")
        if self.part and given.get("agent", self.part.agent) != self.part.agent:
            raise InputError(f"agent is {self.part.agent} in this run: to play {given['agent']}, name it as the agent")

    def program(self) -> list[str]:
        """The start of its command line."""
        if self.is_ours:
            return [sys.executable, str(executables_folder() / self.executable)]
        path = (_package_folder(self.package) if self.package else self.folder) / self.executable
        if not path.is_file():
            raise InputError(f"the node '{self.name}' has no executable: {path} does not exist")
        return [sys.executable, str(path)] if path.suffix == ".py" else [str(path)]


class Graph:
    def __init__(self, nodes: list[Node]) -> None:
        self.nodes = {node.name: node for node in nodes}
        self.recorder = next(iter(self.running("recorder")), Node("recorder", "recorder"))
        """It keeps its parameters whether or not it is started."""
        self.unconfirmed: dict[str, list[str]] = {}
        """Settings that only users' nodes could have, and those nodes, which can be asked once they run."""
        self.module_folder: Path | None = None
        """That of its file, if the file names a user's classes."""

    @classmethod
    def of_agent(cls, name: str) -> "Graph":
        roles = dict.fromkeys(stage.role for stage in agent_named(name).stages)
        stages = [Node(role, role, part=Part(name, role)) for role in roles]
        return cls([Node("simulator", "simulator"), *stages])

    @classmethod
    def read(cls, path: Path, needs_simulator: bool = False) -> "Graph":
        sections = _sections_in(path)
        shared = sections.get(_EVERY_NODE, {})
        started = {name: values for name, values in sections.items() if "executable" in values and name != _EVERY_NODE}
        if not started:
            raise InputError(f"{path} starts no node: none has the parameter 'executable'")
        names_classes = offer_modules(sections.values(), path.absolute().parent)
        graph = cls([_declared(name, shared | values, path) for name, values in started.items()])
        graph.module_folder = path.absolute().parent if names_classes else None
        if needs_simulator and not graph.running(*LEADERS):
            if "simulator" in graph.nodes:
                raise InputError(f"{path}: the executable of the node 'simulator' must be ours, which is: simulator")
            graph.nodes["simulator"] = Node("simulator", "simulator")
        foreign = {name: sections.pop(name) for name, node in graph.nodes.items() if not node.is_ours}
        shared.pop("agent", None)
        graph._apply(sections, path)
        for node in (graph.nodes | {graph.recorder.name: graph.recorder}).values():
            if node.part:
                anchor_settings(node.part, path.parent)
            elif node.is_ours and node.parameters:
                anchor_parameters(node.executable, node.parameters, path.parent)
        for name, values in foreign.items():
            graph.nodes[name].parameters |= {key: value for key, value in values.items() if key not in _NAMING}
        return graph

    def running(self, *executables: str) -> list[Node]:
        return [node for node in self.nodes.values() if node.runs(*executables)]

    @property
    def players(self) -> list[Node]:
        """The nodes that make up the agent."""
        return [node for node in self.nodes.values() if not node.runs(*LEADERS, "recorder")]

    def apply_file(self, path: Path) -> None:
        """A user's own parameter file."""
        self._apply(_sections_in(path), path)

    def replace_stages(self, nodes: list[Node], changes: Mapping[str, Any]) -> None:
        for node in nodes:
            if node.part:
                node.part.replace_stages(changes)

    def change(self, nodes: list[Node], changes: Mapping[str, Any]) -> None:
        """Each setting goes to those of these nodes that have it."""
        self.replace_stages(nodes, changes)
        own = {node.name: {key: value for key, value in changes.items() if node.takes(key)} for node in nodes}
        foreign = [node.name for node in nodes if not node.is_ours]
        for key, value in changes.items():
            if not any(key in values for values in own.values()):
                if key in REPLACEABLE and not foreign:
                    raise InputError(f"there is no {key} to replace among: {', '.join(node.name for node in nodes)}")
                if not foreign:
                    known = dict.fromkeys(name for node in nodes for name in node.known_settings())
                    hint = "name the agent itself" if key == "agent" else f"known: {', '.join(known) or 'none'}"
                    raise InputError(f"unknown setting '{key}' ({hint})")
                self.unconfirmed[key] = foreign
            for name in foreign:
                own[name][key] = value
        for node in nodes:
            node.change(own[node.name])

    def _apply(self, sections: dict[str, Parameters], path: Path) -> None:
        for name, values in sorted(sections.items(), key=lambda section: section[0] != _EVERY_NODE):
            nodes = self._named(name, path)
            given = {key: value for key, value in values.items() if value is not None and value != ""}
            if not nodes and (unused := [key for key in given if key not in (*_NAMING, "agent")]):
                print(f"{path}: this run has no node '{name}', so it ignores {', '.join(unused)}.", file=sys.stderr)
            try:
                self.change(nodes, self._without_ros_own(nodes, given) if nodes else {})
            except InputError as error:
                raise InputError(f"{path}: {'for every node' if name == _EVERY_NODE else name}: {error}") from None

    def _named(self, name: str, path: Path) -> list[Node]:
        """One file may serve several graphs, so it may have a section for a node of ours that is not in this one."""
        if name == _EVERY_NODE:
            return list(self.nodes.values())
        if name in self.nodes or name == self.recorder.name:
            return [self.nodes.get(name, self.recorder)]
        if name not in NODES and name not in STAGES:
            raise InputError(f"{path}: there is no node '{name}' (there are: {', '.join(self.nodes)})")
        return []

    def _without_ros_own(self, nodes: list[Node], given: Parameters) -> Parameters:
        """Takes out what says which node it is, which cannot be changed, and hands over what every ROS node has."""
        for node in nodes:
            node.refuse_to_become(given)
            node.parameters |= {key: value for key, value in given.items() if key.split(".")[0] in ROS_PARAMETERS}
        naming = (*_NAMING, "agent") if any(node.part for node in nodes) else _NAMING
        return {key: value for key, value in given.items() if key.split(".")[0] not in (*ROS_PARAMETERS, *naming)}


def _declared(name: str, values: Parameters, path: Path) -> Node:
    node = Node(name, str(values["executable"]), values.get("package"), path.absolute().parent)
    if node.runs(*STAGES):
        role, agent = STAGES[node.executable]
        if not (agent := values.get("agent") or agent):
            raise InputError(f"{path}: the node '{name}' needs the parameter 'agent'")
        node.part = Part(str(agent), role)
    return node


def _sections_in(path: Path) -> dict[str, Parameters]:
    """By the name of the node, without its namespace."""

    def walk(values: dict[str, Any], name: str) -> Iterator[tuple[str, Parameters]]:
        for key, value in values.items():
            if not isinstance(value, dict) or (key == "ros__parameters" and not name):
                raise InputError(f"{path}: '{key}' must be under a node's name, and then under ros__parameters")
            if key == "ros__parameters":
                yield name, value
            else:
                yield from walk(value, str(key).rsplit("/", 1)[-1])

    sections: dict[str, Parameters] = {}
    for name, values in walk(read_yaml(path), ""):
        sections.setdefault(name, {}).update({str(key): value for key, value in values.items()})
    return sections


def _package_folder(package: str) -> Path:
    from ament_index_python.packages import PackageNotFoundError, get_package_prefix

    try:
        return Path(get_package_prefix(package)) / "lib" / package
    except (PackageNotFoundError, OSError, ValueError):
        raise InputError(f"there is no ROS package '{package}'") from None
