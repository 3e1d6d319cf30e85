"""Agents by name: as an object for this process, or as a graph of nodes."""

import importlib
import inspect
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from mario_bringup.graph import Graph
from mario_sim.errors import InputError

if TYPE_CHECKING:
    from mario_sim.agent import Agent


class BuiltIn(NamedTuple):
    path: str
    graph: str
    """A file in config/."""
    is_variant: bool = False
    """Its class serves several agents, and is told which one it is by the setting `agent`."""
    trainer: str | None = None


BUILT_IN = {
    **dict.fromkeys(
        ("svp", "svp-basis", "svp-flexi"),
        BuiltIn("svp_planner.agent:SvpAgent", "svp", True, "svp_planner.training.trainer:TRAINER"),
    ),
    "astar": BuiltIn("svp_planner.astar:AStarAgent", "astar"),
    **dict.fromkeys(
        ("memory", "single-object", "multi-object", "hrl-plain", "hrl"),
        BuiltIn("hrl_agent.agent:SarsaAgent", "hrl", True, "hrl_agent.training.trainer:TRAINER"),
    ),
    "hybrid": BuiltIn("hybrid_agent.agent:HybridAgent", "hybrid", trainer="hybrid_agent.training.trainer:TRAINER"),
}
TASKS = ("navigation", "competition")

_NAMED_NODES = ("planner", "controller", "agent")  # these serve several agents, and are told which
_HYBRID_NODES = ("objective", "course_planner", "course_controller")


def _is_graph_file(name: str) -> bool:
    return name.endswith((".yaml", ".yml"))


def agent_class(name: str) -> Any:
    """Of a built-in agent, or `module:Class`."""
    if name == "teleop":
        raise InputError("teleop is a person at the keyboard: use mario run teleop, or mario play")
    if name not in BUILT_IN and ":" not in name:
        raise InputError(f"unknown agent '{name}' (known: {', '.join(BUILT_IN)}, teleop, module:Class, a graph file)")
    module, _, attribute = (BUILT_IN[name].path if name in BUILT_IN else name).partition(":")
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    try:
        found = getattr(importlib.import_module(module), attribute)
    except (ImportError, AttributeError, SyntaxError, TypeError, ValueError) as error:
        raise InputError(f"cannot load the agent '{name}': {error}") from None
    if getattr(found, "task", None) not in TASKS or not hasattr(found, "act"):
        raise InputError(f"{name} needs an act(snapshot) method, and a class attribute task: {' or '.join(TASKS)}")
    return found


def make_agent(name: str, settings: dict[str, Any] | None = None) -> "Agent":
    """Settings are passed to the agent's class as keyword arguments."""
    if _is_graph_file(name):
        name, declared = _agent_in(Graph(Path(name)), name)
        settings = declared | (settings or {})
    found = agent_class(name)
    settings, variant = settings or {}, [name] if name in BUILT_IN and BUILT_IN[name].is_variant else []
    try:
        inspect.signature(found).bind(*variant, **settings)
    except TypeError as error:
        raise InputError(f"the settings do not fit {name}: {error}") from None
    return found(*variant, **settings)


def _agent_in(graph: Graph, path: str) -> tuple[str, dict[str, Any]]:
    nodes = graph.running(*_NAMED_NODES, *_HYBRID_NODES)
    if not nodes or len(nodes) + len(graph.running("simulator", "recorder")) < len(graph.nodes):
        raise InputError(f"{path} has nodes that only ROS can run: use mario run --fast --out FILE to score it")
    settings = {key: value for node in nodes for key, value in node.items() if key != "executable" and value != ""}
    return settings.pop("agent", "hybrid" if graph.running(*_HYBRID_NODES) else "svp"), settings


def graph_for(name: str) -> Graph:
    if _is_graph_file(name):
        graph = Graph(Path(name))
    elif name == "teleop":
        graph = Graph.named(name)
    else:
        graph = Graph.named(BUILT_IN[name].graph if name in BUILT_IN else "agent")
        for parameters in graph.running(*_NAMED_NODES):
            parameters["agent"] = name
        if name not in BUILT_IN:
            graph.set_leader(task=agent_class(name).task)
    graph.set_leader(label=name)
    return graph
