"""Goals that a person points at."""

import numpy as np
from geometry_msgs.msg import Point

from mario_sim.errors import InputError
from mario_sim.ros.snapshot_codec import FRAME
from mario_sim.ros.wire import cell_from_point
from mario_sim.tiles import SOLID, Cell, Grid, Tile, standing_cells


def goal_at(point: Point, frame: str, tiles: Grid) -> Cell:
    """The place to stand at a point, or below it. The message of an `InputError` is the name of the failure."""
    cell = cell_from_point(point, len(tiles))
    if cell is None or frame not in ("", FRAME):
        raise InputError("goal_malformed")
    column, row = cell
    if not (0 <= column < tiles.shape[1] and 0 <= row < len(tiles)):
        raise InputError("goal_off_map")
    if SOLID[tiles[row, column]] or tiles[row, column] == Tile.BURIED:
        raise InputError("goal_occupied")
    floors = np.flatnonzero(standing_cells(tiles[row:, column : column + 1]))
    if not len(floors):
        raise InputError("goal_over_pit")
    return column, row + int(floors[0])
