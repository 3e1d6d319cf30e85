"""Level files as the Mario AI Framework and the Video Game Level Corpus write them: a row of symbols a line."""

import re
from typing import NamedTuple

import numpy as np

from mario_sim.errors import InputError
from mario_sim.kinds import Kind, Spawn
from mario_sim.levels.limits import check_size
from mario_sim.tiles import FLOOR, SYMBOLS, TILE_PIXELS, Grid, Tile, feet_in, standing_cells

# Symbols that mean what they do in Level.rows need no entry. The game has no extra lives, so those give a coin.
_SYNONYMS = {"x": "-", "L": "C", "!": "Q", "@": "?", "1": "2", "*": "b", **dict.fromkeys("<>[]T", "t")}
_WALKERS = {"g": Kind.GOOMBA, "k": Kind.GREEN_KOOPA, "r": Kind.RED_KOOPA, "y": Kind.SPIKY}
_ENEMIES = {
    "E": Kind.GOOMBA,
    **_WALKERS,
    **{symbol.upper(): kind | Spawn.WINGED for symbol, kind in _WALKERS.items()},
}
_UNKNOWN = re.compile(f"[^{re.escape(''.join([*SYMBOLS, *_SYNONYMS, *_ENEMIES, 'M', 'F']))}]")


def _by_symbol(codes: dict[str, int]) -> Grid:
    table = np.zeros(128, np.uint8)
    table[[ord(symbol) for symbol in codes]] = list(codes.values())
    return table


_TILE_OF = _by_symbol({symbol: SYMBOLS.index(_SYNONYMS.get(symbol, symbol)) for symbol in [*SYMBOLS, *_SYNONYMS]})
_SPAWN_OF = _by_symbol(_ENEMIES)


class Contents(NamedTuple):
    tiles: Grid
    spawns: Grid
    exit: int | None
    start: tuple[float, float]


def _symbols_in(text: str) -> Grid:
    """Blank lines around the level are dropped, and short rows are filled out with air."""
    first_line = text[: len(text) - len(text.lstrip())].count("\n")
    rows = [line.rstrip() for line in text.rstrip().split("\n")[first_line:]]
    width = max(map(len, rows), default=0)
    check_size(width, len(rows))
    for number, row in enumerate(rows, first_line + 1):
        if unknown := _UNKNOWN.search(row):
            raise InputError(f"unknown symbol {unknown.group()!r} at line {number}, column {unknown.start() + 1}")
    return np.frombuffer("".join(row.ljust(width, "-") for row in rows).encode(), np.uint8).reshape(-1, width)


def _tops(cells: np.ndarray) -> np.ndarray:
    return cells & ~np.pad(cells, ((1, 0), (0, 0)))[:-1]


def _piranha_cells(symbols: Grid, tiles: Grid) -> np.ndarray:
    """The left cell of each pair in a row of pipe tops that are marked T."""
    mouths = _tops(tiles == Tile.PIPE) & (symbols == ord("T"))
    columns = np.arange(symbols.shape[1])
    since_gap = columns - np.maximum.accumulate(np.where(mouths, -1, columns), axis=1)
    return mouths & (since_gap % 2 == 1)


def _start_in(symbols: Grid, tiles: Grid) -> tuple[float, float]:
    """The leftmost M or, with none, the lowest place to stand in the first column that has one."""
    marked = symbols == ord("M")
    rows, columns = np.nonzero(marked if marked.any() else standing_cells(tiles))
    if not len(rows):
        raise InputError("there is no M, and no place for Mario to stand")
    return feet_in((int(columns.min()), int(rows[columns == columns.min()].max())))


def parse_level(text: str) -> Contents:
    symbols = _symbols_in(text)
    tiles, spawns = _TILE_OF[symbols], _SPAWN_OF[symbols]
    tiles[_tops(symbols == ord("*"))] = Tile.CANNON_MUZZLE
    spawns[_piranha_cells(symbols, tiles)] = Kind.PIRANHA
    flags = symbols == ord("F")
    tiles[-1, flags[-1]] = Tile.GROUND
    exit = np.flatnonzero(flags.any(0))[-1] if flags.any() else symbols.shape[1] - 1
    return Contents(tiles, spawns, int(exit), _start_in(symbols, tiles))


def format_level(level: Contents) -> str:
    """A cell holds one symbol, so a walker replaces the scenery that it stands in, and is lost inside a block."""
    tiles, spawns = level.tiles, level.spawns
    symbols = np.array(list(SYMBOLS.replace("x", "X")))[tiles]
    for symbol, bits in _ENEMIES.items():
        symbols[(spawns == bits) & ~FLOOR[tiles] & (tiles != Tile.BURIED)] = symbol
    piranhas = spawns == Kind.PIRANHA
    symbols[(piranhas | np.roll(piranhas, 1, 1)) & (tiles == Tile.PIPE)] = "T"
    column, row = np.clip(np.array(level.start) // TILE_PIXELS, 0, np.array(tiles.shape[::-1]) - 1).astype(int)
    symbols[row, column] = "M"
    if level.exit is not None and level.exit < tiles.shape[1] - 1:
        free = np.flatnonzero(symbols[:-1, level.exit] == "-")
        symbols[free[-1] if len(free) else -1, level.exit] = "F"
    return "".join("".join(row) + "\n" for row in symbols.tolist())
