"""Agents' declarations, by name."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from hrl_agent import agents as hrl
from hybrid_agent import agents as hybrid
from mario_sim.agent_spec import AgentSpec, Stage
from mario_sim.errors import InputError
from mario_sim.importing import load_named
from mario_sim.tasks import BUILT_IN as TASKS
from mario_sim.tasks import checked_name
from svp_planner import agents as svp

BUILT_IN = svp.AGENTS | hrl.AGENTS | hybrid.AGENTS


class AgentError(RuntimeError):
    """A fault in a user's own code, which keeps its traceback."""


@contextmanager
def running_code_of(name: str) -> Iterator[None]:
    """An `OSError` of ours is a file that the user named, and gets one line. One of theirs is not."""
    try:
        yield
    except OSError as error:
        if name in BUILT_IN:
            raise
        raise AgentError(f"{name} raised {error!r}") from error


@cache
def agent_named(name: str) -> AgentSpec:
    """A built-in agent, or `module:Name` of a user's own class or `AgentSpec`."""
    if name in BUILT_IN:
        return BUILT_IN[name]
    if ":" not in name:
        raise InputError(f"unknown agent '{name}' (known: {', '.join(BUILT_IN)}, teleop, module:Class, a graph file)")
    with running_code_of(name):
        found = load_named(name, "agent")
    if not isinstance(found, AgentSpec):
        tasks = getattr(found, "tasks", None) or getattr(found, "task", None)
        if not (isinstance(tasks, str | tuple | list) and hasattr(found, "act")):
            raise InputError(f"{name} needs an act(snapshot) method, and a class attribute task: {', '.join(TASKS)}")
        found = AgentSpec((tasks,) if isinstance(tasks, str) else tuple(tasks), (Stage("agent", found),))
    for task in found.tasks:
        checked_name(task)
    return found


def check_can_play(name: str, task: str) -> None:
    if task not in (tasks := agent_named(name).tasks):
        raise InputError(f"{name} cannot play the task {task}: it plays {' and '.join(tasks)}")
