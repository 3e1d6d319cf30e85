"""One observation of the competition, as compiled code reads it. Columns and rows are the level's."""

from typing import Any, TypeAlias

import numpy as np

from mario_sim.bearings import cell_of
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind
from mario_sim.snapshot import BODY, Bodies
from mario_sim.tasks.competition_constants import VIEW_COLUMNS, VIEW_ROWS, Seen
from mario_sim.tiles import Cell, Grid

BLOCKS = np.isin(np.arange(len(Seen)), (Seen.BRICK, Seen.QUESTION, Seen.PIPE, Seen.WALL))
"""By `Seen` code: it blocks from every side."""
BEARS = BLOCKS | (np.arange(len(Seen)) == Seen.PLATFORM)

_GROUND_ROWS = 5


MOST_BODIES = 128
"""Twice as many as the most crowded generated level has at once. Any more are not seen."""

VIEW = np.dtype(
    [
        ("left", "i8"),
        ("top", "i8"),
        ("height", "i8"),
        ("count", "i8"),  # how many of the bodies are in use
        ("bodies", BODY, (MOST_BODIES,)),
        ("tiles", "u1", (VIEW_ROWS, VIEW_COLUMNS)),
    ],
    align=True,
)
View: TypeAlias = Any


@internal
def fill_view(view: View, tiles: Grid, bodies: Bodies, origin: Cell, height: int) -> None:
    """Fill a view from the parts of a snapshot."""
    view.left, view.top, view.height, view.count = origin[0], origin[1], height, min(len(bodies), MOST_BODIES)
    for index in range(view.count):
        view.bodies[index] = bodies[index]
    for row in range(VIEW_ROWS):
        for column in range(VIEW_COLUMNS):
            view.tiles[row, column] = tiles[row, column]


@inlined
def seen_at(view: View, column: int, row: int) -> int:
    """Beyond the window's sides and bottom, the nearest tile. The exit hides its column, so its neighbour stands in."""
    across, down = min(max(column - view.left, 0), VIEW_COLUMNS - 1), min(row - view.top, VIEW_ROWS - 1)
    if down < 0:
        return Seen.EMPTY.value
    seen = view.tiles[np.uint32(down), np.uint32(across)]
    return view.tiles[down, across - 1 if across else 1] if seen == Seen.EXIT else seen


@internal
def is_pit(view: View, column: int) -> bool:
    """Buried earth looks like air, so this looks for a surface anywhere in the lowest rows."""
    bottom = min(view.height, view.top + VIEW_ROWS)
    for row in range(min(bottom - _GROUND_ROWS, cell_of(view.bodies[0].y)), bottom):
        if BEARS[seen_at(view, column, row)] and (
            row >= bottom - _GROUND_ROWS or seen_at(view, column, row) == Seen.WALL
        ):
            return False
    return True


@internal
def drop_below(view: View, column: int, row: int) -> int:
    """How many open cells lie between a cell and the floor below it; 16 if there is none."""
    for below in range(row + 1, view.top + VIEW_ROWS):
        if BEARS[seen_at(view, column, below)]:
            return below - row - 1
    return VIEW_ROWS


@inlined
def mario_height(view: View) -> int:
    return 12 if view.bodies[0].kind == Kind.SMALL_MARIO else 24


@internal
def is_standing(view: View) -> bool:
    mario = view.bodies[0]
    below = cell_of(mario.y) + 1
    supported = BEARS[seen_at(view, cell_of(mario.x - 4), below)] or BEARS[seen_at(view, cell_of(mario.x + 4), below)]
    return supported and mario.y >= 16 * below - 1.5 and mario.vy >= 0
