"""Numbered collections of levels, each level made or read when it is asked for."""

import copy
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mario_sim.errors import InputError
from mario_sim.levels.level import Course, Level
from mario_sim.levels.limits import check_maze_size
from mario_sim.levels.mazes import Maze, families_named, generate_maze
from mario_sim.levels.task_file import read_tasks
from mario_sim.levels.terrain import SIZE
from mario_sim.tasks.options import SHIPPED_LEVELS

Indices = NDArray[np.int64]
Seeds = range | Indices


class NamedLevel(NamedTuple):
    level: Level
    labels: dict[str, Any]
    """What a result says of it."""


class Source:
    ids: Seeds
    """The seed or the id of each level."""
    noun = "level"
    """With its id, the name of a level that has no file."""

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, number: int) -> NamedLevel:
        raise NotImplementedError

    def ids_of(self, numbers: Indices) -> Indices:
        return self.ids.start + self.ids.step * numbers if isinstance(self.ids, range) else self.ids[numbers]

    def with_ids(self, seeds: Seeds) -> "Source":
        """Of a generator: the same, on other seeds."""
        other = copy.copy(self)
        other.ids = seeds
        return other


class Courses(Source):
    noun = "seed"

    def __init__(self, seeds: Seeds, **settings: Any) -> None:
        self.ids, self.course = seeds, Course(**settings)

    def __getitem__(self, number: int) -> NamedLevel:
        return NamedLevel(Level.generate(int(self.ids[number]), **self.course.model_dump(exclude={"seed"})), {})


class Mazes(Source):
    noun = "maze"

    def __init__(self, seeds: Seeds, family: str = "familiar", size: int = SIZE) -> None:
        families_named(family)
        check_maze_size(size)
        self.ids, self.family, self.size = seeds, family, size

    def __getitem__(self, number: int) -> NamedLevel:
        return _named(generate_maze(int(self.ids[number]), self.family, self.size))


class TaskFile(Source):
    noun = "task"

    def __init__(self, path: Path, id: int | None = None) -> None:
        self._mazes = read_tasks(path, id)
        self.ids = np.array([maze.id for maze in self._mazes], np.int64)

    def __getitem__(self, number: int) -> NamedLevel:
        return _named(self._mazes[number])


class Listed(Source):
    """Levels, or the files that hold them."""

    def __init__(self, levels: Sequence[Level | Path]) -> None:
        if not levels:
            raise InputError("levels is empty")
        self.ids, self.levels = range(len(levels)), levels

    def __getitem__(self, number: int) -> NamedLevel:
        level = self.levels[number]
        if isinstance(level, Level):
            return NamedLevel(level, {})
        return NamedLevel(Level.read(level), {"level": level.stem if level.parent == SHIPPED_LEVELS else str(level)})


def _named(maze: Maze) -> NamedLevel:
    return NamedLevel(maze.level, {key: value for key, value in (("family", maze.family), ("par", maze.par)) if value})
