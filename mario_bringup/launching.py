"""What every launch file is made of: its arguments, and a process for each node of its graph."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from launch.actions import DeclareLaunchArgument, LogInfo, OpaqueFunction, Shutdown
from launch.launch_description import LaunchDescription
from launch_ros.actions import Node

from mario_bringup.agents import graph_for
from mario_bringup.executables import BAD_INPUT, LEADERS, stay_on_loopback
from mario_bringup.graph import Graph, claim_namespace
from mario_bringup.paths import config_folder
from mario_cli.commands.options import WORLD_OPTIONS
from mario_sim.errors import InputError

_EVERY_GRAPH = {
    "rviz": "Open rviz, and wait for it: true or false.",
    "fast": "Go as fast as the nodes can, and not in real time: true or false.",
    "rate": "Frames a second; 25 by default.",
    "namespace": "For every node and topic. By default the root, unless another run has it.",
    "params_file": "A ROS parameter file, which overrides the graph's own and is overridden by these arguments.",
}
_SIMULATOR = {
    **{name: text for name, (_, _, text) in WORLD_OPTIONS.items()},
    "record": "Write a bag to this new folder.",
    "real_time": "Do not wait for late actions: true or false.",
    "stay_open": "After the last episode, wait for a new goal or a reset: true or false.",
    "out": "Write a JSON line for each episode to this file.",
    "gif": "Draw the first episodes into this file.",
}
_AGENT = {"weights": "A folder of trained weights, in place of the shipped ones."}
_OURS = ("rviz", "namespace", "params_file", "record", "agent")

_held: list[Any] = []  # the namespace and the parameter files, until the launch exits


def agent_launch(agent: str, /, **arguments: str) -> LaunchDescription:
    """The graph of a built-in agent. `arguments` name and describe more of its settings, or `agent` itself."""
    return _describe(_SIMULATOR | _AGENT | arguments, agent=agent, agent_settings=(*_AGENT, *arguments))


def graph_launch(name: str, **arguments: str) -> LaunchDescription:
    """A graph in config/. `arguments` name and describe more settings of its simulator or its player."""
    return _describe(({} if name == "replay" else _SIMULATOR) | arguments, graph=name)


def _describe(arguments: dict[str, str], **choice: Any) -> LaunchDescription:
    # An empty default leaves a setting to the parameter files.
    described = arguments | _EVERY_GRAPH
    declared = [DeclareLaunchArgument(name, default_value="", description=text) for name, text in described.items()]

    def start(context: Any) -> list[Any]:
        given = {name: value for name in described if (value := context.launch_configurations[name])}
        return _nodes(_configured(given, **choice), given)

    stay_on_loopback()
    return LaunchDescription([*declared, OpaqueFunction(function=start)])


def _is_true(given: dict[str, str], name: str) -> bool:
    if given.get(name, "false").lower() not in ("true", "false", "1", "0"):
        raise InputError(f"{name} must be true or false, not '{given[name]}'")
    return given.get(name, "").lower() in ("true", "1")


def _configured(given: dict[str, str], agent: str = "", graph: str = "", agent_settings: tuple[str, ...] = ()) -> Graph:
    chosen = Graph.named(graph) if graph else graph_for(given.get("agent", agent))
    if "params_file" in given:
        chosen.apply_file(Path(given["params_file"]))
    settings = {name: value for name, value in given.items() if name not in _OURS}
    chosen.set_agent({name: settings.pop(name) for name in agent_settings if name in settings})
    chosen.set_leader(**settings)
    if "record" in given:
        chosen.record(Path(given["record"]))
    if _is_true(given, "rviz"):
        chosen.set_leader(viewers=1 + ("record" in given))
    return chosen


def _nodes(graph: Graph, given: dict[str, str]) -> list[Any]:
    (namespace, claim), scratch = claim_namespace(given.get("namespace")), TemporaryDirectory(prefix="mario-")
    _held.extend([claim, scratch])
    actions = [LogInfo(msg=f"the namespace is {namespace}")] if namespace != "/" else []
    for name in graph.nodes:
        executable, *arguments = graph.program(name)
        leads = graph.parameters[name]["executable"] in LEADERS
        actions.append(
            Node(
                executable=executable,
                arguments=arguments,
                name=name,
                exec_name=name,
                namespace=namespace,
                parameters=[graph.write_parameters(name, Path(scratch.name))],
                output="screen",
                # Any other node may be stopped and started again while the graph runs.
                on_exit=Shutdown() if leads else lambda event, _: Shutdown() if event.returncode == BAD_INPUT else None,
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
