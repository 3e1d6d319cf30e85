"""Worlds that each play episodes of a task, on levels that are drawn at random."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mario_sim.drawing.observation import encode_pixels, pixel_observation
from mario_sim.envs.arguments import specs_for
from mario_sim.envs.batch import Batch, Label
from mario_sim.envs.kernel import kernel_for
from mario_sim.envs.loaders import loader_for
from mario_sim.errors import InputError
from mario_sim.jit import compiled
from mario_sim.levels.level import Level
from mario_sim.levels.sources import Indices
from mario_sim.tasks.state import EPISODE, WORLD_OFFSET
from mario_sim.tiles import Cell

_CACHE_LINE = 64


@compiled
def _draw(streams: NDArray[np.uint64], worlds: Indices, count: int) -> Indices:
    """The next number below `count` from each world's own SplitMix64 stream."""
    numbers = np.empty(len(worlds), np.int64)
    for index, world in enumerate(worlds):
        streams[world] += np.uint64(0x9E3779B97F4A7C15)
        bits = streams[world]
        bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
        numbers[index] = (bits ^ bits >> np.uint64(31)) % np.uint64(count)
    return numbers


class TaskBatch(Batch):
    world_offset = WORLD_OFFSET

    def __init__(
        self, task: str, count: int, render_mode: str | None, flat: bool = False, pixels: Any = None, **settings: Any
    ) -> None:
        if flat and pixels is not None:
            raise InputError("choose flat or pixels, not both")
        specs = specs_for(task, **settings)
        self._flat, self._loader = bool(flat), loader_for(specs)
        if pixels is None:
            space = (specs.task.view.flat if flat else specs.task.view.structured).space(*self._loader.size)
        else:
            space, atlas = pixel_observation(pixels, self._level())
            self.constants = (atlas,)
        # An odd number of cache lines, so that the worlds' headers do not compete for the same cache sets.
        buffers = np.zeros((count, (self._loader.room // _CACHE_LINE + 1 | 1) * _CACHE_LINE), np.uint8)
        super().__init__(specs.task, buffers, space, render_mode)

    def call_for(self, worlds: Indices, arrays: Sequence[NDArray]) -> tuple[Any, ...]:
        kernel = kernel_for(self.task.name, self._encoder())
        return kernel, self.buffers, self.steps, worlds, (*arrays, *self.constants)

    def _encoder(self) -> Any:
        """Looked up each time, since compiled code is not pickled with an environment."""
        if self.constants:
            return encode_pixels
        return (self.task.view.flat if self._flat else self.task.view.structured).encode

    def _load(self, worlds: Indices, levels: Indices | None) -> Indices:
        if levels is None:
            levels = self._loader.levels_at(_draw(self.streams, worlds, len(self._loader)))
        self._loader.load(self.buffers, worlds, levels)
        return levels

    def _find(self, id: int) -> int:
        return self._loader.find(id)

    def _label(self, level: int) -> Label:
        return self._loader.label(level)

    def _level(self, level: int | None = None) -> Level:
        return (self._loader.first if level is None else self._loader.spec(level)).level

    def _goal(self, world: int) -> Cell | None:
        state = np.frombuffer(self.buffers[world], EPISODE, 1)[0]
        goal = int(state["goal_column"]), int(state["goal_row"])
        return goal if goal[0] >= 0 else None

    def _contents(self) -> list[bytes]:
        return [self.task.name.encode(), *self._loader.contents()]
