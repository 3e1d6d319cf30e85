"""What every launch file is made of.

Apt's `ros2` runs under the system's Python, whatever virtual environment is active. So this file imports nothing of
ours, and puts its questions to `mario_bringup.launching` under a Python that has our libraries.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from functools import cache, partial
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import Any

from launch.actions import DeclareLaunchArgument, EmitEvent, LogInfo, OpaqueFunction
from launch.events import Shutdown, matches_action
from launch.events.process import ShutdownProcess
from launch.logging import get_logger
from launch_ros.actions import Node

from launch import LaunchContext, LaunchDescription, Substitution

_PACKAGE = "infinite_mario"
_ASKING = """
import signal, sys
signal.signal(signal.SIGINT, signal.SIG_DFL)
sys.path = [folder for folder in sys.path if folder]
try:
    from mario_bringup.launching import main
except ModuleNotFoundError as error:
    print('{"missing": "%s"}' % error.name, file=open(sys.argv[-1], "w"))
else:
    main()
"""


def describe(file: str) -> LaunchDescription:
    """`file` is the launch file's name, without `.launch.py`."""
    try:
        described = _about("descriptions", file)
    except InterruptedError:
        return LaunchDescription([EmitEvent(event=Shutdown())])
    arguments = [
        _Argument(name, default_value=_Default(file, name), description=text) for name, text in described.items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=_start, args=[file])])


def _ask(question: str, details: dict[str, Any], sockets: tuple[int, ...] = ()) -> Any:
    """The active environment's Python is the one that `ros2 run` would use, so it comes first."""
    lacks = {}
    for python in dict.fromkeys(filter(None, (shutil.which("python3"), sys.executable))):
        with NamedTemporaryFile("r") as reply:
            command = [python, "-c", _ASKING, question, json.dumps(details), reply.name]
            if status := subprocess.run(command, pass_fds=sockets, check=False).returncode:
                raise InterruptedError if status == -signal.SIGINT else RuntimeError(f"{python} failed, as shown above")
            answer = json.load(reply)
        if "refusal" in answer:
            raise RuntimeError(answer["refusal"])
        if "answer" in answer:
            return answer["answer"]
        lacks[python] = f"{python} has no {answer['missing']}"
    raise RuntimeError(f"{' and '.join(lacks.values())}: activate the virtual environment that has it")


@cache
def _about(question: str, file: str) -> dict[str, str]:
    return _ask(question, {"file": file})


class _Argument(DeclareLaunchArgument):
    """Its default is shown and never set, or it would override parameter files and reach the next include."""

    def execute(self, context: LaunchContext) -> None:
        pass


class _Default(Substitution):
    def __init__(self, file: str, name: str) -> None:
        self._file, self._name = file, name

    def describe(self) -> str:
        value = _about("defaults", self._file)[self._name]
        return repr(value) if value else "not given"


def _start(context: LaunchContext, file: str) -> list[Any]:
    configurations = context.launch_configurations
    scratch, claim = TemporaryDirectory(prefix="mario-"), socket.socket(socket.AF_UNIX)
    details = {
        "file": file,
        "given": {name: value for name, value in configurations.items() if isinstance(value, str)},
        "is_included": _is_included(context),
        "pushed": configurations.get("ros_namespace", "/"),
        "folder": scratch.name,
        "claim": claim.fileno(),
    }
    try:
        plan = _ask("plan", details, (claim.fileno(),))
    except InterruptedError:
        return [EmitEvent(event=Shutdown())]
    for warning in plan["warnings"]:
        get_logger(_PACKAGE).warning(warning)
    # Not SetRemap, which appends to a list that the groups around this one may share.
    configurations["ros_remaps"] = [*configurations.get("ros_remaps", ()), *plan["group_remappings"]]
    if _PACKAGE not in context.get_locals_as_dict():
        context.extend_globals({_PACKAGE: []})
    graph = _Graph(plan, context.get_locals_as_dict()[_PACKAGE], scratch, claim)
    return [*([LogInfo(msg=f"the namespace is {plan['namespace']}")] * (plan["namespace"] != "/")), *graph.nodes]


def _is_included(context: LaunchContext) -> bool:
    """Whether the command line names another launch file than this one."""
    file = Path(context.locals.current_launch_file_path)
    return not ({_PACKAGE, file.name} <= set(sys.argv) or os.path.realpath(file) in map(os.path.realpath, sys.argv))


class _Graph:
    """One run's nodes, which stop together. `graphs` are all of ours in the launch."""

    def __init__(self, plan: dict[str, Any], graphs: list["_Graph"], scratch: Any, claim: socket.socket) -> None:
        shared = {"namespace": plan["namespace"], "remappings": list(plan["remappings"].items())}
        self.nodes = [Node(**node["options"], **shared, on_exit=partial(self._on_exit, node)) for node in plan["nodes"]]
        self.is_awaited = any(node["is_essential"] for node in plan["nodes"])
        self.ends_launch, self.failure = plan["ends_launch"], ""
        self._graphs, self._scratch, self._claim = graphs, scratch, claim
        self._running, self._is_stopping = len(self.nodes), False
        graphs.append(self)

    def _on_exit(self, node: dict[str, Any], event: Any, context: LaunchContext) -> list[Any]:
        was_stopping = self._is_stopping or context.is_shutdown
        if event.returncode in node["refusals"] or (event.returncode and node["is_essential"] and not was_stopping):
            self.failure = self.failure or f"the node '{event.action.node_name}' failed"
        self._is_stopping = was_stopping or node["is_essential"] or bool(self.failure)
        self._running -= 1
        if not self._running:
            return self._finish()
        if self._is_stopping and not was_stopping:
            return [EmitEvent(event=ShutdownProcess(process_matcher=matches_action(each))) for each in self.nodes]
        return []

    def _finish(self) -> list[Any]:
        self._scratch.cleanup()
        self._claim.close()
        self.is_awaited = False
        if any(graph.is_awaited for graph in self._graphs):
            return []
        if failures := [graph.failure for graph in self._graphs if graph.failure]:
            raise RuntimeError(", and ".join(failures))  # the only way to a launch's exit status
        return [EmitEvent(event=Shutdown())] if all(graph.ends_launch for graph in self._graphs) else []
