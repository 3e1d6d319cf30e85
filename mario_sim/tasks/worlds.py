"""A user's choice of what to play, as the command line and the ROS parameters give it."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from pathlib import Path

from pydantic import ConfigDict, Field, model_validator

from mario_sim.errors import InputError
from mario_sim.levels.level import Level, Theme
from mario_sim.levels.mazes import Maze, families_named, generate_maze
from mario_sim.levels.task_file import read_tasks
from mario_sim.physics import CLASSIC, FRAMES_PER_SECOND
from mario_sim.settings import Settings
from mario_sim.tasks.competition import STEP_FRAMES
from mario_sim.tasks.spec import EpisodeSpec, practice_instance

MOST_EPISODES = 10_000_000

_SOURCES = ("maze", "tasks", "level", "seed")
_BELONGS_TO = {"family": "maze", "id": "tasks", "difficulty": "seed", "theme": "seed", "cannons": "seed"}


def parse_seeds(text: str) -> range:
    """`7` or `0-999`."""
    match = re.fullmatch(r"\s*(-?\d{1,19})(?:\s*-\s*(-?\d{1,19}))?\s*", text)
    if not match or int(match[2] or match[1]) < int(match[1]):
        raise InputError(f"'{text}' is not a seed such as 7, or a rising range such as 0-999")
    first, last = int(match[1]), int(match[2] or match[1])
    if last - first >= MOST_EPISODES:
        raise InputError(f"'{text}' is more than the limit of {MOST_EPISODES:,} seeds")
    return range(first, last + 1)


class World(Settings):
    """At most one of `maze`, `tasks`, `level` and `seed`. With none, maze 0 for navigation, and otherwise seed 121."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    maze: str | None = Field(default=None, description="seeds of our own mazes: 7 or 0-999")
    family: str | None = Field(default=None, description="the mazes' terrain: a family, familiar, held-out or paper")
    tasks: Path | None = Field(default=None, description="a file of navigation tasks")
    id: int | None = Field(default=None, description="the one task to take from that file")
    level: Path | None = Field(default=None, description="a level file")
    seed: str | None = Field(default=None, description="seeds of generated courses: 121 or 0-999")
    difficulty: int | None = Field(default=None, ge=0, le=1000, description="of generated courses; 0 by default")
    theme: Theme | None = Field(default=None, description="of generated courses: overground, underground or castle")
    cannons: bool = Field(default=False, description="let generated courses have cannons")
    instance: int = Field(default=0, ge=0, le=9, description="the competition's practice instance")
    physics: Path | None = Field(default=None, description="a YAML file of changes to the task's physics")
    time_limit: float | None = Field(default=None, ge=0.04, le=1e7, description="in seconds of game time")
    episodes: int = Field(default=1, ge=1, le=MOST_EPISODES, description="how many times to play each level")

    @model_validator(mode="after")
    def _names_one_source(self) -> "World":
        sources = sorted(self._sources_named())
        if len(sources) > 1:
            given = [key for key in (*_SOURCES, *_BELONGS_TO) if self._has(key)]
            raise InputError(f"choose one world: {' and '.join(given)} do not go together")
        if sources == ["tasks"] and self.tasks is None:
            raise InputError("an id needs a file of tasks")
        return self

    def _has(self, key: str) -> bool:
        return getattr(self, key) is not None and getattr(self, key) is not False

    def _sources_named(self) -> set[str]:
        return {_BELONGS_TO.get(key, key) for key in (*_SOURCES, *_BELONGS_TO) if self._has(key)}

    def source(self, task: str) -> str:
        return next(iter(self._sources_named()), "maze" if task == "navigation" else "seed")


class Specs:
    """The episodes of a world under a task, each made when it is asked for. Bad input is refused at once."""

    def __init__(self, world: World, task: str) -> None:
        self.world, self.task, self._source = world, task, world.source(task)
        self._instance = practice_instance(world.instance)
        if world.instance and task == "navigation":
            raise InputError("the practice instances belong to the competition's task, and this agent navigates")
        classic = task == "navigation" or self._source in ("maze", "tasks")
        physics = CLASSIC if classic else self._instance.physics
        self._physics = physics.changed_by_file(world.physics) if world.physics else physics
        self._seeds = parse_seeds((world.maze or "0") if self._source == "maze" else (world.seed or "121"))
        self._mazes = self._read_tasks(world.tasks) if world.tasks else []
        self._level = Level.read(world.level) if world.level else None
        families_named(world.family or "familiar")
        if len(self) > MOST_EPISODES:
            raise InputError(f"{len(self):,} episodes are more than the limit of {MOST_EPISODES:,}")
        self.first = self._make(0)
        self._made = lru_cache(maxsize=2)(self._make)

    def __len__(self) -> int:
        return self.levels * self.world.episodes

    def __getitem__(self, index: int) -> EpisodeSpec:
        number = range(len(self))[index] // self.world.episodes
        return self._made(number) if number else self.first

    def __iter__(self) -> Iterator[EpisodeSpec]:
        return map(self.__getitem__, range(len(self)))

    @cached_property
    def levels(self) -> int:
        return len(self._mazes) or len(self._seeds)

    def _read_tasks(self, path: Path) -> list[Maze]:
        mazes = [maze for maze in read_tasks(path) if self.world.id in (None, maze.id)]
        if not mazes:
            raise InputError(f"{path} has no task with the id {self.world.id}")
        return mazes

    def _make(self, number: int) -> EpisodeSpec:
        world = self.world
        if self._level:
            return self._spec(self._level)
        if self._source == "seed":
            seed, theme = self._seeds[number], world.theme or "overground"
            level = Level.generate(seed, world.difficulty or 0, theme, self._instance.width, world.cannons)
            return self._spec(level).named(seed)
        maze = self._mazes[number] if self._mazes else generate_maze(self._seeds[number], world.family or "familiar")
        labels = {key: value for key, value in (("family", maze.family), ("par", maze.par)) if value}
        return self._spec(maze.level, maze.goal).named(maze.id, **labels)

    def _spec(self, level: Level, goal: tuple[int, int] | None = None) -> EpisodeSpec:
        frames = round(self.world.time_limit * FRAMES_PER_SECOND) if self.world.time_limit else None
        if self.task == "navigation":
            return EpisodeSpec.navigation(level, goal, self._physics, frames)
        if self.task == "manual":
            return EpisodeSpec.manual(level, goal, self._physics, frames)
        max_steps = max(frames // STEP_FRAMES, 1) if frames else self._instance.max_steps
        return EpisodeSpec.competition(level, self._instance.changed(physics=self._physics, max_steps=max_steps))
