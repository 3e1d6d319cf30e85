"""Where Mario can get to in a maze, by a search on the exact physics."""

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
from mario_sim.search.frontier import Frontier, new_frontier, pop, push, size_of
from mario_sim.search.likeness import Visits, likeness, new_visits, visit
from mario_sim.tasks.navigation import ACTION_FRAMES

_MOVES = ACTION_KEYS[[action_index(way, jump, speed=True) for way in (-1, 0, 1) for jump in (False, True)]]
_HALF_TILE = 8
_MOTIONS = 3 * 3 * 2
_NODE = np.dtype([("mario", MARIO), ("steps", "i4")], align=True)


@kernel
def _search(
    buffer: Buffer,
    most_steps: int,
    nodes: NDArray[np.void],
    frontier: Frontier,
    visits: Visits,
    stood: NDArray[np.bool_],
) -> None:
    """Breadth first."""
    world = record_at(buffer, 0, WORLD)
    mario = world.mario
    nodes[0].mario, nodes[0].steps = mario, 0
    push(frontier, 0.0, 0)
    count = 1
    while size_of(frontier):
        parent = nodes[pop(frontier)]
        if parent.steps == most_steps:
            return
        for keys in _MOVES:
            world.mario = parent.mario
            for _ in range(ACTION_FRAMES):
                play_frame(world, keys)
                if mario.jump_counter < 0:
                    break
                stood[cell(mario.y), cell(mario.x)] |= mario.on_ground
            heading = (mario.vx > -3) + (mario.vx > 3)
            lift = (mario.jump_counter > 0) + (mario.vy < 0)
            if mario.jump_counter >= 0 and not visit(visits, likeness(mario, _HALF_TILE, heading, lift)):
                nodes[count].mario, nodes[count].steps = mario, parent.steps + 1
                push(frontier, parent.steps + 1.0, count)
                count += 1


def reachable_cells(maze: Level, physics: Physics, most_frames: int) -> NDArray[np.bool_]:
    """By [row, column]: Mario stood there in time, with no wall jump. The maze must be enclosed and all stone.

    States that are much alike count as one, so a cell may be missed, but every cell that is marked was really reached.
    """
    stood = np.zeros((maze.height, maze.width), bool)
    room = 4 * stood.size * _MOTIONS + 1
    buffer = new_world(maze.tiles, maze.spawns, None, physics, maze.start)
    _search(buffer, most_frames // ACTION_FRAMES, np.empty(room, _NODE), new_frontier(room), new_visits(room), stood)
    return stood
