"""The nodes that a search has yet to expand: a binary heap in an array that the caller provides.

The least priority comes first and, among equals, the least node. Entry 0 holds the size.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mario_sim.jit import inlined

Frontier = NDArray[np.void]

_ENTRY = np.dtype([("priority", "f8"), ("node", "i8")])


def new_frontier(room: int) -> Frontier:
    frontier = np.empty(room + 1, _ENTRY)
    frontier[0] = 0, 0
    return frontier


@inlined
def size_of(frontier: Frontier) -> int:
    return frontier[0].node


@inlined
def _precedes(priority: float, node: int, entry: Any) -> bool:
    return (priority < entry.priority) | ((priority == entry.priority) & (node < entry.node))


@inlined
def _rise(frontier: Frontier, hole: int, priority: float, node: int) -> None:
    while hole > 1 and _precedes(priority, node, frontier[hole >> 1]):
        frontier[hole] = frontier[hole >> 1]
        hole >>= 1
    frontier[hole].priority, frontier[hole].node = priority, node


@inlined
def push(frontier: Frontier, priority: float, node: int) -> None:
    frontier[0].node += 1
    _rise(frontier, size_of(frontier), priority, node)


@inlined
def pop(frontier: Frontier) -> int:
    first, last = frontier[1].node, frontier[size_of(frontier)]
    frontier[0].node -= 1
    hole = 1
    # The hole sinks to the bottom, with no branch to mispredict, and the last entry rises from there.
    while 2 * hole <= size_of(frontier):
        child = 2 * hole
        sibling = frontier[child + 1]
        child += (child < size_of(frontier)) & _precedes(sibling.priority, sibling.node, frontier[child])
        frontier[hole] = frontier[child]
        hole = child
    _rise(frontier, hole, last.priority, last.node)
    return first
