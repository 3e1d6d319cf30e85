"""Where Mario can get to in a maze, and how soon, by a search on the exact physics.

States that are much alike count as one, so a way may be missed, but every way that is found was really played.
The maze must be enclosed and all stone.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mario_sim.controls import Key
from mario_sim.engine.blocks import cell
from mario_sim.engine.loading import new_world
from mario_sim.engine.mario import update_mario
from mario_sim.engine.state import MARIO, WORLD, Buffer, Mario, World, record_at
from mario_sim.jit import inlined, kernel
from mario_sim.levels.level import Level
from mario_sim.physics import Physics
from mario_sim.tasks.navigation import ACTION_FRAMES
from mario_sim.tiles import Cell

NEVER = 2**30

_WAYS = Key.LEFT.value, 0, Key.RIGHT.value
_MOTIONS = 3, 4, 2
"""The classes of heading, of lift and of readiness to jump, by which states in one half of a tile differ."""
_NODE = np.dtype([("mario", MARIO), ("steps", "i4")], align=True)
_NO_GOAL = -1, -1


class Arrivals(NamedTuple):
    """By [row, column]: the first frame after which Mario was in the cell, or `NEVER`."""

    standing: NDArray[np.int32]
    passing: NDArray[np.int32]


@inlined
def _is_new(mario: Mario, seen: NDArray[np.bool_]) -> bool:
    heading = (mario.vx > -3) + (mario.vx > 3)
    lift = 3 if mario.jump_counter < 0 else (mario.jump_counter > 0) + (mario.vy < 0)
    state = np.uint32(mario.y / 8), np.uint32(mario.x / 8), np.uint8(heading), np.uint8(lift), np.uint8(mario.may_jump)
    is_new, seen[state] = not seen[state], True
    return is_new


@inlined
def _play_move(world: World, keys: int, frames_before: int, wall_jumps: bool, at: Arrivals) -> None:
    """Nothing but Mario moves in a maze, so the rest of each frame is left out."""
    mario = world.mario
    for frame in range(frames_before + 1, frames_before + ACTION_FRAMES + 1):
        update_mario(world, keys, 0)
        if mario.jump_counter < 0 and not wall_jumps:
            return
        place = np.uint32(cell(mario.y)), np.uint32(cell(mario.x))
        at.passing[place] = min(at.passing[place], frame)
        at.standing[place] = min(at.standing[place], frame if mario.on_ground else NEVER)


@kernel
def _search(
    buffer: Buffer, most_steps: int, wall_jumps: bool, goal: Cell, nodes: NDArray[np.void], seen: NDArray, at: Arrivals
) -> None:
    """Breadth first, so `nodes` is the queue. It stops once the goal has been passed."""
    world = record_at(buffer, 0, WORLD)
    mario = world.mario
    nodes[0].mario, nodes[0].steps = mario, 0
    head, tail = 0, 1
    while head < tail and nodes[head].steps < most_steps:
        before, steps = nodes[head].mario, nodes[head].steps
        head += 1
        can_jump = before.jump_counter != 0 or (before.may_jump and (before.on_ground or before.sliding))
        for way in _WAYS:
            for jump in (0, Key.JUMP.value):
                if jump and not can_jump:
                    mario.may_jump = False  # all that the key changes, from the same move without it
                else:
                    world.mario = before
                    _play_move(world, way | jump | Key.SPEED, ACTION_FRAMES * steps, wall_jumps, at)
                if (wall_jumps or mario.jump_counter >= 0) and _is_new(mario, seen):
                    nodes[tail].mario, nodes[tail].steps = mario, steps + 1
                    tail += 1
        if goal != _NO_GOAL and at.passing[goal[1], goal[0]] < NEVER:
            most_steps = steps + 1


def arrivals(
    maze: Level, physics: Physics, most_frames: int = NEVER, wall_jumps: bool = False, goal: Cell = _NO_GOAL
) -> Arrivals:
    found = Arrivals(*np.full((2, maze.height, maze.width), NEVER, np.int32))
    seen = np.zeros((2 * maze.height, 2 * maze.width, *_MOTIONS), bool)
    buffer = new_world(maze.tiles, maze.spawns, None, physics, maze.start)
    _search(buffer, most_frames // ACTION_FRAMES, wall_jumps, goal, np.empty(seen.size + 1, _NODE), seen, found)
    return found


def reachable_cells(maze: Level, physics: Physics, most_frames: int) -> NDArray[np.bool_]:
    """By [row, column]: Mario stood there in time, with no wall jump."""
    return arrivals(maze, physics, most_frames).standing < NEVER
