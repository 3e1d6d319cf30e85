"""The state of the solver's search: one record, and a record for each node."""

from enum import IntEnum
from typing import Any, TypeAlias

import numpy as np

# Records of the dtypes below, which only Numba can type.
Search: TypeAlias = Any
Node: TypeAlias = Any


class Stop(IntEnum):
    WON = 0
    OUT_OF_STATES = 1
    OUT_OF_BUDGET = 2
    OUT_OF_ROOM = 3


SEARCH = np.dtype(
    [
        ("goal_column", "i8"),
        ("goal_row", "i8"),
        ("limit", "i8"),  # in frames
        ("budget", "i8"),
        ("frame_cost", "f8"),  # the pixels of progress that a frame is worth
        ("time_matters", "?"),  # even with no sprite in play: a cannon may fire, or time is short
        ("ring_bytes", "i8"),
        ("ring_is_largest", "?"),
        ("saved_bytes", "i8"),  # ever, in the ring of checkpoints
        ("has_forgotten", "?"),  # a node was due whose checkpoint had been written over
        ("nodes", "i8"),
        ("keys", "i8"),  # in the table of visits
        ("edits", "i8"),  # in the journal, up to the latest node's
        ("work", "i8"),  # since the search last came nearer to winning
        ("least_distance", "i8"),
        ("furthest_column", "i8"),
    ],
    align=True,
)

NODE = np.dtype(
    [
        ("checkpoint", "i8"),
        ("priority", "f4"),
        ("repetition_cost", "i4"),  # the part of that which like states caused
        ("distance", "i4"),
        ("parent", "i4"),
        ("blocks_changed", "i4"),  # bricks broken and hidden blocks shown, since the start
        ("frames", "u2"),  # of the move that led here
        ("keys", "u1"),
        ("next_move", "u1"),
        ("heading", "i1"),  # which way is forward
    ],
    align=True,
)
