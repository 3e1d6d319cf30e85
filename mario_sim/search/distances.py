"""How many tiles each cell is from winning, if Mario could fly: the solver's heuristic."""

import numpy as np
from numpy.typing import NDArray

from mario_sim.jit import inlined, kernel
from mario_sim.tiles import SOLID, Cell, Grid, Tile

Distances = NDArray[np.int32]
"""By [column + 1, row + 2]: there is a row of sky above the level, and a wall around it all."""

UNKNOWN = 2**30
"""No distance is as great."""
_WALL = UNKNOWN + 1
_OBSTACLES = SOLID, SOLID & (np.arange(len(Tile)) != Tile.BRICK), np.zeros_like(SOLID)
"""By tile code. Each is tried in turn, until the start is joined to the end."""


@inlined
def _index(distances: Distances, column: int, row: int) -> tuple[int, int]:
    return min(max(column + 1, 1), distances.shape[0] - 2), min(max(row + 2, 1), distances.shape[1] - 2)


@inlined
def distance_at(distances: Distances, column: int, row: int) -> int:
    return distances[_index(distances, column, row)]


@inlined
def heading_at(distances: Distances, column: int, row: int) -> int:
    """1 if the way leads right from this cell, -1 if left, and 0 if it leads only up or down."""
    column, row = _index(distances, column, row)
    here = distances[column, row]
    for way in (1, -1):
        if min(distances[column + way, row - 1], distances[column + way, row], distances[column + way, row + 1]) < here:
            return way
    return 0


@kernel
def _flood(
    tiles: Grid, obstacles: NDArray[np.bool_], exit: int, goal: Cell, start: Cell, grid: Distances, queue: Distances
) -> int:
    """Breadth first from the exit and the goal, by diagonal steps too. Returns the start's distance."""
    height, width = tiles.shape
    flat, stride = grid.flat, height + 3
    for index in range(grid.size):
        flat[index] = _WALL
    for column in range(width):
        grid[column + 1, 1] = UNKNOWN
        for row in range(height):
            grid[column + 1, row + 2] = UNKNOWN + obstacles[tiles[row, column]]
    head = tail = 0
    for column, first, last in ((exit, -1, height - 1), (goal[0], goal[1], goal[1])):
        for row in range(first, last + 1):
            if column >= 0 and grid[column + 1, row + 2] == UNKNOWN:
                grid[column + 1, row + 2], queue[tail] = 0, (column + 1) * stride + row + 2
                tail += 1
    while head < tail:
        here = queue[head]
        head += 1
        for across in (-stride, 0, stride):
            for down in (-1, 0, 1):
                there = here + across + down
                if flat[there] == UNKNOWN and min(flat[here + across], flat[here + down]) < _WALL:
                    flat[there], queue[tail] = flat[here] + 1, there
                    tail += 1
    return distance_at(grid, start[0], start[1])


def distances_to_win(tiles: Grid, exit: int | None, goal: Cell, start: Cell) -> tuple[Distances, int]:
    """Those of all cells, and that of the start. A goal whose column is negative is none."""
    height, width = tiles.shape
    grid = np.empty((width + 2, height + 3), np.int32)
    queue = np.empty(grid.size, np.int32)
    exit = -1 if exit is None else min(exit, width - 1)
    for obstacles in _OBSTACLES:
        if (distance := _flood(tiles, obstacles, exit, goal, start, grid, queue)) < UNKNOWN:
            break
    return grid, distance
