"""What agents may know of the competition. It stands apart from the task, which imports the engine."""

from enum import IntEnum

import numpy as np

from mario_sim.tiles import SOLID, Tile

STEP_FRAMES = 5
VIEW_ROWS, VIEW_COLUMNS = 16, 21
VIEW_SYMBOLS = " M!$b?|127"
"""The competition's symbol for each `Seen` code."""


class Seen(IntEnum):
    """A tile as the competition shows it."""

    EMPTY = 0
    MARIO = 1
    EXIT = 2
    COIN = 3
    BRICK = 4
    QUESTION = 5
    PIPE = 6
    PLATFORM = 7
    HIDDEN = 8
    WALL = 9


SEEN_AS = np.where(SOLID, Seen.WALL, Seen.EMPTY).astype(np.uint8)
"""By tile code."""
SEEN_AS[[Tile.BRICK, Tile.COIN_BRICK]] = Seen.BRICK
SEEN_AS[[Tile.COIN_QUESTION, Tile.POWER_UP_QUESTION]] = Seen.QUESTION
SEEN_AS[[Tile.COIN, Tile.PIPE, Tile.PLATFORM, Tile.HIDDEN_BLOCK]] = Seen.COIN, Seen.PIPE, Seen.PLATFORM, Seen.HIDDEN
