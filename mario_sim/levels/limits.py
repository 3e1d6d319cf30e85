"""How large a level may be."""

from mario_sim.errors import InputError

MAX_WIDTH = 20_000
MAX_HEIGHT = 256
MAX_FILE_BYTES = 6_000_000


def check_size(width: int, height: int) -> None:
    if width == 0 or height == 0:
        raise InputError("the level is empty")
    if width > MAX_WIDTH or height > MAX_HEIGHT:
        raise InputError(
            f"the level is {width:,} columns by {height:,} rows, and the limit is {MAX_WIDTH:,} by {MAX_HEIGHT}"
        )
