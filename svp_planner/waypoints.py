"""Which cells of a level may be waypoints."""

from enum import IntEnum

from mario_sim.jit import inlined, kernel
from mario_sim.tiles import FLOOR, SOLID, Grid, Tile

_LATTICE_ROWS = 3


class Place(IntEnum):
    NONE = 0
    SURE = 1  # somewhere to stand, or the goal
    AIR = 2
    OVER_A_PIT = 3


@inlined
def _is_standing(tiles: Grid, column: int, row: int) -> bool:
    if not (0 <= column < tiles.shape[1] and row < len(tiles) - 1):
        return False
    return FLOOR[tiles[row + 1, column]] and not SOLID[tiles[row, column]] and tiles[row, column] != Tile.BURIED


@inlined
def _is_high(tiles: Grid, column: int, row: int) -> bool:
    if row % _LATTICE_ROWS or row + _LATTICE_ROWS >= len(tiles):
        return False
    obstacles = 0
    for below in range(row, row + _LATTICE_ROWS + 1):
        obstacles += FLOOR[tiles[below, column]] or tiles[below, column] == Tile.BURIED
    return not obstacles


@kernel
def mark_places(tiles: Grid, first: int, last: int, spacing: int, air_spacing: int, places: Grid) -> None:
    """In these columns: the ends of floors and every `spacing`th cell of them.

    Unless `air_spacing` is 0, also a sparse grid of cells high above any floor, with one in every shaft however narrow.
    """
    for column in range(max(first, 0), min(last + 1, tiles.shape[1])):
        air = Place.OVER_A_PIT.value
        for row in range(len(tiles) - 1, -1, -1):
            air, place = Place.AIR.value if FLOOR[tiles[row, column]] else air, Place.NONE.value
            if _is_standing(tiles, column, row):
                is_inner = _is_standing(tiles, column - 1, row) and _is_standing(tiles, column + 1, row)
                place = Place.NONE.value if is_inner and column % spacing else Place.SURE.value
            elif air_spacing and _is_high(tiles, column, row):
                place = Place.NONE.value if column % air_spacing and _is_high(tiles, column - 1, row) else air
            places[row, column] = place
