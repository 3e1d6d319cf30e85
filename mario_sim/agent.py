"""What an agent is."""

from collections.abc import Mapping
from itertools import chain, repeat
from typing import NamedTuple, Protocol

from mario_sim.snapshot import Snapshot
from mario_sim.tiles import Cell


class Overlay(NamedTuple):
    """What an agent has in mind, for viewers."""

    plan: tuple[Cell, ...] = ()
    """Waypoints, the next one first."""
    chances: tuple[float, ...] = ()
    """The chance that the step to each waypoint succeeds."""
    objects: tuple[tuple[float, float], ...] = ()
    """The middles of the objects that it attends to, in pixels."""
    chosen: tuple[float, float] | None = None
    """The one that it is going for."""
    label: str = ""
    """Its subtask, or why it has no plan."""
    harms: tuple[float, ...] = ()
    """The chance that Mario is hurt on the step to each waypoint, where that is estimated."""
    replan_reason: str = ""
    """Why the plan was made anew at this step. It is taken from the planner's attribute of this name."""

    @property
    def steps(self) -> list[tuple[Cell, float]]:
        """Each waypoint with its chance. One that was given none is drawn as a sure step."""
        return list(zip(self.plan, chain(self.chances, repeat(1.0)), strict=False))


PLAN_PARTS = "plan", "chances", "harms", "replan_reason"
OBJECT_PARTS = "objects", "chosen", "label"
EXPLANATIONS = "overlay", "replan_reason", "costs_to_goal"
"""The members by which a stage tells viewers anything."""


class Agent(Protocol):
    """Anything that plays. It may also keep an `overlay` attribute up to date, and have a `begin(spec)`.

    `act` is given every snapshot once, in order. An episode begins where `snapshot.step` is 0.
    """

    def act(self, snapshot: Snapshot) -> int:
        """The index of an action: see `mario_sim.controls.action_index`."""
        ...


class ExplainingPlanner(Protocol):
    """What a planner, or an agent of one stage, may offer to viewers. Each member is optional."""

    replan_reason: str
    """Why the latest decision made a new plan, in a word or a few, or "" if it kept the one that it had."""

    def costs_to_goal(self, columns: range) -> Mapping[Cell, float]:
        """The cost of the way to the goal from each place that it knows in these columns, in any unit.

        It is called after a decision, only while somebody looks, and must change no later decision. The columns are
        about a hundred, around Mario, and may run past the level's end. Other places and infinite costs are dropped.
        """
        ...
