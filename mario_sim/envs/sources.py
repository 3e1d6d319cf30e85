"""Where an environment's levels come from, and how one is put into a world's buffer."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from mario_sim.engine.loading import begin, lay_out
from mario_sim.engine.state import SPRITE_BYTES, Buffer, record_at, spawns_of, tiles_of
from mario_sim.jit import compiled_with
from mario_sim.levels.generator import COURSE_HEIGHT, COURSE_START, generate_course
from mario_sim.levels.level import Course, Level
from mario_sim.levels.mazes import generate_maze
from mario_sim.levels.terrain import SIZE
from mario_sim.physics import Physics
from mario_sim.tasks import competition
from mario_sim.tasks.episode import Episode, new_buffer
from mario_sim.tasks.spec import EpisodeSpec, Instance
from mario_sim.tasks.state import EPISODE, WORLD_OFFSET

Indices = NDArray[np.int64]

_SPRITES_ON_A_COURSE = 512  # eight times the most that have been seen at once; past it the engine raises an error
_KEPT_MAZES = 20_000


class Source(Protocol):
    """A numbered collection of levels."""

    size: tuple[int, int]
    """The greatest width and height."""
    room: int
    """The bytes that a world needs."""

    def __len__(self) -> int: ...

    def ids(self, numbers: Indices) -> Indices:
        """The seed or the id of each."""
        ...

    def level(self, number: int) -> Level: ...

    def load(self, buffers: Buffer, worlds: Indices, numbers: Indices) -> None:
        """Begin an episode in each of these rows of `buffers`."""
        ...


def _pick(seeds: range | Indices, numbers: Indices) -> Indices:
    return seeds.start + seeds.step * numbers if isinstance(seeds, range) else seeds[numbers]


class Listed:
    """Episodes that are given."""

    def __init__(self, specs: Sequence[EpisodeSpec]) -> None:
        self._specs, self._ids = specs, np.array([spec.id for spec in specs], np.int64)
        self._starts = [Episode(spec).buffer for spec in specs]
        self.size = max(spec.level.width for spec in specs), max(spec.level.height for spec in specs)
        self.room = max(map(len, self._starts))

    def __len__(self) -> int:
        return len(self._specs)

    def ids(self, numbers: Indices) -> Indices:
        return self._ids[numbers]

    def level(self, number: int) -> Level:
        return self._specs[number].level

    def load(self, buffers: Buffer, worlds: Indices, numbers: Indices) -> None:
        for world, number in zip(worlds.tolist(), numbers.tolist(), strict=True):
            buffers[world, : len(self._starts[number])] = self._starts[number]


class _Seeded:
    def __init__(self, seeds: range | Indices) -> None:
        self._seeds = seeds

    def __len__(self) -> int:
        return len(self._seeds)

    def ids(self, numbers: Indices) -> Indices:
        return _pick(self._seeds, numbers)


class Mazes(_Seeded):
    """Each is generated when it is first drawn, which takes a search, and is then kept."""

    size = SIZE, SIZE

    def __init__(self, seeds: range | Indices, family: str, physics: Physics, limit: int | None) -> None:
        super().__init__(seeds)
        self._family, self._physics, self._limit = family, physics, limit
        self._kept: dict[int, tuple[Level, Buffer]] = {}
        self.room = len(self._made(0)[1])

    def _made(self, number: int) -> tuple[Level, Buffer]:
        if not (made := self._kept.get(number)):
            maze = generate_maze(int(self._seeds[number]), self._family)
            made = maze.level, new_buffer(EpisodeSpec.navigation(maze.level, maze.goal, self._physics, self._limit))
            if len(self._kept) < _KEPT_MAZES:
                self._kept[number] = made
        return made

    def level(self, number: int) -> Level:
        return self._made(number)[0]

    def load(self, buffers: Buffer, worlds: Indices, numbers: Indices) -> None:
        for world, number in zip(worlds.tolist(), numbers.tolist(), strict=True):
            buffers[world, : self.room] = self._made(number)[1]


class Courses(_Seeded):
    """Generated straight into the buffers."""

    def __init__(self, seeds: range | Indices, course: Course, instance: Instance) -> None:
        super().__init__(seeds)
        self._course, self.size = course, (course.width, COURSE_HEIGHT)
        self._header = new_buffer(EpisodeSpec.competition(self.level(0), instance))[: EPISODE.itemsize]
        self.room = EPISODE.itemsize + 2 * course.width * COURSE_HEIGHT + _SPRITES_ON_A_COURSE * SPRITE_BYTES

    def level(self, number: int) -> Level:
        return Level.generate(**dict(self._course.changed(seed=int(self._seeds[number]))))

    def load(self, buffers: Buffer, worlds: Indices, numbers: Indices) -> None:
        course = self._course
        kind = course.difficulty, course.theme == "overground", course.cannons
        load_courses(buffers, worlds, self.ids(numbers), self._header, course.width, *kind)


@compiled_with(nogil=True)
def load_courses(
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
        competition.begin(episode)
