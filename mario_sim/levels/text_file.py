"""Level files as the Mario AI Framework and the Video Game Level Corpus write them: a row of symbols a line."""

import re
from typing import NamedTuple

import numpy as np

from mario_sim.errors import InputError
from mario_sim.kinds import Kind, Spawn
from mario_sim.levels.limits import check_size
from mario_sim.tiles import FLOOR, SYMBOLS, TILE_PIXELS, Cell, Grid, Tile, feet_in, standing_cells

# Symbols that mean what they do in Level.rows need no entry. The game has no extra lives, so those give a coin.
_SYNONYMS = {"x": "-", "L": "C", "!": "Q", "@": "?", "1": "2", "*": "b", **dict.fromkeys("<>[]T", "t")}
_WALKERS = {"g": Kind.GOOMBA, "k": Kind.GREEN_KOOPA, "r": Kind.RED_KOOPA, "y": Kind.SPIKY}
_ENEMIES = {
    "E": Kind.GOOMBA,
    **_WALKERS,
    **{symbol.upper(): kind | Spawn.WINGED for symbol, kind in _WALKERS.items()},
}
_KNOWN = "".join([*SYMBOLS, *_SYNONYMS, *_ENEMIES, "M", "F", "+"])
_UNKNOWN = re.compile(f"[^{re.escape(_KNOWN)}]")
_NUMBERED_TITLE = re.compile(r"[A-Z]{0,3}\d+(-\d+)*")  # 1-1 and SMB2, which are also rows of known symbols
_START_COLUMNS = 32  # looked at together, since the place to stand is nearly always among the first


def _by_symbol(codes: dict[str, int]) -> bytes:
    return bytes(codes.get(chr(symbol), 0) for symbol in range(256))


_TILE_OF = _by_symbol({symbol: SYMBOLS.index(_SYNONYMS.get(symbol, symbol)) for symbol in [*SYMBOLS, *_SYNONYMS]})
_SPAWN_OF = _by_symbol(_ENEMIES)


class Contents(NamedTuple):
    tiles: Grid
    spawns: Grid
    exit: int | None
    start: tuple[float, float]
    goal: Cell | None


def _lines_of(text: str) -> list[str]:
    """A line ends in CR, or in LF after any number of CRs: each careless conversion to CRLF adds one."""
    if "\r" in text:
        text = "\n".join(line.rstrip("\r") for line in text.split("\n")).replace("\r", "\n")
    return text.split("\n")


def _is_likely_title(line: str, level_width: int) -> bool:
    """Words or a number. A line that is as wide as the level, or that has a stretch of air, is a row."""
    if len(line) == level_width or "--" in line:
        return False
    return bool(_NUMBERED_TITLE.fullmatch(line) or (_UNKNOWN.search(line) and any(map(str.isalnum, line))))


def _symbols_in(text: str) -> tuple[bytearray, int]:
    """Row after row, and the width. Blank lines around the level are dropped, and short rows are filled with air."""
    lines = _lines_of(text.removeprefix("\ufeff").rstrip())
    skipped = next((number for number, line in enumerate(lines) if line.strip()), 0)
    rows = [line.rstrip() for line in lines[skipped:]]
    if len(rows) > 1 and _is_likely_title(rows[0], max(map(len, rows[1:]))):
        raise InputError(
            f"line {skipped + 1}, {rows[0][:40]!r}, is likely a title: remove it or, if it is a row, fill it out with -"
        )
    width = max(map(len, rows))
    check_size(width, len(rows))
    symbols = bytearray("".join(row.ljust(width, "-") for row in rows), "ascii", "replace")
    if not text.isascii() or symbols.translate(None, _KNOWN.encode()):
        for number, row in enumerate(rows, skipped + 1):
            if unknown := _UNKNOWN.search(row):
                raise InputError(f"unknown symbol {unknown.group()!r} at line {number}, column {unknown.start() + 1}")
    return symbols, width


def _tops(cells: np.ndarray) -> np.ndarray:
    tops = cells.copy()
    tops[1:] &= ~cells[:-1]
    return tops


def _piranha_cells(symbols: Grid, tiles: Grid) -> np.ndarray:
    """The left cell of each pair in a row of pipe tops that are marked T. A pipe of one column has no room."""
    pipes = tiles == Tile.PIPE.value
    wide = np.zeros_like(pipes)
    wide[:, 1:] = pipes[:, :-1]
    wide[:, :-1] |= pipes[:, 1:]
    mouths = _tops(pipes) & wide & (symbols == ord("T"))
    columns = np.arange(symbols.shape[1], dtype=np.int16)
    since_gap = columns - np.maximum.accumulate(np.where(mouths, np.int16(-1), columns), axis=1)
    return mouths & (since_gap & 1 == 1)


def _leftmost_lowest(cells: np.ndarray) -> Cell | None:
    column, height = divmod(int(cells[::-1].T.argmax()), len(cells))
    row = len(cells) - 1 - height
    return (column, row) if cells[row, column] else None


def _first_place_to_stand(tiles: Grid) -> Cell:
    for first in range(0, tiles.shape[1], _START_COLUMNS):
        if place := _leftmost_lowest(standing_cells(tiles[:, first : first + _START_COLUMNS])):
            return first + place[0], place[1]
    raise InputError("there is no M, and no place for Mario to stand")


def _goal_in(flat: bytearray, width: int) -> Cell | None:
    if (goals := flat.count(b"+")) > 1:
        raise InputError(f"there are {goals:,} goals (+), and a level can have only one")
    row, column = divmod(flat.find(b"+"), width)
    return (column, row) if goals else None


def parse_level(text: str) -> Contents:
    flat, width = _symbols_in(text)
    symbols, tiles, spawns = (
        np.frombuffer(codes, np.uint8).reshape(-1, width)
        for codes in (flat, flat.translate(_TILE_OF), flat.translate(_SPAWN_OF))
    )
    if b"*" in flat:
        tiles[_tops(symbols == ord("*"))] = Tile.CANNON_MUZZLE.value
    if b"T" in flat:
        spawns[_piranha_cells(symbols, tiles)] = Kind.PIRANHA.value
    goal = _goal_in(flat, width)
    exit = None if goal else width - 1
    if b"F" in flat:
        flags = symbols == ord("F")
        tiles[-1, flags[-1]] = Tile.GROUND.value
        exit = int(flags.any(0).nonzero()[0][-1])
    marked = _leftmost_lowest(symbols == ord("M")) if b"M" in flat else None
    return Contents(tiles, spawns, exit, feet_in(marked or _first_place_to_stand(tiles)), goal)


def format_level(level: Contents) -> bytes:
    """A cell holds one symbol, so a walker replaces the scenery that it stands in, and is lost inside a block."""
    tiles, spawns = level.tiles, level.spawns
    height, width = tiles.shape
    symbols = np.array(list(SYMBOLS.replace("x", "X")), "S1")[tiles]
    is_open = ~FLOOR[tiles] & (tiles != Tile.BURIED)
    for symbol, bits in _ENEMIES.items():
        symbols[(spawns == bits) & is_open] = symbol
    piranhas = spawns == Kind.PIRANHA
    symbols[(piranhas | np.roll(piranhas, 1, 1)) & (tiles == Tile.PIPE)] = "T"
    column, row = np.clip(np.array(level.start) // TILE_PIXELS, 0, (width - 1, height - 1)).astype(int).tolist()
    symbols[row, column] = "M"
    if level.goal == (column, row):
        raise InputError("a level file cannot hold a goal in the cell where Mario starts")
    if level.goal:
        symbols[level.goal[::-1]] = "+"
    if level.exit is not None and (level.goal or level.exit < width - 1):
        exit = min(level.exit, width - 1)
        free = np.flatnonzero(symbols[:-1, exit] == b"-")
        symbols[free[-1] if len(free) else -1, exit] = "F"
    return b"".join(line.tobytes() + b"\n" for line in symbols)
