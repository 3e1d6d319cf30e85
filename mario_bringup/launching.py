"""What every launch file is made of: its arguments, and a process for each node of its graph."""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from launch.actions import DeclareLaunchArgument, LogInfo, OpaqueFunction, Shutdown
from launch.launch_description import LaunchDescription
from launch_ros.actions import Node

from mario_bringup.executables import BAD_INPUT, models_of
from mario_bringup.namespaces import claim_namespace
from mario_bringup.parts import Part
from mario_bringup.paths import PACKAGE, config_folder
from mario_bringup.processes import Process, processes_of
from mario_bringup.run import Run, resolve_run
from mario_sim.errors import InputError
from mario_sim.stopping import INTERRUPTED
from mario_sim.tasks.options import WorldOptions
from mario_sim.text import Typed

_EVERY_GRAPH = {
    "rviz": "Open rviz, and wait for it: true or false.",
    "fast": "Go as fast as the nodes can, and not in real time: true or false.",
    "rate": "Frames a second; 25 by default.",
    "namespace": "For every node and topic. By default the root, unless another run has it.",
    "params_file": "A ROS parameter file, which overrides the graph's own and is overridden by these arguments.",
}
_RECORD = {"record": "Write a bag to this new folder."}
_LEADER_ARGUMENTS = {
    "simulator": (*WorldOptions.model_fields, "task", "real_time", "stay_open", "out", "gif", "overwrite"),
    "player": ("bag", "only"),
}
_SAVING_SECONDS = "120"

_held: list[Any] = []  # the namespace and the parameter files, until the launch exits


def agent_launch(agent: str, /, **arguments: str) -> LaunchDescription:
    """The graph of an agent, with an argument for each of its settings. `arguments` may describe `agent` itself."""
    settings = {name: setting.description for name, setting in Part(agent).known_settings().items()}
    return _describe(agent, "simulator", settings, arguments)


def graph_launch(name: str) -> LaunchDescription:
    """A graph in config/."""
    return _describe(str(config_folder() / f"{name}.yaml"), "player" if name == "replay" else "simulator", {}, {})


def _describe(agent: str, leader: str, settings: dict[str, str], more: dict[str, str]) -> LaunchDescription:
    fields = {name: field for model in models_of(leader) for name, field in model.model_fields.items()}
    for_leader = {name: fields[name].description for name in _LEADER_ARGUMENTS[leader]}
    described = more | for_leader | (_RECORD if leader == "simulator" else {}) | _EVERY_GRAPH | settings
    # An empty default leaves a setting to the parameter files.
    declared = [DeclareLaunchArgument(name, default_value="", description=text) for name, text in described.items()]

    def start(context: Any) -> list[Any]:
        _refuse_unknown_arguments(context, described)
        given = {name: value for name in described if (value := context.launch_configurations[name])}
        arguments: dict[str, Any] = {name: given.get(name) for name in (*for_leader, "fast", "rate")}
        arguments["viewers"] = 1 + ("record" in given) if _is_true(given, "rviz") else None
        changes = {name: Typed(given[name]) for name in settings if name in given}
        params_file, record = (Path(given[name]) if name in given else None for name in ("params_file", "record"))
        return _nodes(resolve_run(given.get("agent", agent), arguments, changes, params_file, record), given)

    return LaunchDescription([*declared, OpaqueFunction(function=start)])


def _refuse_unknown_arguments(context: Any, described: dict[str, str]) -> None:
    """`ros2 launch` would ignore them. Where another file includes ours, they may be that file's."""
    file = Path(context.locals.current_launch_file_path)
    if {PACKAGE, file.name} <= set(sys.argv) or any(Path(each).resolve() == file.resolve() for each in sys.argv):
        for name in (argument.partition(":=")[0] for argument in context.argv):
            if name not in described:
                raise InputError(f"unknown argument '{name}' (known: {', '.join(described)})")


def _on_exit(node: Process, event: Any, context: Any) -> Any:
    """An exception is the only way to a launch's exit status. A stage may be stopped and started again."""
    is_essential = node.leads or node.writes
    failed = is_essential and event.returncode not in (0, INTERRUPTED) and not context.is_shutdown
    if failed or (node.is_ours and event.returncode == BAD_INPUT):
        raise InputError(f"the node '{node.name}' failed")
    return Shutdown() if is_essential and not context.is_shutdown else None


def _is_true(given: dict[str, str], name: str) -> bool:
    if given.get(name, "false").lower() not in ("true", "false", "1", "0"):
        raise InputError(f"{name} must be true or false, not '{given[name]}'")
    return given.get(name, "").lower() in ("true", "1")


def _nodes(run: Run, given: dict[str, str]) -> list[Any]:
    (namespace, claim), scratch = claim_namespace(given.get("namespace")), TemporaryDirectory(prefix="mario-")
    _held.extend([claim, scratch])
    actions = [LogInfo(msg=f"the namespace is {namespace}")] if namespace != "/" else []
    for node in processes_of(run, Path(scratch.name)):
        actions.append(
            Node(
                executable=node.program[0],
                arguments=node.program[1:],
                name=node.name,
                exec_name=node.name,
                namespace=namespace,
                parameters=[node.parameters],
                **({"sigterm_timeout": _SAVING_SECONDS} if node.writes else {}),
                additional_env=node.environment,
                output="screen",
                on_exit=partial(_on_exit, node),
            )
        )
    if _is_true(given, "rviz"):
        actions.append(
            Node(
                package="rviz2",
                executable="rviz2",
                namespace=namespace,
                arguments=["-d", str(config_folder() / "mario.rviz")],
                parameters=[{"use_sim_time": True}],
                remappings=[("/tf", "tf"), ("/clock", "clock")],
                on_exit=Shutdown(),
            )
        )
    return actions
