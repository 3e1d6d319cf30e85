"""The Q-table, which grows as states are met.

A state is a row of small whole numbers: first which entities it has, then their attributes.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mario_sim.controls import ACTIONS
from mario_sim.jit import inlined, internal, kernel

ENTITIES = 6
STATE_SIZE = 24
State = NDArray[np.int8]

SCRATCH_ROW = 0
"""Stands in for a new state while the agent is not learning."""

_NONE = 0
_FAMILIES = 1 << 18
_MOST_COMPARED = 32
_SLOT_WEIGHTS = np.array([pow(0x9E3779B97F4A7C15, power, 1 << 48) for power in range(1, STATE_SIZE + 1)])


class QTable(NamedTuple):
    states: State
    values: NDArray[np.float32]
    """By [row, action]."""
    size: NDArray[np.int64]
    """One element: the rows in use."""
    slots: NDArray[np.int32]
    """A hash table of rows."""
    newest: NDArray[np.int32]
    """The newest row of each family: states with the same entities, the first in about the same place."""
    older: NDArray[np.int32]
    """For each row, the one before it in its family."""


def new_q_table(states: State | None = None, values: NDArray | None = None, spare: int = 4096) -> QTable:
    """A table that holds these rows, with room for `spare` more."""
    size = 1 if states is None else len(states)
    capacity = 1 << (size + spare).bit_length()
    table = QTable(
        np.zeros((capacity, STATE_SIZE), np.int8), np.zeros((capacity, ACTIONS), np.float32), np.array([size]),
        np.zeros(2 * capacity, np.int32), np.zeros(_FAMILIES, np.int32), np.zeros(capacity, np.int32),
    )  # fmt: skip
    if states is not None:
        table.states[:size], table.values[:size] = states, values
        _index_rows(table)
    return table


def with_room(table: QTable, rows: int) -> QTable:
    size = int(table.size[0])
    return table if size + rows <= len(table.states) else new_q_table(table.states[:size], table.values[:size], rows)


@inlined
def _mixed(digest: int, value: int) -> int:
    """A hash of 31 bits. It must not overflow: the compiler takes a signed overflow for impossible."""
    return (digest ^ value & 0xFF) * 0x9E3779B1 >> 16 & 0x7FFFFFFF


@inlined
def _family(state: State) -> int:
    digest = 1
    for index in range(ENTITIES):
        digest = _mixed(digest, state[index])
    return _mixed(_mixed(digest, state[ENTITIES] >> 2), state[ENTITIES + 1] >> 1) & _FAMILIES - 1


@inlined
def _distance(table: QTable, row: int, state: State, first: int, last: int) -> int:
    distance = 0
    for index in range(first, last):
        distance += abs(table.states[np.uint32(row), np.uint32(index)] - state[np.uint32(index)])
    return distance


@internal
def _slot_of(table: QTable, state: State) -> int:
    """The slot that holds a state's row, or the empty one that would."""
    weighted = 0  # a sum, whose terms do not wait for one another as a chain of mixing does
    for index in range(STATE_SIZE):
        weighted += state[index] * _SLOT_WEIGHTS[index]
    slot = weighted >> 16 & len(table.slots) - 1
    while table.slots[slot] != _NONE and _distance(table, table.slots[slot], state, 0, STATE_SIZE):
        slot = slot + 1 & len(table.slots) - 1
    return slot


@inlined
def _link(table: QTable, row: int, slot: int, family: int) -> None:
    table.slots[slot] = row
    table.older[row], table.newest[family] = table.newest[family], row


@kernel
def _index_rows(table: QTable) -> None:
    for row in range(1, table.size[0]):
        _link(table, row, _slot_of(table, table.states[row]), _family(table.states[row]))


@inlined
def _most_similar(table: QTable, state: State, family: int, threshold: float) -> int:
    """Equation 3, over the newest states of the family, so that its cost does not grow with the table."""
    best, row = _NONE, table.newest[family]
    for _ in range(_MOST_COMPARED):
        if row == _NONE or threshold <= 1:
            break
        distance = _distance(table, row, state, ENTITIES, STATE_SIZE)
        if distance < threshold and not _distance(table, row, state, 0, ENTITIES):
            best, threshold = row, distance
        row = table.older[row]
    return best


@internal
def row_of(table: QTable, state: State, initial: float, threshold: float, learning: bool) -> int:
    """A new state starts with the values of the most similar one that is nearer than `threshold`, or with `initial`."""
    slot = _slot_of(table, state)
    if table.slots[slot] != _NONE:
        return table.slots[slot]
    family = _family(state)
    similar, row = _most_similar(table, state, family, threshold), table.size[0] if learning else SCRATCH_ROW
    for action in range(ACTIONS):
        table.values[row, action] = initial if similar == _NONE else table.values[similar, action]
    if learning:
        for index in range(STATE_SIZE):
            table.states[row, index] = state[index]
        _link(table, row, slot, family)
        table.size[0] += 1
    return row
