"""Stepping and observing a range of worlds, for each task and form of observation.

Each takes the observation's arrays in the order of its space's keys. Each is compiled only when it is first used.
"""

import numpy as np
from numpy.typing import NDArray

from mario_sim.controls import ACTION_KEYS
from mario_sim.engine.state import Buffer, record_at
from mario_sim.envs.observations import fill_course, fill_flat_course, fill_flat_maze, fill_maze
from mario_sim.jit import compiled_with, inlined
from mario_sim.tasks import competition, navigation
from mario_sim.tasks.state import EPISODE, EpisodeState

STEP = np.dtype([("reward", "f8"), ("action", "i4"), ("outcome", "i4")])
"""One world's action, and what came of it."""
Steps = NDArray[np.void]

NO_ACTION = -1
"""The episode has just begun, and is only observed."""

_entry = compiled_with(_nrt=False, nogil=True)


@inlined
def _played(buffers: Buffer, steps: Steps, world: int, navigating: bool) -> EpisodeState:
    episode, step = record_at(buffers, world * buffers.shape[1], EPISODE), steps[world]
    if step.action == NO_ACTION or episode.outcome:
        step.reward = 0
    elif navigating:
        step.reward = navigation.hold_keys(episode, ACTION_KEYS[step.action], navigation.ACTION_FRAMES)
    else:
        step.reward = competition.step(episode, ACTION_KEYS[step.action])
    step.outcome = episode.outcome
    return episode


@_entry
def course(
    buffers: Buffer, steps: Steps, first: int, last: int, column: NDArray, sprites: NDArray, tiles: NDArray
) -> None:
    for world in range(first, last):
        column[world] = fill_course(_played(buffers, steps, world, False), sprites[world], tiles[world])


@_entry
def flat_course(buffers: Buffer, steps: Steps, first: int, last: int, features: NDArray) -> None:
    for world in range(first, last):
        fill_flat_course(_played(buffers, steps, world, False), features[world])


@_entry
def maze(buffers: Buffer, steps: Steps, first: int, last: int, goal: NDArray, mario: NDArray, tiles: NDArray) -> None:
    for world in range(first, last):
        fill_maze(_played(buffers, steps, world, True), goal[world], mario[world], tiles[world])


@_entry
def flat_maze(buffers: Buffer, steps: Steps, first: int, last: int, features: NDArray) -> None:
    for world in range(first, last):
        fill_flat_maze(_played(buffers, steps, world, True), features[world])
