"""How large a level and a task file may be."""

from mario_sim.errors import InputError

MAX_WIDTH = 20_000
MAX_HEIGHT = 257
MIN_MAZE_SIZE, MAX_MAZE_SIZE = 17, MAX_HEIGHT
MAX_FILE_BYTES = 6_000_000
"""Of a level file, and of one line of a task file."""

MAX_TASK_FILE_BYTES = 1_000_000_000
"""Once unpacked."""
MAX_TASK_FILE_LINES = 1_000_000
MAX_KEPT_TASKS = 100_000
MAX_KEPT_TASK_BYTES = 64_000_000
"""Of the lines whose tasks are all held at once."""


def check_size(width: int, height: int) -> None:
    if width == 0 or height == 0:
        raise InputError("the level is empty")
    if width > MAX_WIDTH or height > MAX_HEIGHT:
        raise InputError(
            f"the level is {width:,} columns by {height:,} rows, and the limit is {MAX_WIDTH:,} by {MAX_HEIGHT}"
        )


def check_maze_size(size: int) -> None:
    if size not in range(MIN_MAZE_SIZE, MAX_MAZE_SIZE + 1):
        raise InputError(f"size = {size!r:.40}: a maze's side is from {MIN_MAZE_SIZE} to {MAX_MAZE_SIZE} tiles")
