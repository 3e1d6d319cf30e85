"""Single random draws, served from batches, since a call to NumPy for each would take most of a level's time."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np

T = TypeVar("T")

_BATCH = 512


def _fractions(seed: int) -> Iterator[float]:
    random = np.random.default_rng(seed % 2**64)
    while True:
        yield from random.random(_BATCH).tolist()


class Dice:
    def __init__(self, seed: int) -> None:
        self.fraction = _fractions(int(seed)).__next__

    def chance(self, probability: float) -> bool:
        return self.fraction() < probability

    def between(self, least: int, most: int) -> int:
        """Both ends count. It is `least` if `most` is lower."""
        return least + int(self.fraction() * max(most - least + 1, 0))

    def pick(self, choices: Sequence[T]) -> T:
        """List a choice several times to make it likelier."""
        return choices[int(self.fraction() * len(choices))]

    def mix(self, choices: Sequence[T], most: int) -> list[T]:
        """A few picks, to pick from in turn: each level gets its own favourites."""
        return [self.pick(choices) for _ in range(self.between(1, most))]
