"""The declaration of an agent. The object in one process, the ROS graph and the launch arguments all come from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from mario_sim.errors import InputError


class Role(NamedTuple):
    method: str
    """It is called with a snapshot, and then with as many of the inputs as it takes and earlier stages give."""
    inputs: tuple[str, ...]
    output: str
    """Also the name of its topic."""


ROLES = {
    "objective": Role("decide", (), "objective"),
    "planner": Role("decide", ("objective",), "waypoint"),
    "controller": Role("act", ("waypoint", "objective"), "action"),
    "agent": Role("act", (), "action"),
}
"""In the order in which they decide. An "agent" does it all in one stage."""

REPLACEABLE = ("planner", "controller")
"""A setting with the name of one of these roles puts a user's `module:Class` in the place of that stage."""

_PIPELINES = (["agent"], ["planner", "controller"], ["objective", "planner", "controller"])


class Stage(NamedTuple):
    role: str
    maker: Any
    """A class, or its `module:Class`, which is imported only by a process that needs it.

    Settings are its keyword arguments, or the fields of its `Settings` if it has that attribute.
    """
    arguments: tuple[Any, ...] = ()
    """For a class that serves several agents: what it is given before the settings."""
    task: str | None = None
    """The only task that it is used for, in an agent that has another stage in this role for the rest."""


@dataclass(frozen=True)
class AgentSpec:
    tasks: tuple[str, ...]
    """Those that it can play, the default first."""
    stages: tuple[Stage, ...]
    default_tasks: Mapping[str, str] = field(default_factory=dict)
    """Another default for some sources of levels: "maze", "tasks", "level" or "seed"."""
    independent_episodes: bool | None = None
    """Whether an episode is played the same whatever came before it. With None, the stages' objects say."""
    trainer: str | None = None
    shipped_weights: Path | None = None
    """The folder that is used unless the setting `weights` names another."""
    weight_files: tuple[str, ...] = ()
    """What it reads in such a folder. With none, it may read anything there."""
    outputs: Mapping[str, str] = field(default_factory=dict)
    """Settings that name a folder to write to, and the file that is written there."""

    def stages_for(self, task: str) -> list[Stage]:
        return [stage for stage in self.stages if stage.task in (None, task)]

    def __post_init__(self) -> None:
        if any([stage.role for stage in self.stages_for(task)] not in _PIPELINES for task in self.tasks):
            raise InputError(f"an agent's stages are {', or '.join(' and '.join(roles) for roles in _PIPELINES)}")
        if not self.tasks or isinstance(self.tasks, str):
            raise InputError("an agent's tasks are a tuple of one or more names")
