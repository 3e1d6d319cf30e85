"""One observation of the competition, as compiled code reads it. Columns and rows are the level's."""

from typing import Any, TypeAlias

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from mario_sim.bearings import cell_of
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind
from mario_sim.snapshot import BODY, Bodies
from mario_sim.tasks.competition_constants import VIEW_COLUMNS, VIEW_ROWS, Seen
from mario_sim.tiles import Cell, Grid

BLOCKS = np.isin(np.arange(len(Seen)), (Seen.BRICK, Seen.QUESTION, Seen.PIPE, Seen.WALL))
"""By `Seen` code: it blocks from every side."""
BEARS = BLOCKS | (np.arange(len(Seen)) == Seen.PLATFORM)

_FEATURES = np.isin(np.arange(len(Seen)), (Seen.COIN, Seen.BRICK, Seen.QUESTION, Seen.PLATFORM))
# The top row's bits in a column's floors, walls and features, side by side so that one pass finds all three.
_COLUMN_BITS = BEARS + ((np.arange(len(Seen)) == Seen.WALL) << VIEW_ROWS) + (_FEATURES << 2 * VIEW_ROWS)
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
        # For each column, a bit for each row from the top, so that searching a column takes no loop.
        ("floors", "u2", (VIEW_COLUMNS,)),  # the tile BEARS
        ("walls", "u2", (VIEW_COLUMNS,)),
        ("features", "u2", (VIEW_COLUMNS,)),  # a coin, a block or a platform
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
    exit_column = -1
    for column in range(VIEW_COLUMNS):
        bits = 0
        for row in range(VIEW_ROWS):
            bits |= _COLUMN_BITS[tiles[row, column]] << row
        view.floors[column], view.walls[column], view.features[column] = bits, bits >> VIEW_ROWS, bits >> 2 * VIEW_ROWS
        if tiles[0, column] == Seen.EXIT or tiles[1, column] == Seen.EXIT:  # Mario may hide one of them
            exit_column = column
    if exit_column >= 0:
        for row in range(VIEW_ROWS):
            bits = _COLUMN_BITS[seen_at(view, view.left + exit_column, view.top + row)] << row
            view.floors[exit_column] |= bits
            view.walls[exit_column] |= bits >> VIEW_ROWS


@inlined
def _across(view: View, column: int) -> np.uint32:
    return np.uint32(min(max(column - view.left, 0), VIEW_COLUMNS - 1))


@inlined
def seen_at(view: View, column: int, row: int) -> int:
    """Beyond the window's sides and bottom, the nearest tile. The exit hides its column, so its neighbour stands in."""
    across, down = _across(view, column), min(row - view.top, VIEW_ROWS - 1)
    if down < 0:
        return Seen.EMPTY.value
    seen = view.tiles[np.uint32(down), across]
    return view.tiles[down, across - 1 if across else 1] if seen == Seen.EXIT else seen


@inlined
def _rows_from(view: View, row: int) -> int:
    """The bits of a row and of those below it."""
    return -1 << min(max(row - view.top, 0), VIEW_ROWS)


@inlined
def is_pit(view: View, column: int) -> bool:
    """Buried earth looks like air, so this looks for a surface in the lowest rows, or a wall below Mario."""
    bottom, across = min(view.height, view.top + VIEW_ROWS), _across(view, column)
    ground = view.floors[across] & _rows_from(view, bottom - _GROUND_ROWS)
    walls = view.walls[across] & _rows_from(view, cell_of(view.bodies[0].y))
    return (ground | walls) & ~_rows_from(view, bottom) == 0


@inlined
def drop_below(view: View, column: int, row: int) -> int:
    """How many open cells lie between a cell and the floor below it; VIEW_ROWS if there is none."""
    floors = view.floors[_across(view, column)] & _rows_from(view, row + 1)
    return view.top + trailing_zeros(floors) - row - 1 if floors else VIEW_ROWS


@inlined
def floor_under(view: View, left: int, right: int, row: int) -> float:
    """The y of feet on the first floor below a row in either of two columns; infinite if there is none."""
    floors = (view.floors[_across(view, left)] | view.floors[_across(view, right)]) & _rows_from(view, row + 1)
    return 16.0 * (view.top + trailing_zeros(floors)) - 1 if floors else np.inf


@inlined
def mario_height(view: View) -> int:
    return 12 if view.bodies[0].kind == Kind.SMALL_MARIO else 24


@internal
def is_standing(view: View) -> bool:
    mario = view.bodies[0]
    below = cell_of(mario.y) + 1
    supported = BEARS[seen_at(view, cell_of(mario.x - 4), below)] or BEARS[seen_at(view, cell_of(mario.x + 4), below)]
    return supported and mario.y >= 16 * below - 1.5 and mario.vy >= 0
