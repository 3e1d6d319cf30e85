"""The test for like states: a key that they share, and a hash table that counts the visits to each key."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mario_sim.engine.state import Mario
from mario_sim.jit import inlined, kernel

Visits = NDArray[np.void]

_ENTRY = np.dtype([("key", "i8"), ("count", "i4")])
_GOLDEN_RATIO = -0x61C8864680B583EB  # of 2**64, as in Fibonacci hashing


@inlined
def with_trait(key: int, trait: int) -> int:
    """A key that also tells states apart by a whole number."""
    return (key ^ (key >> 32 & 0xFFFFFFFF)) * _GOLDEN_RATIO + trait


@inlined
def likeness(mario: Mario, pixels: int, pace: int, lift: int) -> int:
    """By a square of the level, the caller's classes of sideways and of vertical motion, and readiness to jump."""
    place = with_trait(int(mario.x / pixels), int(mario.y / pixels))
    return with_trait(with_trait(place, pace), 2 * lift + mario.may_jump)


def new_visits(room: int) -> Visits:
    """For up to `room` keys."""
    return np.zeros(1 << (room + room // 3).bit_length(), _ENTRY)


@inlined
def _entry_for(visits: Visits, key: int) -> Any:
    last = len(visits) - 1
    slot = with_trait(key, 0) >> 32 & last
    while visits[slot].count and visits[slot].key != key:
        slot = (slot + 1) & last
    visits[slot].key = key
    return visits[slot]


@inlined
def visit(visits: Visits, key: int) -> int:
    """Count a visit, and return how many came before it."""
    entry = _entry_for(visits, key)
    entry.count += 1
    return entry.count - 1


@kernel
def copy_visits(source: Visits, target: Visits) -> None:
    for entry in source:
        if entry.count:
            _entry_for(target, entry.key).count = entry.count
