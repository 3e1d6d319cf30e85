"""What agents may know of the competition. It stands apart from the task, which imports the engine."""

from enum import IntEnum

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
