"""The tiles, their symbols, and what each one blocks."""

import operator
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mario_sim.errors import InputError

Grid = NDArray[np.uint8]
"""Codes by [row, column]; row 0 is the top."""
Cell = tuple[int, int]
"""(column, row)."""

TILE_PIXELS = 16
FARTHEST = 1e6
"""No sane coordinate is larger."""


class Tile(IntEnum):
    AIR = 0
    HILL_FACE = 1
    BURIED = 2
    COIN = 3
    GROUND = 4
    STONE = 5
    PIPE = 6
    USED_BLOCK = 7
    CANNON_BASE = 8
    CANNON_MUZZLE = 9
    PLATFORM = 10
    BRICK = 11
    COIN_QUESTION = 12
    COIN_BRICK = 13
    POWER_UP_QUESTION = 14
    POWER_UP_BRICK = 15
    HIDDEN_BLOCK = 16


SYMBOLS = "-|xoX#tDbB%SQC?U2"
"""The symbol of each tile in `Level.rows`, by its code."""


def _table(*tiles: Tile) -> NDArray[np.bool_]:
    return np.isin(np.arange(len(Tile)), tiles)


SOLID = ~_table(Tile.AIR, Tile.HILL_FACE, Tile.BURIED, Tile.COIN, Tile.PLATFORM, Tile.HIDDEN_BLOCK)
"""By tile code: it blocks from every side."""
FLOOR = SOLID | _table(Tile.PLATFORM)
"""By tile code: it can be stood on."""
CEILING = SOLID | _table(Tile.HIDDEN_BLOCK)
"""By tile code: it stops a jump."""
GIVES_COIN = _table(Tile.COIN_QUESTION, Tile.COIN_BRICK, Tile.HIDDEN_BLOCK)
GIVES_POWER_UP = _table(Tile.POWER_UP_QUESTION, Tile.POWER_UP_BRICK)


def standing_cells(tiles: Grid) -> NDArray[np.bool_]:
    """By [row, column]: the cell is open, above a floor, and not inside the earth."""
    standing = ~SOLID[tiles] & (tiles != Tile.BURIED.value)
    standing[:-1] &= FLOOR[tiles[1:]]
    standing[-1] = False
    return standing


def changed_cells(before: Grid, now: Grid) -> NDArray[np.intp]:
    """Numbered row * width + column. The snapshots of a huge level share one array until it changes."""
    return np.empty(0, np.intp) if now is before else np.flatnonzero(now != before)


def checked_cell(cell: Any, purpose: str) -> Cell:
    """From a user's code."""
    try:
        column, row = map(operator.index, cell)
    except (TypeError, ValueError):
        raise InputError(f"the {purpose} {cell!r:.40} is not None, or a whole column and row") from None
    if max(abs(column), abs(row)) >= FARTHEST:
        raise InputError(f"the {purpose} is over {FARTHEST:,.0f} tiles away")
    return column, row


def feet_in(cell: Cell) -> tuple[float, float]:
    """The position, in pixels, of a body that stands in the middle of a cell."""
    return TILE_PIXELS * cell[0] + 8.0, TILE_PIXELS * cell[1] + 15.0


def middle_of(cell: Cell) -> tuple[float, float]:
    """In pixels."""
    return TILE_PIXELS * (cell[0] + 0.5), TILE_PIXELS * (cell[1] + 0.5)
