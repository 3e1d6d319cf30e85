"""The levels on which the whole game's skill trains, each with a destination and the routes to it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from hybrid_agent.platformer.moves import ANY_ROW, LAST_RESORT, moves_in
from hybrid_agent.platformer.routes import NOWHERE, Routes, search
from mario_sim.engine.state import Buffer
from mario_sim.levels.designs import winnable_designs
from mario_sim.levels.generator import THEMES
from mario_sim.levels.level import Level
from mario_sim.physics import Physics
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tasks.task import NO_LIMIT
from mario_sim.tiles import Cell, feet_in, standing_cells
from svp_planner.training.terrain import FIRST_TRAINING_SEED, training_terrain

MOST_CELLS = 3200
MOST_BYTES = 24_000

_COURSE_SHARE, _MAZE_SHARE = 0.3, 0.04
_GOAL_SHARE, _BIG_SHARE = 0.1, 0.08
_COURSE_WIDTH, _MOST_DIFFICULTY = 170, 12
_COST_NOISE = 0.15  # so that the skill meets other routes than the cheapest, as it does after a failure
_SHORTEST_ROUTE = 8


class TrainingWorld(NamedTuple):
    buffer: Buffer
    routes: Routes
    starts: np.ndarray
    """The cells from which the route takes no last resort."""
    goal: int
    """Its cell, or NOWHERE for the exit."""
    big: bool


def training_level(random: Generator) -> Level:
    """One with an exit: a generated course, or a design that can be won."""
    seed = FIRST_TRAINING_SEED + int(random.integers(2**40))
    if random.random() < _COURSE_SHARE / (1 - _MAZE_SHARE):
        theme = THEMES[0 if random.random() < 0.8 else random.integers(len(THEMES))]
        course = Level.generate(seed, int(random.integers(2, _MOST_DIFFICULTY + 1)), theme, _COURSE_WIDTH, True)  # type: ignore[arg-type]
        assert course.exit is not None
        return Level.from_grids(course.tiles[:, : course.exit + 2], course.spawns[:, : course.exit + 2], course.exit)
    return next(winnable_designs(range(seed, 2 * seed)))


def _maze(random: Generator) -> Level:
    return Level.from_grids(training_terrain("varied", 4, random)[0], start=feet_in((0, 0)))


def training_worlds(physics: Physics, random: Generator) -> Iterator[TrainingWorld]:
    while True:
        level = _maze(random) if random.random() < _MAZE_SHARE else training_level(random)
        big = bool(random.random() < _BIG_SHARE)
        goal: Cell | None = None
        if level.exit is None or random.random() < _GOAL_SHARE:
            row, column = random.choice(np.argwhere(standing_cells(level.tiles)[:, : level.exit])).tolist()
            goal = column, row
        moves, ends = moves_in(level.tiles, goal or (level.exit or 0, ANY_ROW), big)
        moves["cost"] *= random.lognormal(0, _COST_NOISE, len(moves)).clip(1)
        routes = search(moves, ends, level.width, level.height)
        starts = np.flatnonzero(
            (routes["cost"] - routes["length"] < 3 * LAST_RESORT) & (routes["length"] > _SHORTEST_ROUTE)
        )
        buffer = Episode(EpisodeSpec.of("platformer", level, goal, physics, limit=NO_LIMIT)).buffer
        if len(starts) and len(routes) <= MOST_CELLS and len(buffer) <= MOST_BYTES:
            yield TrainingWorld(buffer, routes, starts, goal[0] * level.height + goal[1] if goal else NOWHERE, big)
