"""Range readings: how many pixels Mario's body is from walls, floors, ceilings and the ends of his floor.

The window of tiles holds the same facts, but an MLP is slow to learn the sharp thresholds on which a jump depends.
"""

from typing import Any

import numpy as np

from mario_sim.bearings import cell_of
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind
from mario_sim.tiles import FLOOR, SOLID, Grid, Tile
from svp_planner.network import UNIT, Features, quantize

_HALF_WIDTH = 4
_MOST_TILES = 5
_AHEAD = -12, 0, 12, 24  # where the body is imagined for the readings up and down, in pixels
_FRAMES_ON = 4, 8  # and where his speed would carry it
_ABOVE = -16, 0, 16, 32, 48  # for those ahead and behind

RANGE_FEATURES = 4 * (len(_AHEAD) + len(_FRAMES_ON) + len(_ABOVE) + 1)


@inlined
def tile_or_wall(tiles: Grid, column: int, row: int) -> int:
    """The sides of a level hold Mario in like walls."""
    if not 0 <= column < tiles.shape[1]:
        return Tile.STONE.value
    return tiles[np.uint32(min(row, len(tiles) - 1)), np.uint32(column)] if row >= 0 else Tile.AIR.value


@inlined
def _gap(edge: float, cell: int, way: int) -> float:
    """From an edge of the body to the near side of a cell."""
    return 16 * cell - edge if way > 0 else edge - 16 * (cell + 1)


@internal
def _vertical_range(tiles: Grid, x: float, edge: float, way: int) -> float:
    left, right, row = cell_of(x - _HALF_WIDTH), cell_of(x + _HALF_WIDTH), cell_of(edge)
    for _ in range(_MOST_TILES + 1):
        one, other = tile_or_wall(tiles, left, row), tile_or_wall(tiles, right, row)
        if SOLID[one] or SOLID[other] or (way > 0 and row > cell_of(edge) and (FLOOR[one] or FLOOR[other])):
            break
        row += way
    return _gap(edge, row, way)


@internal
def _sideways_range(tiles: Grid, x: float, head: float, feet: float, way: int) -> float:
    edge, column = x + way * _HALF_WIDTH, cell_of(x + way * _HALF_WIDTH)
    for _ in range(_MOST_TILES + 1):
        if SOLID[tile_or_wall(tiles, column, cell_of(head))] or SOLID[tile_or_wall(tiles, column, cell_of(feet))]:
            break
        column += way
    return _gap(edge, column, way)


@internal
def _range_of_floor(tiles: Grid, x: float, row: int, way: int) -> float:
    """How far he can go along a floor before his heel leaves it."""
    heel = x - way * _HALF_WIDTH
    column = cell_of(heel) if FLOOR[tile_or_wall(tiles, cell_of(heel), row)] else cell_of(x + way * _HALF_WIDTH)
    for _ in range(_MOST_TILES + 1):
        if not FLOOR[tile_or_wall(tiles, column, row)]:
            break
        column += way
    return _gap(heel, column, way)


@inlined
def _encode(pixels: float, features: Features, at: int) -> int:
    """Nearness, on a fine scale and on a coarse one. Both are zero when there is nothing near."""
    features[at] = quantize(min(max(1 - pixels / 20, 0), 1.5))
    features[at + 1] = round(UNIT * min(max(1 - pixels / (16 * _MOST_TILES), 0), 1))
    return at + 2


@internal
def encode_ranges(tiles: Grid, mario: Any, way: int, features: Features) -> None:
    head, at = mario.y - (12 if mario.kind == Kind.SMALL_MARIO else 24), 0
    for index in range(len(_AHEAD) + len(_FRAMES_ON)):
        x = mario.x + (way * _AHEAD[index] if index < len(_AHEAD) else mario.vx * _FRAMES_ON[index - len(_AHEAD)])
        at = _encode(_vertical_range(tiles, x, head, -1), features, at)
        at = _encode(_vertical_range(tiles, x, mario.y, 1), features, at)
    floor = cell_of(mario.y + _vertical_range(tiles, mario.x, mario.y, 1) + 1)
    for side in (way, -way):
        at = _encode(_range_of_floor(tiles, mario.x, floor, side), features, at)
        for above in _ABOVE:
            at = _encode(_sideways_range(tiles, mario.x, head - above, mario.y - above, side), features, at)
