"""Navigation puzzles in the manner of Dann et al., section 4.1."""

from typing import NamedTuple

import numpy as np

from mario_sim.errors import InputError
from mario_sim.levels.level import Level
from mario_sim.levels.terrain import FAMILIAR, FAMILIES, HELD_OUT, SIZE, enclosed
from mario_sim.physics import CLASSIC
from mario_sim.search.reachability import reachable_cells
from mario_sim.tiles import Cell, Tile, feet_in, standing_cells

FAMILY_GROUPS = {"familiar": tuple(FAMILIAR), "held-out": tuple(HELD_OUT), "paper": ("ledges", "rooms")}

_NEAREST_GOAL, _FARTHEST_GOAL = 9, 11
_MOST_FRAMES = 188  # half the time limit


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


def families_named(name: str) -> tuple[str, ...]:
    if name not in FAMILIES and name not in FAMILY_GROUPS:
        raise InputError(f"unknown maze family '{name}' (known: {', '.join([*FAMILY_GROUPS, *FAMILIES])})")
    return FAMILY_GROUPS.get(name, (name,))


def generate_maze(seed: int, family: str = "familiar") -> Maze:
    """A maze whose goal is 9 to 11 tiles away, and was reached with no wall jump.

    Successive seeds take the families of a group in turn.
    """
    if seed < 0:
        raise InputError(f"the maze seed {seed} is negative")
    families = families_named(family)
    name = families[seed % len(families)]
    random = np.random.default_rng([seed, *name.encode()])
    rows, columns = np.mgrid[:SIZE, :SIZE]
    central = np.maximum(abs(rows - SIZE // 2), abs(columns - SIZE // 2)) <= 5
    while True:
        tiles = enclosed(FAMILIES[name](random)) * np.uint8(Tile.STONE)
        standing = standing_cells(tiles)
        starts = np.argwhere(standing & central)
        if not len(starts):
            continue
        row, column = starts[random.integers(len(starts))].tolist()
        level = Level.from_grids(tiles, start=feet_in((column, row)), theme="castle")
        distance = np.maximum(abs(rows - row), abs(columns - column))
        band = standing & (distance >= _NEAREST_GOAL) & (distance <= _FARTHEST_GOAL)
        goals = np.argwhere(band & reachable_cells(level, CLASSIC, _MOST_FRAMES))
        if len(goals):
            row, column = goals[random.integers(len(goals))].tolist()
            return Maze(seed, Level.from_grids(tiles, start=level.start, theme=level.theme, goal=(column, row)), name)
