"""The moves between places to stand that the terrain leaves room for, each with a prior cost in tiles.

This is geometry, and no simulation. A jump is any run of open cells that rises to some height, falls from there and
keeps to one side, and it is dearer the more of Mario's reach it needs. Cells are numbered column * height + row.
"""

from enum import IntFlag

import numpy as np
from numpy.typing import NDArray

from mario_sim.jit import compiled, inlined, internal
from mario_sim.tiles import CEILING, FLOOR, SOLID, Cell, Grid, Tile

MOVE = np.dtype([("source", "i4"), ("target", "i4"), ("cost", "f4")])
Moves = NDArray[np.void]

ANY_ROW = -1
"""The row of a destination that is a whole column, as the exit is."""
ROW_LENGTH = 0.7
"""What a row up or down counts for, where a column counts 1."""
LAST_RESORT = 80.0
"""The least cost of a move that takes a wall jump, or a bounce off an enemy."""


class _Flag(IntFlag):
    OPEN = 1
    FROM_BELOW = 2
    FROM_ABOVE = 4
    STANDING = 8
    DESTINATION = 16


_OPEN, _FROM_BELOW, _FROM_ABOVE, _STANDING, _DESTINATION = map(int, _Flag)
_SKY = _OPEN | _FROM_BELOW | _FROM_ABOVE
_FLAGS = len(_Flag)

_SPAN = 15  # a row of cells is a bit mask: bit 0 is the source's column, and higher bits lie ahead
_HIGHEST, _HIGHEST_WITH_HELP = 4, 7
_DEEPEST = 40

_RISING_FRAMES = np.array([0.5, 1.5, 3, 4.5, 8, 11, 14, 17])  # by the rows risen
_FALLING_FRAMES = np.array([2, 3.5, 5.3, 6.7, 7.9, 9])  # by the rows fallen; each further one takes a frame
_TAKE_OFF_SPEED = np.array([4.5, 6.3, 7.3, 8, 8.6])  # pixels a frame, by the further tiles of run-up
_TOP_SPEED, _DRAG = 10.0, 0.89
_EASY_SHARE, _MOST_SHARE = 0.55, 1.3  # of his reach
_JUMP_COST, _STRETCH_COST, _FULL_HEIGHT_COST, _NARROW_COST, _AIR_COST = 1.5, 70.0, 4.0, 1.5, 2.0


@inlined
def _is_solid(tiles: Grid, column: int, row: int) -> bool:
    return row >= 0 and (SOLID[tiles[row, column]] or tiles[row, column] == Tile.BURIED)


@compiled
def _flags_of(tiles: Grid, destination: Cell, big: bool) -> Grid:
    """By [column, row]: what Mario's feet can do in a cell."""
    height, width = tiles.shape
    flags = np.zeros((width, height), np.uint8)
    for column in range(width):
        for row in range(height):
            if _is_solid(tiles, column, row) or _is_solid(tiles, column, row - big):
                continue
            flag = _OPEN + _FROM_ABOVE * (not FLOOR[tiles[row, column]])
            flag += _FROM_BELOW * (row < big or not CEILING[tiles[row - big, column]])
            flag += _STANDING * (row + 1 < height and FLOOR[tiles[row + 1, column]])
            is_there = column >= destination[0] if destination[1] == ANY_ROW else (column, row) == destination
            flags[column, row] = flag + _DESTINATION * is_there
    return flags


@inlined
def _read_row(flags: Grid, column: int, row: int, way: int, masks: NDArray[np.int64]) -> None:
    """A mask for each flag."""
    for flag in range(_FLAGS):
        masks[flag] = 0
    for bit in range(_SPAN):
        there = column + way * bit
        cell = 0 if not 0 <= there < len(flags) else _SKY if row < 0 else flags[there, row]
        for flag in range(_FLAGS):
            masks[flag] |= (cell >> flag & 1) << bit


@inlined
def _drifted(reached: int, open_cells: int, columns: int) -> int:
    for _ in range(columns):
        reached |= reached << 1 & open_cells
    return reached


@inlined
def _reach(risen: int, fallen: int, run_up: int) -> float:
    """In pixels."""
    last = len(_FALLING_FRAMES) - 1
    frames = _RISING_FRAMES[risen] + _FALLING_FRAMES[min(fallen, last)] + max(fallen - last, 0)
    lost = (_TOP_SPEED - _TAKE_OFF_SPEED[run_up]) * _DRAG / (1 - _DRAG) * (1 - _DRAG**frames)
    return _TOP_SPEED * frames - lost


@inlined
def _is_standing(flags: Grid, column: int, row: int) -> bool:
    return 0 <= column < len(flags) and flags[column, row] & _STANDING != 0


@inlined
def _floor_beside(flags: Grid, column: int, row: int, way: int, most: int) -> int:
    count = 0
    while count < most and _is_standing(flags, column + way * (count + 1), row):
        count += 1
    return count


@internal
def _note_landings(landings: int, risen: int, fallen: int, run_up: int, costs: NDArray[np.float32]) -> None:
    """Keep the least that each cell of a row costs, beyond its distance."""
    reach = _reach(risen, fallen, run_up)
    for bit in range(_SPAN):
        share = (16 * bit - 24) / reach  # from the very edge, to the very edge
        if landings >> bit & 1 and share <= _MOST_SHARE:
            cost = _JUMP_COST + _STRETCH_COST * max(share - _EASY_SHARE, 0) ** 2
            cost += _FULL_HEIGHT_COST * (risen - fallen >= _HIGHEST)
            cost += LAST_RESORT * (max(risen - _HIGHEST, 0) + (share > 1.02))
            costs[bit] = min(costs[bit], cost)


@internal
def _jump_from(flags: Grid, column: int, row: int, way: int, rows: NDArray[np.int64], costs: NDArray) -> int:
    """Fill `costs`, by [row from the highest that he could reach, bit]. Returns how many rows are filled."""
    run_up, top = _floor_beside(flags, column, row, -way, len(_TAKE_OFF_SPEED) - 1), row - _HIGHEST_WITH_HELP
    count = min(flags.shape[1] - top, len(rows))
    read, rising = 0, 1
    for risen in range(_HIGHEST_WITH_HELP + 1):
        apex, falling = _HIGHEST_WITH_HELP - risen, 0
        for at in range(apex, count):
            while read <= at:
                _read_row(flags, column, top + read, way, rows[read])
                costs[read, :] = np.inf
                read += 1
            open_cells, from_below, from_above, standing, destination = rows[at]
            if at == apex:
                rising = _drifted(rising & (from_below if risen else open_cells), open_cells, 1 + (risen % 3 == 0))
                falling = _drifted(rising, open_cells, 2)
            else:
                falling = _drifted(falling & from_above, open_cells, 1 + (at - apex <= 2))
            if not falling:
                break
            if falling & (standing | destination):
                _note_landings(falling & (standing | destination), risen, at - apex, run_up, costs[at])
        if not rising:
            break
    return read


@compiled
def moves_in(tiles: Grid, destination: Cell, big: bool) -> tuple[Moves, NDArray[np.int64]]:
    """Every move, and the cells that are the destination."""
    flags = _flags_of(tiles, destination, big)
    width, height = flags.shape
    moves, count = np.empty(16 * width + _SPAN * _DEEPEST, MOVE), 0
    rows, costs = np.empty((_DEEPEST, _FLAGS), np.int64), np.empty((_DEEPEST, _SPAN), np.float32)
    for source in np.flatnonzero(flags & (_STANDING | _DESTINATION) == _STANDING):
        column, row = divmod(source, height)
        for way in (-1, 1):
            if len(moves) - count <= _SPAN * _DEEPEST:
                moves = np.concatenate((moves, moves))
            walk = _floor_beside(flags, column, row, way, _SPAN)
            if walk:
                moves[count].source, moves[count].target, moves[count].cost = source, source + way * height, 1
                count += 1
            for at in range(_jump_from(flags, column, row, way, rows, costs)):
                down = at - _HIGHEST_WITH_HELP
                for across in range(_SPAN):
                    cost, there = costs[at, across], column + way * across
                    if cost == np.inf or (down == 0 and across <= walk):
                        continue
                    if not _is_standing(flags, there, row + down):
                        cost += _AIR_COST
                    elif not (_is_standing(flags, there - 1, row + down) or _is_standing(flags, there + 1, row + down)):
                        cost += _NARROW_COST
                    moves[count].source, moves[count].target = source, there * height + row + down
                    moves[count].cost = cost + across + ROW_LENGTH * abs(down)
                    count += 1
    return moves[:count], np.flatnonzero(flags & _DESTINATION)
