"""Navigation puzzles in the manner of Dann et al., section 4.1."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from mario_sim.errors import InputError
from mario_sim.levels.level import Level
from mario_sim.levels.limits import check_maze_size
from mario_sim.levels.terrain import FAMILIAR, FAMILIES, HELD_OUT, NOVEL, SIZE, Walls, enclosed
from mario_sim.physics import CLASSIC
from mario_sim.search.reachability import NEVER, arrivals, reachable_cells
from mario_sim.tiles import Cell, Tile, feet_in, standing_cells

FAMILY_GROUPS = {
    "familiar": tuple(FAMILIAR),
    "held-out": tuple(HELD_OUT),
    "novel": tuple(NOVEL),
    "paper": ("ledges", "rooms"),
}

_NEAREST_GOAL, _FARTHEST_GOAL = 9, 11
_MOST_FRAMES = 188  # half the time limit
_PATCH = SIZE - 1  # a family's square, without one of its borders
_DOORS_A_SEAM = 3
_SHARE_CROSSED = 0.6
_SHARE_FALLEN = 0.25  # at most, since most of what is far and within reach is a long fall away


class Maze(NamedTuple):
    id: int
    level: Level
    family: str | None = None
    par: int | None = None
    """The fewest frames in which a search reached the goal, where that is known."""

    @property
    def goal(self) -> Cell:
        assert self.level.goal
        return self.level.goal


def _distances(size: int, row: int, column: int) -> NDArray[np.int64]:
    """Of each cell of a square from one of them, along the axis on which it is farther."""
    return np.maximum.outer(abs(np.arange(size) - row), abs(np.arange(size) - column))


_CENTRAL = _distances(SIZE, SIZE // 2, SIZE // 2) <= 5


def families_named(name: str) -> tuple[str, ...]:
    if name not in FAMILIES and name not in FAMILY_GROUPS:
        raise InputError(f"unknown maze family '{name}' (known: {', '.join([*FAMILY_GROUPS, *FAMILIES])})")
    return FAMILY_GROUPS.get(name, (name,))


def generate_maze(seed: int, family: str = "familiar", size: int = SIZE) -> Maze:
    """A maze whose goal was reached with no wall jump."""
    if seed < 0:
        raise InputError(f"the maze seed {seed} is negative")
    check_maze_size(size)
    return _as_in_the_paper(seed, families_named(family)) if size == SIZE else _to_cross(seed, family, size)


def _as_in_the_paper(seed: int, families: tuple[str, ...]) -> Maze:
    """The goal is 9 to 11 tiles away. Successive seeds take the families in turn."""
    name = families[seed % len(families)]
    random = np.random.default_rng([seed, *name.encode()])
    while True:
        tiles = enclosed(FAMILIES[name](random)) * np.uint8(Tile.STONE)
        standing = standing_cells(tiles)
        starts = np.argwhere(standing & _CENTRAL)
        if not len(starts):
            continue
        row, column = starts[random.integers(len(starts))].tolist()
        level = Level.from_grids(tiles, start=feet_in((column, row)), theme="castle")
        distance = _distances(SIZE, row, column)
        band = standing & (distance >= _NEAREST_GOAL) & (distance <= _FARTHEST_GOAL)
        goals = np.argwhere(band & reachable_cells(level, CLASSIC, _MOST_FRAMES))
        if len(goals):
            row, column = goals[random.integers(len(goals))].tolist()
            return Maze(seed, Level.from_grids(tiles, start=level.start, theme=level.theme, goal=(column, row)), name)


def _to_cross(seed: int, family: str, size: int) -> Maze:
    """A mosaic of the families' terrain, with a goal that is far from the start."""
    random = np.random.default_rng([seed, size, *family.encode()])
    rows = np.arange(size)[:, None]
    while True:
        tiles = enclosed(_mosaic(families_named(family), size, random)) * np.uint8(Tile.STONE)
        standing = standing_cells(tiles)
        starts = np.argwhere(standing & (_distances(size, size // 2, size // 2) > size // 4))
        if not len(starts):
            continue
        row, column = starts[random.integers(len(starts))].tolist()
        level = Level.from_grids(tiles, start=feet_in((column, row)), theme="castle")
        far = _distances(size, row, column) >= _SHARE_CROSSED * size
        plain = arrivals(level, CLASSIC)
        goals = np.argwhere(standing & far & (rows - row <= _SHARE_FALLEN * size) & (plain.standing < NEVER))
        if len(goals):
            row, column = goals[random.integers(len(goals))].tolist()
            par = min(
                found.passing[row, column] for found in (plain, arrivals(level, CLASSIC, NEVER, True, (column, row)))
            )
            level = Level.from_grids(tiles, start=level.start, theme=level.theme, goal=(column, row))
            return Maze(seed, level, family, int(par))


def _mosaic(families: tuple[str, ...], size: int, random: Generator) -> Walls:
    count = -(-size // _PATCH)
    names = random.choice(families, (count, count))
    walls = np.block([[FAMILIES[name](random)[:_PATCH, :_PATCH] for name in row] for row in names])[:size, :size]
    for turned in (walls, walls.T):
        for seam in range(_PATCH, size - 2, _PATCH):
            for row in random.integers(1, size - 2, _DOORS_A_SEAM * count):
                _bore(turned, row, seam)
    return walls


def _bore(walls: Walls, row: int, seam: int) -> None:
    """A passage two tiles wide, from the air on one side of a seam to the air on the other, if both are near."""
    left, right = (np.flatnonzero(~side[: _PATCH // 4]) for side in (walls[row, seam - 1 :: -1], walls[row, seam:]))
    if len(left) and len(right):
        walls[row : row + 2, seam - 1 - left[0] : seam + right[0] + 1] = False
