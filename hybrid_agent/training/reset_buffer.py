"""A reset-state buffer: the states shortly before Mario came to harm, for worlds to start from again and again.

A good skill is hurt once in thousands of steps, which is too seldom to learn from.
"""

from collections import deque
from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

NOT_RESET = -1
"""The `steps_left` of a world that did not start from the buffer."""

_MOST_STATES = 2000
_GOLDEN_RATIO = 0.618034  # spreads the worlds that use the buffer evenly over the others


class ResetBuffer:
    """`worlds` are arrays, with a row for each world, that together hold all its state. The last has `steps_left`.

    A `share` of the worlds start from one to two times `ticks_apart` before a harm, and play so many `steps`.
    """

    def __init__(
        self, worlds: tuple[NDArray, ...], share: float, ticks_apart: int, steps: int, random: Generator
    ) -> None:
        self._worlds, self._steps_left, self._random = worlds, worlds[-1]["steps_left"], random
        self._share, self._ticks_apart, self._steps = share, ticks_apart, steps
        self._past = deque([array.copy() for array in worlds] for _ in range(2))
        self._states: deque[list[NDArray]] = deque(maxlen=_MOST_STATES)
        self._ticks = 0

    def restart(self, over: NDArray[np.bool_], in_use: bool, begin: Callable[[int], None]) -> None:
        """Call before every step. Worlds that are over start from the buffer, or else are given to `begin`."""
        for world in np.flatnonzero(over).tolist():
            if in_use and self._states and world * _GOLDEN_RATIO % 1 < self._share:
                state = self._states[self._random.integers(len(self._states))]
                for array, row in zip(self._worlds, state, strict=True):
                    array[world : world + 1] = row
                self._steps_left[world] = self._steps
            else:
                begin(world)
                self._steps_left[world] = NOT_RESET
        if self._ticks % self._ticks_apart == 0:
            self._past.rotate()
            for kept, array in zip(self._past[-1], self._worlds, strict=True):
                np.copyto(kept, array)
        self._ticks += 1

    def keep(self, hurt: NDArray[np.bool_]) -> None:
        """Call after every step."""
        if self._ticks > self._ticks_apart:
            for world in np.flatnonzero(hurt & (self._steps_left == NOT_RESET)).tolist():
                self._states.append([array[world : world + 1].copy() for array in self._past[0]])
