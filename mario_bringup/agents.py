"""Agents by name."""

import importlib
import sys
from pathlib import Path
from typing import Any

from mario_sim.agent import Agent
from mario_sim.errors import InputError

BUILT_IN: dict[str, tuple[str, dict[str, Any]]] = {
    **{name: ("svp_planner.agent:SvpAgent", {"agent": name}) for name in ("svp", "svp-basis", "svp-flexi")},
    "astar": ("svp_planner.astar:AStarAgent", {}),
}
"""Each one's class, and the settings that make it this agent."""


def make_agent(name: str, settings: dict[str, Any] | None = None) -> Agent:
    """A built-in agent, or `module:Class`. Settings are passed to the class as keyword arguments."""
    if name not in BUILT_IN and ":" not in name:
        raise InputError(f"unknown agent '{name}' (known: {', '.join(BUILT_IN)}, or your own as module:Class)")
    path, fixed = BUILT_IN.get(name, (name, {}))
    agent = _import_class(path)(**{**fixed, **(settings or {})})
    if getattr(agent, "task", None) not in ("navigation", "competition") or not hasattr(agent, "act"):
        raise InputError(f"{name} needs an act(snapshot) method, and a task of 'navigation' or 'competition'")
    return agent


def _import_class(path: str) -> Any:
    module, _, name = path.partition(":")
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    try:
        return getattr(importlib.import_module(module), name)
    except (ImportError, AttributeError, SyntaxError, ValueError) as error:
        raise InputError(f"cannot load the agent '{path}': {error}") from None
