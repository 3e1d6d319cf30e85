"""What an agent sees, as plain data."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mario_sim.tiles import TILE_PIXELS, Cell, Grid

BODY = np.dtype(
    [
        ("x", "f4"),  # the middle of the feet, in pixels from the level's top left corner
        ("y", "f4"),
        ("vx", "f4"),  # pixels a frame; in the competition, the distance covered in the latest frame
        ("vy", "f4"),
        ("kind", "u1"),  # a Kind
        ("winged", "u1"),
        # The competition shows none of the rest, and leaves them 0.
        ("facing", "i1"),
        ("on_ground", "u1"),
        ("sliding", "u1"),
        ("may_jump", "u1"),
        ("jump_counter", "i2"),
    ]
)
Bodies = NDArray[np.void]


class Snapshot(NamedTuple):
    """The world before a step. The last snapshot of an episode has its outcome, and its answer is not played."""

    task: str
    episode: int
    """Counts the episodes of a run from 0."""
    step: int
    """Counts the steps of an episode from 0."""
    frame: int
    tiles: Grid
    """By [row, column]. In the competition, a window of `Seen` codes; otherwise every `Tile`."""
    origin: Cell
    """The cell of the level that is at tiles[0, 0]."""
    height: int
    """Of the level, in tiles."""
    bodies: Bodies
    """Mario, then the sprites, as BODY records."""
    goal: Cell | None
    reward: float
    """Of the step that led here."""
    outcome: str
    """One of "playing", "won", "dead" and "timeout"."""
    exit: int | None = None
    """The column in which Mario wins, in a task that tells it."""

    @property
    def mario_cell(self) -> Cell:
        x, y = self.bodies[0].item()[:2]
        return int(x / TILE_PIXELS), int(y / TILE_PIXELS)
