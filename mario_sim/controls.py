"""The keys, and the twelve actions that agents choose from."""

from enum import IntEnum

import numpy as np

from mario_sim.errors import InputError


class Key(IntEnum):
    LEFT = 1
    RIGHT = 2
    JUMP = 4
    SPEED = 8


def action_index(direction: int, jump: bool = False, speed: bool = False) -> int:
    """The action for a direction of -1 (left), 0 or 1 (right)."""
    return 4 * (direction + 1) + 2 * jump + speed


ACTION_KEYS = np.array(
    [way | jump | speed for way in (Key.LEFT, 0, Key.RIGHT) for jump in (0, Key.JUMP) for speed in (0, Key.SPEED)],
    dtype=np.uint8,
)
"""The keys of each action, by its index."""
ACTIONS = len(ACTION_KEYS)
IDLE = action_index(0)


def checked_action(action: object, count: int = ACTIONS) -> int:
    if not isinstance(action, int | np.integer) or not 0 <= action < count:
        raise InputError(f"the action {action!r:.40} is not a whole number from 0 to {count - 1}")
    return int(action)
