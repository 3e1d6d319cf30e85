"""A reset-state buffer: the states shortly before Mario came to harm, for worlds to start from again and again.

A good skill is hurt once in thousands of steps, which is too seldom to learn from.
"""

from collections import deque

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

_TICKS_APART = 4
_MOST_STATES = 2000


class ResetBuffer:
    """`worlds` are arrays, with a row for each world, that together hold all of its state."""

    def __init__(self, worlds: tuple[NDArray, ...], random: Generator) -> None:
        self._worlds, self._random = worlds, random
        self._past = deque([array.copy() for array in worlds] for _ in range(2))
        self._states: deque[list[NDArray]] = deque(maxlen=_MOST_STATES)
        self._ticks = 0

    def __len__(self) -> int:
        return len(self._states)

    def watch(self) -> None:
        """Call before every step."""
        if self._ticks % _TICKS_APART == 0:
            self._past.rotate()
            for kept, array in zip(self._past[-1], self._worlds, strict=True):
                np.copyto(kept, array)
        self._ticks += 1

    def keep(self, world: int) -> None:
        """A world as it was from five to eight steps ago."""
        if self._ticks > _TICKS_APART:
            self._states.append([array[world : world + 1].copy() for array in self._past[0]])

    def reset(self, world: int) -> None:
        for array, row in zip(self._worlds, self._states[self._random.integers(len(self))], strict=True):
            array[world : world + 1] = row
