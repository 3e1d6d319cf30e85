"""Beginning episodes in the buffers of many worlds."""

import copy
import warnings
from collections.abc import Iterable
from typing import Protocol

import numpy as np

from mario_sim.engine.loading import begin, lay_out
from mario_sim.engine.state import SPRITE_BYTES, Buffer, copy_bytes, record_at, spawns_of, tiles_of
from mario_sim.envs.batch import Label
from mario_sim.errors import InputError
from mario_sim.jit import compiled_with
from mario_sim.levels.generator import COURSE_HEIGHT, COURSE_START, generate_course
from mario_sim.levels.sources import Courses, Indices, Mazes
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tasks.state import EPISODE, WORLD_OFFSET, begin_episode
from mario_sim.tasks.worlds import Specs

_SPRITES_ON_A_COURSE = 512  # eight times the most that have been seen at once; past it the engine raises an error
_MOST_KEPT = 20_000


class Loader(Protocol):
    """A numbered collection of episodes. A `level` is a generator's seed, or else the number itself."""

    first: EpisodeSpec
    size: tuple[int, int]
    """The greatest width and height."""
    room: int
    """The bytes that a world needs."""

    def __len__(self) -> int: ...

    def levels_at(self, numbers: Indices) -> Indices: ...

    def find(self, id: int) -> int:
        """The first level that has this id. A generator takes any seed, in the collection or not."""
        ...

    def label(self, level: int) -> Label: ...

    def spec(self, level: int) -> EpisodeSpec: ...

    def load(self, buffers: Buffer, worlds: Indices, levels: Indices) -> None:
        """Begin an episode in each of these rows of `buffers`."""
        ...

    def contents(self) -> list[bytes]:
        """What tells it from a loader of other levels or rules."""
        ...


def loader_for(specs: Specs) -> Loader:
    if not isinstance(specs.levels, Courses):
        return GeneratedOnce(specs) if isinstance(specs.levels, Mazes) else Given(specs)
    level = specs.levels[0].level
    played, goal = specs.task.arrange(level, level.goal)
    return GeneratedInPlace(specs) if played is level and goal is None else GeneratedOnce(specs)


def _copy_starts(buffers: Buffer, worlds: Indices, starts: Iterable[Buffer]) -> None:
    for world, start in zip(worlds.tolist(), starts, strict=True):
        buffers[world, : len(start)] = start


class Given:
    def __init__(self, specs: Specs) -> None:
        self._specs = [spec for _, spec in specs.playable(lambda cause: warnings.warn(cause, stacklevel=2))]
        if not self._specs:
            raise InputError("none of the levels can be played")
        self.first, self._noun = self._specs[0], specs.levels.noun
        self._ids = np.array([spec.id for spec in self._specs], np.int64)
        self._starts = [Episode(spec).buffer for spec in self._specs]
        self.size = max(spec.level.width for spec in self._specs), max(spec.level.height for spec in self._specs)
        self.room = max(map(len, self._starts))

    def __len__(self) -> int:
        return len(self._specs)

    def levels_at(self, numbers: Indices) -> Indices:
        return numbers

    def find(self, id: int) -> int:
        if not len(found := np.flatnonzero(self._ids == id)):
            span = f"{self._ids.min()} to {self._ids.max()}"
            raise InputError(f"level_seed = {id} is not among this environment's levels, which run from {span}")
        return int(found[0])

    def label(self, level: int) -> Label:
        spec = self._specs[level]
        return spec.id, spec.labels.get("level") or f"{self._noun} {spec.id}"

    def spec(self, level: int) -> EpisodeSpec:
        return self._specs[level]

    def load(self, buffers: Buffer, worlds: Indices, levels: Indices) -> None:
        _copy_starts(buffers, worlds, (self._starts[level] for level in levels.tolist()))

    def contents(self) -> list[bytes]:
        return [self._ids.tobytes(), *(start.tobytes() for start in self._starts)]


class _Generated:
    """All its levels have one size."""

    def __init__(self, specs: Specs) -> None:
        self._specs, self._levels = specs, specs.levels
        self.first = self._generate(int(specs.levels.ids[0]))
        self._first = Episode(self.first).buffer
        self.size = self.first.level.width, self.first.level.height
        self.room = len(self._first)
        if isinstance(specs.levels, Courses):
            self.room = EPISODE.itemsize + 2 * self.first.level.tiles.size + _SPRITES_ON_A_COURSE * SPRITE_BYTES

    def __len__(self) -> int:
        return len(self._levels)

    def levels_at(self, numbers: Indices) -> Indices:
        return self._levels.ids_of(numbers)

    def find(self, id: int) -> int:
        return id

    def label(self, level: int) -> Label:
        return level, f"{self._levels.noun} {level}"

    def contents(self) -> list[bytes]:
        facts = (value.tobytes() if isinstance(value, np.ndarray) else value for value in vars(self._levels).values())
        return [self._first.tobytes(), repr(list(facts)).encode()]

    def _generate(self, seed: int) -> EpisodeSpec:
        alone = copy.copy(self._specs)
        alone.levels = self._levels.with_ids(range(seed, seed + 1))
        return alone[0]


class GeneratedOnce(_Generated):
    """Each is made when it is first drawn, which for a maze takes a search, and is then kept."""

    def __init__(self, specs: Specs) -> None:
        super().__init__(specs)
        self.room = max(self.room, len(self._first))
        self._kept = {self.first.id: (self.first, self._first)}

    def find(self, id: int) -> int:
        return self.spec(id).id  # a bad seed is refused before any world has changed

    def spec(self, level: int) -> EpisodeSpec:
        return self._made(level)[0]

    def load(self, buffers: Buffer, worlds: Indices, levels: Indices) -> None:
        _copy_starts(buffers, worlds, (self._made(level)[1] for level in levels.tolist()))

    def _made(self, level: int) -> tuple[EpisodeSpec, Buffer]:
        if not (made := self._kept.get(level)):
            made = (spec := self._generate(level)), Episode(spec).buffer
            if len(self._kept) < _MOST_KEPT:
                self._kept[level] = made
        return made


class GeneratedInPlace(_Generated):
    """Courses that their task plays as they are, generated straight into the buffers."""

    def __init__(self, specs: Specs) -> None:
        super().__init__(specs)
        assert isinstance(specs.levels, Courses)
        course = specs.levels.course
        self._header = self._first[: EPISODE.itemsize]
        self._course = course.width, course.difficulty, course.theme == "overground", course.cannons

    def spec(self, level: int) -> EpisodeSpec:
        return self._generate(level)

    def load(self, buffers: Buffer, worlds: Indices, levels: Indices) -> None:
        _load_courses(buffers, worlds, levels, self._header, *self._course)


@compiled_with(nogil=True)
def _load_courses(
    buffers: Buffer,
    worlds: Indices,
    seeds: Indices,
    header: Buffer,
    width: int,
    difficulty: int,
    overground: bool,
    cannons: bool,
) -> None:
    """`header` is the start of any episode's buffer that has the right settings."""
    room = buffers.shape[1]
    for index, row in enumerate(worlds):
        copy_bytes(header, 0, buffers, row * room, len(header))
        episode = record_at(buffers, row * room, EPISODE)
        world = episode.world
        lay_out(world, room - WORLD_OFFSET, width, COURSE_HEIGHT)
        exit = generate_course(tiles_of(world), spawns_of(world), seeds[index], difficulty, overground, cannons)
        begin(world, float(exit), COURSE_START[0], COURSE_START[1], 0)
        begin_episode(episode)
