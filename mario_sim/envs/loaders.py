"""Beginning episodes in the buffers of many worlds."""

import warnings
from typing import Protocol

import numpy as np

from mario_sim.engine.loading import begin, lay_out
from mario_sim.engine.state import SPRITE_BYTES, Buffer, record_at, spawns_of, tiles_of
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
    """A numbered collection of episodes."""

    size: tuple[int, int]
    """The greatest width and height."""
    room: int
    """The bytes that a world needs."""

    def __len__(self) -> int: ...

    def ids_of(self, numbers: Indices) -> Indices: ...

    def spec(self, number: int) -> EpisodeSpec: ...

    def load(self, buffers: Buffer, worlds: Indices, numbers: Indices) -> None:
        """Begin an episode in each of these rows of `buffers`."""
        ...

    def contents(self) -> list[bytes]:
        """What tells it from a loader of other levels or rules."""
        ...


def loader_for(specs: Specs) -> Loader:
    if len(specs) == 1 or not isinstance(specs.levels, Courses | Mazes):
        return Given(specs)
    level = specs.levels[0].level
    played, goal = specs.task.arrange(level, level.goal)
    return GeneratedInPlace(specs) if played is level and goal is None else GeneratedOnce(specs)


class Given:
    def __init__(self, specs: Specs) -> None:
        self._specs = [spec for _, spec in specs.playable(lambda cause: warnings.warn(cause, stacklevel=2))]
        if not self._specs:
            raise InputError("none of the levels can be played")
        self._ids = np.array([spec.id for spec in self._specs], np.int64)
        self._starts = [Episode(spec).buffer for spec in self._specs]
        self.size = max(spec.level.width for spec in self._specs), max(spec.level.height for spec in self._specs)
        self.room = max(map(len, self._starts))

    def __len__(self) -> int:
        return len(self._specs)

    def ids_of(self, numbers: Indices) -> Indices:
        return self._ids[numbers]

    def spec(self, number: int) -> EpisodeSpec:
        return self._specs[number]

    def load(self, buffers: Buffer, worlds: Indices, numbers: Indices) -> None:
        for world, number in zip(worlds.tolist(), numbers.tolist(), strict=True):
            buffers[world, : len(self._starts[number])] = self._starts[number]

    def contents(self) -> list[bytes]:
        return [self._ids.tobytes(), *(start.tobytes() for start in self._starts)]


class _Generated:
    """All its levels have one size."""

    def __init__(self, specs: Specs) -> None:
        self._specs, first = specs, Episode(specs[0])
        self._first = first.buffer
        self.size = first.spec.level.width, first.spec.level.height
        self.room = len(self._first)
        if isinstance(specs.levels, Courses):
            self.room = EPISODE.itemsize + 2 * first.spec.level.tiles.size + _SPRITES_ON_A_COURSE * SPRITE_BYTES

    def __len__(self) -> int:
        return len(self._specs)

    def ids_of(self, numbers: Indices) -> Indices:
        return self._specs.levels.ids_of(numbers)

    def spec(self, number: int) -> EpisodeSpec:
        return self._specs[number]

    def contents(self) -> list[bytes]:
        facts = (
            value.tobytes() if isinstance(value, np.ndarray) else value for value in vars(self._specs.levels).values()
        )
        return [self._first.tobytes(), repr(list(facts)).encode()]


class GeneratedOnce(_Generated):
    """Each is made when it is first drawn, which for a maze takes a search, and is then kept."""

    def __init__(self, specs: Specs) -> None:
        super().__init__(specs)
        self._kept: dict[int, tuple[EpisodeSpec, Buffer]] = {}

    def spec(self, number: int) -> EpisodeSpec:
        return self._made(number)[0]

    def load(self, buffers: Buffer, worlds: Indices, numbers: Indices) -> None:
        for world, number in zip(worlds.tolist(), numbers.tolist(), strict=True):
            start = self._made(number)[1]
            buffers[world, : len(start)] = start

    def _made(self, number: int) -> tuple[EpisodeSpec, Buffer]:
        if not (made := self._kept.get(number)):
            made = self._specs[number], Episode(self._specs[number]).buffer
            if len(self._kept) < _MOST_KEPT:
                self._kept[number] = made
        return made


class GeneratedInPlace(_Generated):
    """Courses that their task plays as they are, generated straight into the buffers."""

    def __init__(self, specs: Specs) -> None:
        super().__init__(specs)
        assert isinstance(specs.levels, Courses)
        course = specs.levels.course
        self._header = self._first[: EPISODE.itemsize]
        self._course = course.width, course.difficulty, course.theme == "overground", course.cannons

    def load(self, buffers: Buffer, worlds: Indices, numbers: Indices) -> None:
        _load_courses(buffers, worlds, self.ids_of(numbers), self._header, *self._course)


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
        for byte in range(len(header)):
            buffers[row, byte] = header[byte]
        episode = record_at(buffers, row * room, EPISODE)
        world = episode.world
        lay_out(world, room - WORLD_OFFSET, width, COURSE_HEIGHT)
        exit = generate_course(tiles_of(world), spawns_of(world), seeds[index], difficulty, overground, cannons)
        begin(world, float(exit), COURSE_START[0], COURSE_START[1], 0)
        begin_episode(episode)
