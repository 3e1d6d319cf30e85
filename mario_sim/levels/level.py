"""A level: its tiles, its exit or goal, its enemies and where Mario starts."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field

from mario_sim.errors import InputError
from mario_sim.kinds import KIND_NAMES, Kind, Spawn
from mario_sim.levels.generator import COURSE_HEIGHT, COURSE_START, generate_course
from mario_sim.levels.limits import MAX_FILE_BYTES, MAX_WIDTH, check_size
from mario_sim.levels.text_file import Contents, format_level, parse_level
from mario_sim.settings import Settings
from mario_sim.storage import replacing
from mario_sim.text import read_text
from mario_sim.tiles import SOLID, SYMBOLS, TILE_PIXELS, Cell, Grid, Tile

Enemy = tuple[int, int, str, bool]
"""A spawn point: column, row, kind, winged."""
Theme = Literal["overground", "underground", "castle"]

_ENEMY_KINDS = KIND_NAMES[Kind.RED_KOOPA : Kind.PIRANHA + 1]
_UNKNOWN_SYMBOL = re.compile(f"[^{re.escape(SYMBOLS)}]")
_TO_CODES = bytes.maketrans(SYMBOLS.encode(), bytes(range(len(SYMBOLS))))
_TO_SYMBOLS = bytes.maketrans(bytes(range(len(SYMBOLS))), SYMBOLS.encode())


class Course(Settings):
    """What decides a generated level."""

    seed: int = Field(default=121, ge=-(2**63), lt=2**63)
    difficulty: int = Field(default=0, ge=0, le=1000)
    theme: Theme = "overground"
    width: int = Field(default=370, ge=24, le=MAX_WIDTH)
    cannons: bool = False


def rows_of(tiles: Grid) -> list[str]:
    return [row.tobytes().translate(_TO_SYMBOLS).decode() for row in tiles]


def _tiles_of(rows: Sequence[str]) -> Grid:
    if isinstance(rows, str):
        raise InputError("rows must be a list of strings, one for each row")
    check_size(max(map(len, rows), default=0), len(rows))
    for number, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(f"row {number} has {len(row)} columns, but row 0 has {len(rows[0])}")
        if unknown := _UNKNOWN_SYMBOL.search(row):
            raise InputError(f"unknown tile {unknown.group()!r} in row {number}, column {unknown.start()}")
    return np.frombuffer("".join(rows).encode().translate(_TO_CODES), np.uint8).reshape(len(rows), -1)


def _spawns_of(enemies: Iterable[Sequence], height: int, width: int) -> Grid:
    spawns = np.zeros((height, width), np.uint8)
    for column, row, kind, winged in enemies:
        if kind not in _ENEMY_KINDS:
            raise InputError(f"unknown enemy {kind!r} (known: {', '.join(_ENEMY_KINDS)})")
        if not (0 <= column < width and 0 <= row < height):
            raise InputError(f"the {kind} at column {column}, row {row} is outside the level")
        if winged and kind == "piranha":
            raise InputError(f"the piranha at column {column}, row {row} cannot have wings")
        spawns[row, column] = KIND_NAMES.index(kind) + Spawn.WINGED * bool(winged)
    return spawns


class Level:
    """A level never changes; a `Game` plays on its own copy.

    `exit` is the column past which Mario wins, if there is one. `goal` is the cell that he must reach, if there is
    one. `start` is the position of his feet in pixels. `theme` only chooses how the level is drawn.
    """

    def __init__(
        self,
        rows: Sequence[str],
        exit: int | None = None,
        enemies: Iterable[Sequence] = (),
        start: tuple[float, float] | None = None,
        theme: Theme = "overground",
        goal: Sequence[int] | None = None,
    ) -> None:
        tiles = _tiles_of(rows)
        self._hold(tiles, _spawns_of(enemies, *tiles.shape), exit, start, theme, goal)

    @classmethod
    def from_grids(
        cls,
        tiles: Grid,
        spawns: Grid | None = None,
        exit: int | None = None,
        start: tuple[float, float] | None = None,
        theme: Theme = "overground",
        goal: Sequence[int] | None = None,
    ) -> "Level":
        """From `Tile` codes and `Spawn` bits, by [row, column]."""
        level = object.__new__(cls)
        level._hold(tiles, np.zeros_like(tiles) if spawns is None else spawns, exit, start, theme, goal)
        return level

    @classmethod
    def generate(
        cls, seed: int = 121, difficulty: int = 0, theme: Theme = "overground", width: int = 370, cannons: bool = False
    ) -> "Level":
        """The level that the original game generates."""
        course = Course(seed=seed, difficulty=difficulty, theme=theme, width=width, cannons=cannons)
        tiles, spawns = (np.empty((COURSE_HEIGHT, course.width), np.uint8, order="F") for _ in range(2))
        exit = generate_course(tiles, spawns, course.seed, course.difficulty, theme == "overground", course.cannons)
        return cls.from_grids(tiles, spawns, exit, theme=theme)

    @classmethod
    def parse(cls, text: str) -> "Level":
        """From what a level file holds."""
        if not isinstance(text, str):
            raise InputError(f"a level's text is one string with a line for each row, not a {type(text).__name__}")
        if len(text) > MAX_FILE_BYTES:
            raise InputError(f"the text is longer than the limit of {MAX_FILE_BYTES:,} characters")
        return cls.from_grids(**parse_level(text)._asdict())

    @classmethod
    def read(cls, path: str | Path) -> "Level":
        """From a text file in the format of the Mario AI Framework."""
        text = read_text(Path(path), MAX_FILE_BYTES)
        try:
            return cls.parse(text)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

    def write(self, path: str | Path) -> None:
        """As a text file that `read` takes."""
        with replacing(Path(path)) as file:
            file.write(format_level(Contents(self.tiles, self.spawns, self.exit, self.start, self.goal)))

    def _hold(
        self,
        tiles: Grid,
        spawns: Grid,
        exit: int | None,
        start: tuple[float, float] | None,
        theme: Theme,
        goal: Sequence[int] | None,
    ) -> None:
        self.height, self.width = tiles.shape
        self.tiles, self.spawns = np.array(tiles, np.uint8, order="F"), np.array(spawns, np.uint8, order="F")
        self.tiles.flags.writeable = self.spawns.flags.writeable = False
        if exit is not None and not 0 <= exit <= self.width:
            raise InputError(f"the exit, column {exit}, is outside the level's {self.width} columns")
        self.exit = exit
        self.start = COURSE_START if start is None else self.checked_position(start)
        self.theme = theme
        self.goal = None if goal is None else self.open_cell(goal, "goal")

    def checked_position(self, position: Sequence[float]) -> tuple[float, float]:
        """A position in pixels, which may be a little outside the level, as Mario can be."""
        x, y = position
        if not (-64 <= x <= TILE_PIXELS * self.width + 64 and -1024 <= y <= TILE_PIXELS * self.height + 64):
            raise InputError(f"the start ({x}, {y}) is outside the level")
        return float(x), float(y)

    def open_cell(self, cell: Sequence[int], purpose: str) -> Cell:
        """The cell, unless Mario could never be in it."""
        column, row = map(int, cell)
        if not (0 <= column < self.width and 0 <= row < self.height):
            raise InputError(f"the {purpose} (column {column}, row {row}) is outside the level")
        if SOLID[self.tiles[row, column]] or self.tiles[row, column] == Tile.BURIED:
            raise InputError(f"the {purpose} (column {column}, row {row}) is inside a wall")
        return column, row

    @property
    def rows(self) -> list[str]:
        return rows_of(self.tiles)

    @property
    def enemies(self) -> list[Enemy]:
        """By column, then row."""
        columns, rows = np.nonzero(self.spawns.T)
        points = zip(columns.tolist(), rows.tolist(), self.spawns[rows, columns].tolist(), strict=True)
        return [(column, row, KIND_NAMES[bits & Spawn.KIND], bool(bits & Spawn.WINGED)) for column, row, bits in points]

    def _identity(self) -> tuple:
        return self.width, self.exit, self.goal, self.start, self.tiles.tobytes(), self.spawns.tobytes()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Level) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __reduce__(self) -> tuple:
        # Through from_grids, so that the grids are read-only again: the compiled code is typed for that.
        return self.from_grids, (self.tiles, self.spawns, self.exit, None, self.theme, self.goal), {"start": self.start}

    def __repr__(self) -> str:
        goal = f", goal={self.goal}" if self.goal else ""
        return f"Level({self.width} x {self.height}, exit={self.exit}{goal}, {np.count_nonzero(self.spawns)} enemies)"
