"""The arguments of `gymnasium.make`, turned into what an environment runs on."""

from collections.abc import Sequence
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

from mario_sim.envs import observations
from mario_sim.envs.sources import Courses, Indices, Listed, Mazes, Source
from mario_sim.errors import InputError
from mario_sim.levels.level import Course, Level, Theme
from mario_sim.levels.task_file import read_tasks
from mario_sim.physics import CLASSIC, Physics
from mario_sim.tasks.competition import STEP_FRAMES
from mario_sim.tasks.navigation import ACTION_FRAMES
from mario_sim.tasks.spec import EpisodeSpec, Rewards, practice_instance

Seeds = int | range | Sequence[int] | None
Levels = Level | str | PathLike | Sequence[Level | str | PathLike] | None


class Setup(NamedTuple):
    source: Source
    space: spaces.Space
    kernel: str
    """The name of a function in `mario_sim.envs.kernels`."""
    step_frames: int


def _seeds(level_seed: Seeds, otherwise: range) -> range | Indices:
    if level_seed is None:
        return otherwise
    if isinstance(level_seed, range) and level_seed:
        return level_seed
    seeds = np.atleast_1d(level_seed)
    if not seeds.size or seeds.ndim != 1 or not np.can_cast(seeds.dtype, np.int64):
        raise InputError(f"level_seed = {level_seed!r:.60} is not a whole number, or a range or a list that has some")
    return seeds.astype(np.int64)


def _levels(levels: Levels) -> list[Level]:
    several = [levels] if isinstance(levels, Level | str | PathLike) else list(levels or ())
    if not several:
        raise InputError("levels is empty")
    return [level if isinstance(level, Level) else Level.read(Path(level)) for level in several]


def _at_most_one(**sources: Any) -> None:
    if len(given := [name for name, source in sources.items() if source is not None]) > 1:
        raise InputError(f"{' and '.join(given)} do not go together")


def course_setup(
    level_seed: Seeds = None,
    difficulty: int = 0,
    theme: Theme = "overground",
    cannons: bool = False,
    width: int | None = None,
    levels: Levels = None,
    instance: int = 0,
    max_steps: int | None = None,
    physics: Physics | dict | None = None,
    rewards: Rewards | dict | None = None,
    flat: bool = False,
) -> Setup:
    _at_most_one(level_seed=level_seed, levels=levels)
    changes = {"width": width, "max_steps": max_steps, "physics": physics, "rewards": rewards}
    rules = practice_instance(instance).changed(**{key: value for key, value in changes.items() if value is not None})
    course = Course(difficulty=difficulty, theme=theme, width=rules.width, cannons=cannons)
    source: Source
    if levels is not None:
        source = Listed([EpisodeSpec.competition(level, rules).named(n) for n, level in enumerate(_levels(levels))])
    else:
        source = Courses(_seeds(level_seed, range(2**31)), course, rules)
        if isinstance(level_seed, Integral):
            source = Listed([EpisodeSpec.competition(source.level(0), rules).named(int(level_seed))])
    if flat:
        return Setup(source, observations.flat_course_space(), "flat_course", STEP_FRAMES)
    return Setup(source, observations.course_space(source.size[0]), "course", STEP_FRAMES)


def maze_setup(
    level_seed: Seeds = None,
    family: str = "familiar",
    tasks: str | PathLike | None = None,
    levels: Levels = None,
    max_steps: int | None = None,
    physics: Physics | dict = CLASSIC,
    flat: bool = False,
) -> Setup:
    _at_most_one(level_seed=level_seed, tasks=tasks, levels=levels)
    if max_steps is not None and not 1 <= max_steps <= 10**8:
        raise InputError(f"max_steps = {max_steps} is not from 1 to 100,000,000")
    physics = physics if isinstance(physics, Physics) else CLASSIC.changed(**physics)
    limit = max_steps and max_steps * ACTION_FRAMES
    source: Source
    if tasks is not None:
        mazes = read_tasks(Path(tasks))
        source = Listed([EpisodeSpec.navigation(m.level, m.goal, physics, limit).named(m.id) for m in mazes])
    elif levels is not None:
        specs = (EpisodeSpec.navigation(level, None, physics, limit) for level in _levels(levels))
        source = Listed([spec.named(number) for number, spec in enumerate(specs)])
    else:
        source = Mazes(_seeds(level_seed, range(2000)), family, physics, limit)
    if flat:
        return Setup(source, observations.flat_maze_space(), "flat_maze", ACTION_FRAMES)
    return Setup(source, observations.maze_space(*source.size), "maze", ACTION_FRAMES)
