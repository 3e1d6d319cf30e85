"""Arriving at a waypoint: the one rule by which skills are trained and the planner moves on."""

from enum import IntEnum
from typing import NamedTuple

from mario_sim.bearings import cell_of
from mario_sim.jit import kernel
from mario_sim.tiles import Cell

Position = tuple[float, float]


class GoalType(IntEnum):
    """What it takes to reach a waypoint. Another agent numbers its own on from here."""

    TOUCH = 0
    LAND = 1


class Tolerance(NamedTuple):
    landing_speed: float
    """In pixels a frame."""
    rows_above: int
    """Passing so many rows over a waypoint counts as touching it."""


STRICT = Tolerance(landing_speed=4.0, rows_above=0)
"""Mario is in the cell and, if he has landed, slow enough to stay there."""


@kernel
def has_arrived(
    goal_type: int, waypoint: Cell, before: Position, now: Position, vx: float, on_ground: bool, tolerance: Tolerance
) -> bool:
    """Mario was last seen at `before`. He may have crossed the cell since, so a touch is sought along that line."""
    (column, row), (x, y) = waypoint, now
    if goal_type == GoalType.LAND:
        return bool(on_ground) and abs(vx) <= tolerance.landing_speed and cell_of(x) == column and cell_of(y) == row
    for share in (1.0, 0.75, 0.5, 0.25):
        height = row - cell_of(before[1] + (y - before[1]) * share)
        if cell_of(before[0] + (x - before[0]) * share) == column and 0 <= height <= tolerance.rows_above:
            return True
    return False
