"""Any number of worlds, side by side in one array. The single and the vector environments are both shells around it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from numpy.random import Generator
from numpy.typing import NDArray

from mario_sim.envs import kernels
from mario_sim.envs.setups import Setup
from mario_sim.envs.sources import Indices
from mario_sim.errors import InputError
from mario_sim.game import Game
from mario_sim.jit import compiled
from mario_sim.tasks.state import EPISODE, WORLD_OFFSET

if TYPE_CHECKING:
    from mario_sim.drawing.picture import Painter

State = dict[str, NDArray]

_STATE = ("buffers", "steps", "numbers", "streams")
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


class Batch:
    def __init__(self, setup: Setup, count: int) -> None:
        self.setup, self.count = setup, count
        # An odd number of cache lines, so that the worlds' headers do not compete for the same cache sets.
        self.buffers = np.zeros((count, (setup.source.room // _CACHE_LINE + 1 | 1) * _CACHE_LINE), np.uint8)
        self.steps = np.zeros(count, kernels.STEP)
        self.numbers = np.full(count, -1, np.int64)
        """Which of the source's levels each world is on."""
        self.streams = np.zeros(count, np.uint64)
        self.keys = tuple(setup.space) if isinstance(setup.space, spaces.Dict) else ()
        parts = [setup.space[key] for key in self.keys] if isinstance(setup.space, spaces.Dict) else [setup.space]
        self.arrays = [((count, *(part.shape or ())), part.dtype) for part in parts]
        """The shape and the dtype of each array that `kernel` fills."""
        self._painters: dict[int, tuple[int, Painter]] = {}

    @property
    def kernel(self) -> Any:
        return getattr(kernels, self.setup.kernel)

    def seed(self, world: int, random: Generator) -> None:
        self.streams[world] = random.integers(2**64, dtype=np.uint64)

    def begin(self, worlds: Indices) -> None:
        """Draw a level for each of these worlds, and begin an episode on it."""
        source = self.setup.source
        self.numbers[worlds] = numbers = _draw(self.streams, worlds, len(source))
        source.load(self.buffers, worlds, numbers)
        self.steps["action"][worlds] = kernels.NO_ACTION

    def level_ids(self, worlds: Indices) -> Indices:
        return self.setup.source.ids(self.numbers[worlds])

    def packed(self, arrays: Sequence[Any]) -> Any:
        return dict(zip(self.keys, arrays, strict=True)) if self.keys else arrays[0]

    def game(self, world: int) -> Game:
        return Game.over(self._painter(world).level, self.buffers[world, WORLD_OFFSET:])

    def picture(self, world: int) -> NDArray[np.uint8]:
        from mario_sim.drawing.picture import Marks

        state = np.frombuffer(self.buffers[world], EPISODE, 1)[0]
        goal = int(state["goal_column"]), int(state["goal_row"])
        return self._painter(world).rgb(self.game(world), Marks(goal) if goal[0] >= 0 else None)

    def _painter(self, world: int) -> "Painter":
        from mario_sim.drawing.picture import Painter, view_size

        number, source = int(self.numbers[world]), self.setup.source
        if number < 0:
            raise InputError("reset the environment first")
        if self._painters.get(world, (None,))[0] != number:
            # Every picture of an environment has one size, as video recorders need.
            size = self._painters[world][1].size if world in self._painters else view_size(source.level(0))
            self._painters[world] = number, Painter(source.level(number), size)
        return self._painters[world][1]

    def state(self) -> State:
        return {name: getattr(self, name).copy() for name in _STATE}

    def restore(self, state: State) -> None:
        if any(state[name].shape != getattr(self, name).shape for name in _STATE):
            raise InputError("this state is from an environment with other settings")
        for name in _STATE:
            np.copyto(getattr(self, name), state[name])
