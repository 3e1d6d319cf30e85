"""The memory of the solver's search. It starts small, since most levels need little, and grows up to a limit."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mario_sim.engine.journal import EDIT_BYTES, open_journal
from mario_sim.engine.loading import header_in
from mario_sim.engine.state import SPRITE_BYTES, WORLD_BYTES, Buffer
from mario_sim.search.best_first import EDIT_ROOM, KEY_ROOM
from mario_sim.search.frontier import new_frontier
from mario_sim.search.likeness import copy_visits, new_visits
from mario_sim.search.state import NODE

ROOMS = 750, 3_000, 12_000, 48_000, 384_000
"""The nodes that it holds at each of its sizes."""
MOST_RING_BYTES = 24_000_000

_TILES_A_NODE = 16
_RING_BYTES_A_NODE = 512
_MOST_SPRITES = 65_536  # more than fit in view
# What one move may add to the journal.
_SPARE_EDITS, _SPARE_EDITS_A_SPRITE = 1024, 8


def _enlarged(array: NDArray[Any], length: int) -> NDArray[Any]:
    if length == len(array):
        return array
    larger = np.empty(length, array.dtype)
    larger.view(np.uint8)[: array.nbytes] = array.view(np.uint8)  # as bytes, which NumPy copies faster than records
    return larger


class Workspace:
    def __init__(self, game: Buffer, search: Any) -> None:
        """From the buffer of a game that is about to begin, and the SEARCH record, which is told of the ring."""
        header = header_in(game)
        self._search = search
        self._sprites = min(int(header["capacity"]), _MOST_SPRITES)
        self._journal_offset = int(header["sprites_offset"]) + self._sprites * SPRITE_BYTES
        self.buffer, self.ring = game[: self._journal_offset], np.empty(0, np.uint8)
        # To grow is to copy the grids, so a large level starts with more room.
        least = int(header["width"]) * int(header["height"]) // _TILES_A_NODE
        room = next((room for room in ROOMS if room >= least), ROOMS[-1])
        self.nodes, self.frontier = np.empty(room, NODE), new_frontier(room)
        self.visits = new_visits(KEY_ROOM * room)
        self._fit_bytes(room)

    def grow(self) -> bool:
        """False if it is as large as it may be."""
        if len(self.nodes) == ROOMS[-1]:
            return False
        room = ROOMS[ROOMS.index(len(self.nodes)) + 1]
        self.nodes, self.frontier = _enlarged(self.nodes, room), _enlarged(self.frontier, room + 1)
        visits, self.visits = self.visits, new_visits(KEY_ROOM * room)
        copy_visits(visits, self.visits)
        self._fit_bytes(room)
        return True

    def _fit_bytes(self, nodes: int) -> None:
        edits = EDIT_ROOM * nodes + _SPARE_EDITS + _SPARE_EDITS_A_SPRITE * self._sprites
        self.buffer = _enlarged(self.buffer, self._journal_offset + (edits + 1) * EDIT_BYTES)
        open_journal(self.buffer, self._sprites, edits)
        ring_bytes = min(nodes * _RING_BYTES_A_NODE, MOST_RING_BYTES)
        self.ring = _enlarged(self.ring, ring_bytes + WORLD_BYTES + (self._sprites + 1) * SPRITE_BYTES)
        self._search["ring_bytes"], self._search["ring_is_largest"] = ring_bytes, ring_bytes == MOST_RING_BYTES
