"""Where Mario can get to in a maze, and how soon, by a search on the exact physics.

States that are much alike count as one, so a way may be missed, but every way that is found was really played.
The maze must be enclosed and all stone.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mario_sim.controls import ACTION_KEYS, action_index
from mario_sim.engine.blocks import cell
from mario_sim.engine.frame import play_frame
from mario_sim.engine.loading import new_world
from mario_sim.engine.state import MARIO, WORLD, Buffer, record_at
from mario_sim.jit import kernel
from mario_sim.levels.level import Level
from mario_sim.physics import Physics
from mario_sim.search.likeness import Visits, likeness, new_visits, visit
from mario_sim.tasks.navigation import ACTION_FRAMES
from mario_sim.tiles import Cell

NEVER = 2**30

_RUNNING_MOVES = ACTION_KEYS[[action_index(way, jump, speed=True) for way in (-1, 0, 1) for jump in (False, True)]]
_HALF_TILE = 8
_MOTIONS = 3 * 3 * 2
_NODE = np.dtype([("mario", MARIO), ("steps", "i4")], align=True)
_NO_GOAL = -1, -1


class Arrivals(NamedTuple):
    """By [row, column]: the first frame after which Mario was in the cell, or `NEVER`."""

    standing: NDArray[np.int32]
    passing: NDArray[np.int32]


@kernel
def _search(
    buffer: Buffer, most_steps: int, wall_jumps: bool, goal: Cell, nodes: NDArray[np.void], visits: Visits, at: Arrivals
) -> None:
    """Breadth first, so `nodes` is the queue. It stops once the goal has been passed."""
    world = record_at(buffer, 0, WORLD)
    mario = world.mario
    nodes[0].mario, nodes[0].steps = mario, 0
    head, tail = 0, 1
    while head < tail and nodes[head].steps < most_steps:
        parent = nodes[head]
        head += 1
        for keys in _RUNNING_MOVES:
            world.mario = parent.mario
            for frame in range(ACTION_FRAMES * parent.steps + 1, ACTION_FRAMES * (parent.steps + 1) + 1):
                play_frame(world, keys)
                if mario.jump_counter < 0 and not wall_jumps:
                    break
                column, row = cell(mario.x), cell(mario.y)
                at.passing[row, column] = min(at.passing[row, column], frame)
                if mario.on_ground:
                    at.standing[row, column] = min(at.standing[row, column], frame)
                if (column, row) == goal:
                    most_steps = parent.steps + 1
            heading = (mario.vx > -3) + (mario.vx > 3)
            lift = 3 if mario.jump_counter < 0 else (mario.jump_counter > 0) + (mario.vy < 0)
            is_allowed = wall_jumps or mario.jump_counter >= 0
            if is_allowed and not visit(visits, likeness(mario, _HALF_TILE, heading, lift)):
                nodes[tail].mario, nodes[tail].steps = mario, parent.steps + 1
                tail += 1


def arrivals(
    maze: Level, physics: Physics, most_frames: int = NEVER, wall_jumps: bool = False, goal: Cell = _NO_GOAL
) -> Arrivals:
    found = Arrivals(*np.full((2, maze.height, maze.width), NEVER, np.int32))
    room = 4 * maze.tiles.size * (_MOTIONS + 6 * wall_jumps) + 1
    buffer = new_world(maze.tiles, maze.spawns, None, physics, maze.start)
    _search(buffer, most_frames // ACTION_FRAMES, wall_jumps, goal, np.empty(room, _NODE), new_visits(room), found)
    return found


def reachable_cells(maze: Level, physics: Physics, most_frames: int) -> NDArray[np.bool_]:
    """By [row, column]: Mario stood there in time, with no wall jump."""
    return arrivals(maze, physics, most_frames).standing < NEVER
