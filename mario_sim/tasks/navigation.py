"""The navigation task of Dann et al.: reach a cell, on a level without its enemies."""

import numpy as np

from mario_sim.errors import InputError
from mario_sim.levels.level import Level
from mario_sim.physics import FRAMES_PER_SECOND
from mario_sim.tasks.rewards import Rewards
from mario_sim.tasks.task import Task
from mario_sim.tiles import Cell, Tile, standing_cells

ACTION_FRAMES = 4
MAZE_FRAMES = 15 * FRAMES_PER_SECOND

MAZE_REACH = 11
_FRAMES_A_FURTHER_TILE = 10


class Navigation(Task):
    rewards = Rewards(coin=0, kill=0, goal=1, death=-1)
    step_frames = ACTION_FRAMES
    default_world = "maze"

    def arrange(self, level: Level, goal: Cell | None) -> tuple[Level, Cell | None]:
        tiles = np.where(level.tiles == Tile.CANNON_MUZZLE, np.uint8(Tile.CANNON_BASE), level.tiles)
        return Level.from_grids(tiles, start=level.start, theme=level.theme), goal or _by_the_exit(level)

    def limit_for(self, size: tuple[int, int], start: Cell, goal: Cell | None) -> int:
        """The paper's 15 s for a goal as near as its own, and 0.4 s for each tile that the goal is farther."""
        assert goal is not None
        distance = max(abs(goal[0] - start[0]), abs(goal[1] - start[1]))
        return MAZE_FRAMES + _FRAMES_A_FURTHER_TILE * max(distance - MAZE_REACH, 0)


def _by_the_exit(level: Level) -> Cell:
    """The lowest place to stand in the column nearest to the exit that has one."""
    rows, columns = np.nonzero(standing_cells(level.tiles))
    if level.exit is None or not len(rows):
        raise InputError("the navigation task needs a goal, or a level with an exit and a place to stand")
    best = np.lexsort((-rows, abs(columns - level.exit)))[0]
    return int(columns[best]), int(rows[best])
