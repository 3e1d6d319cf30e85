"""The random numbers of `java.util.Random`, which decide a generated level."""

import numpy as np
from numpy.typing import NDArray

from mario_sim.jit import compiled

JavaRandom = NDArray[np.int64]
"""The generator's state, as one element."""

_MULTIPLIER = 0x5DEECE66D
_MASK = (1 << 48) - 1


@compiled
def seed_random(random: JavaRandom, seed: int) -> None:
    random[0] = (seed ^ _MULTIPLIER) & _MASK


@compiled
def draw(random: JavaRandom, bound: int) -> int:
    """A number from 0 to `bound` - 1."""
    while True:
        random[0] = np.uint64(random[0]) * np.uint64(_MULTIPLIER) + np.uint64(11) & np.uint64(_MASK)
        bits = random[0] >> 17
        if bound & (bound - 1) == 0:
            return (bound * bits) >> 31
        if bits - bits % bound + bound - 1 < 1 << 31:
            return bits % bound
