"""Where Mario can get to in a maze, by a search on the exact physics."""

import numpy as np
from numpy.typing import NDArray

from mario_sim.controls import ACTION_KEYS, action_index
from mario_sim.engine.blocks import cell
from mario_sim.engine.frame import play_frame
from mario_sim.engine.loading import new_world
from mario_sim.engine.state import MARIO, WORLD, Buffer, record_at
from mario_sim.jit import compiled
from mario_sim.levels.level import Level
from mario_sim.physics import Physics
from mario_sim.tasks.navigation import ACTION_FRAMES

_MOVES = ACTION_KEYS[[action_index(way, jump, speed=True) for way in (-1, 0, 1) for jump in (False, True)]]
_HALF_TILE = 8
_MOTIONS = 3 * 3 * 2


@compiled
def _search(buffer: Buffer, most_frames: int, queue: NDArray[np.void], stood: NDArray[np.bool_]) -> None:
    world = record_at(buffer, 0, WORLD)
    mario = world.mario
    seen = np.zeros((2 * world.height, 2 * world.width, _MOTIONS), np.bool_)
    queue[0] = mario
    head, tail = 0, 1
    for _ in range(most_frames // ACTION_FRAMES):
        for parent in range(head, tail):
            head += 1
            for keys in _MOVES:
                world.mario = queue[parent]
                for _ in range(ACTION_FRAMES):
                    play_frame(world, keys)
                    if mario.jump_counter < 0:
                        break
                    stood[cell(mario.y), cell(mario.x)] |= mario.on_ground
                heading = (mario.vx > -3) + (mario.vx > 3)
                lift = (mario.jump_counter > 0) + (mario.vy < 0)
                alike = (
                    int(mario.y) // _HALF_TILE,
                    int(mario.x) // _HALF_TILE,
                    (3 * heading + lift) * 2 + mario.may_jump,
                )
                if mario.jump_counter >= 0 and not seen[alike]:
                    seen[alike] = True
                    queue[tail] = mario
                    tail += 1


def reachable_cells(maze: Level, physics: Physics, most_frames: int) -> NDArray[np.bool_]:
    """By [row, column]: Mario stood there in time, with no wall jump. The maze must be enclosed and all stone.

    States that are much alike count as one, so a cell may be missed, but every cell that is marked was really reached.
    """
    stood = np.zeros((maze.height, maze.width), bool)
    queue = np.empty(4 * stood.size * _MOTIONS + 1, MARIO)
    _search(new_world(maze.tiles, maze.spawns, None, physics, maze.start), most_frames, queue, stood)
    return stood
