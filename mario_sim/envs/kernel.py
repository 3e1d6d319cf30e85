"""Stepping and observing a range of worlds in one compiled call."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mario_sim.engine.state import Buffer, record_at
from mario_sim.jit import compiled_with
from mario_sim.tasks import task_named
from mario_sim.tasks.state import EPISODE

STEP = np.dtype([("reward", "f8"), ("action", "i4"), ("outcome", "i4")])
"""One world's action, and what came of it."""
Steps = NDArray[np.void]

NO_ACTION = -1
"""The episode has just begun, and is only observed."""


@cache
def kernel_for(task: str, flat: bool) -> Any:
    """It takes the observation's arrays in the order of its space's keys, and is compiled when it is first used."""
    rules = task_named(task)
    step, encode = rules.step, (rules.view.flat if flat else rules.view.structured).encode
    action_keys = np.array(rules.action_keys, np.uint8)

    @compiled_with(_nrt=False, nogil=True)
    def advance(buffers: Buffer, steps: Steps, first: int, last: int, *arrays: NDArray) -> None:
        for world in range(first, last):
            episode, turn = record_at(buffers, world * buffers.shape[1], EPISODE), steps[world]
            waiting = turn.action == NO_ACTION or episode.outcome
            turn.reward = 0 if waiting else step(episode, action_keys[turn.action])
            turn.outcome = episode.outcome
            encode(episode, world, arrays)

    return advance
