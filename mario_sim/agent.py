"""What an agent is."""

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


PLAN_PARTS = "plan", "chances", "harms"
OBJECT_PARTS = "objects", "chosen", "label"


class Agent(Protocol):
    """Anything that plays. It may also keep an `overlay` attribute up to date, and have a `begin(spec)`.

    `act` is given every snapshot once, in order. An episode begins where `snapshot.step` is 0.
    """

    def act(self, snapshot: Snapshot) -> int:
        """The index of an action: see `mario_sim.controls.action_index`."""
        ...
