"""Stepping and observing some worlds in one compiled call."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mario_sim.engine.state import NOTHING, Buffer, World, record_at
from mario_sim.jit import compiled_with, inlined
from mario_sim.kinds import Outcome
from mario_sim.levels.sources import Indices
from mario_sim.tasks import task_named
from mario_sim.tasks.state import EPISODE

STEP = np.dtype(
    [
        ("reward", "f8"),
        ("x", "f8"),
        ("y", "f8"),
        ("coins", "i8"),
        ("kills", "i8"),
        ("outcome", "i4"),
        ("killer", "i4"),  # the world's, or ALIVE
        ("action", "i4"),
        ("age", "i4"),  # steps since the episode began
    ]
)
"""One world's action, and what came of it."""
Steps = NDArray[np.void]

NO_ACTION = -1
"""The world is only observed."""
ALIVE = NOTHING - 1


@inlined
def report(turn: Any, world: World, outcome: int) -> None:
    """Fill in a STEP record, but for its reward."""
    turn.x, turn.y, turn.coins, turn.kills = world.mario.x, world.mario.y, world.coins, world.kills
    turn.outcome, turn.killer = outcome, world.killer if world.outcome == Outcome.DEAD else ALIVE
    turn.age += turn.action != NO_ACTION


@cache
def kernel_for(task: str, encode: Any) -> Any:
    """`encode` is an `Encoding`'s. The kernel is compiled when it is first used."""
    rules = task_named(task)
    step, action_keys = rules.step, np.array(rules.action_keys, np.uint8)

    @compiled_with(_nrt=False, nogil=True)
    def advance(buffers: Buffer, steps: Steps, worlds: Indices, arrays: tuple[NDArray, ...]) -> None:
        for world in worlds:
            episode, turn = record_at(buffers, world * buffers.shape[1], EPISODE), steps[world]
            waiting = turn.action == NO_ACTION or episode.outcome
            turn.reward = 0 if waiting else step(episode, action_keys[turn.action])
            report(turn, episode.world, episode.outcome)
            encode(episode, world, arrays)

    return advance
