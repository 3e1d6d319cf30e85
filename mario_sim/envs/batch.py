"""Any number of worlds, side by side in one array. The single and the vector environments are both shells around it."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from numpy.random import Generator
from numpy.typing import NDArray

from mario_sim.envs.arguments import specs_for
from mario_sim.envs.kernel import NO_ACTION, STEP, kernel_for
from mario_sim.envs.loaders import loader_for
from mario_sim.errors import InputError
from mario_sim.game import Game
from mario_sim.jit import compiled
from mario_sim.levels.sources import Indices
from mario_sim.physics import FRAMES_PER_SECOND
from mario_sim.storage import digest_of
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
    def __init__(self, task: str, count: int, render_mode: str | None, flat: bool = False, **settings: Any) -> None:
        if render_mode not in (None, "rgb_array"):
            raise InputError(f"unknown render_mode {render_mode!r} (known: rgb_array)")
        specs = specs_for(task, **settings)
        self.task, self._flat, self._loader = specs.task, bool(flat), loader_for(specs)
        self.metadata = {"render_modes": ["rgb_array"], "render_fps": FRAMES_PER_SECOND // self.task.step_frames}
        self.actions = len(self.task.action_keys)
        self.space = space = (self.task.view.flat if flat else self.task.view.structured).space(*self._loader.size)
        # An odd number of cache lines, so that the worlds' headers do not compete for the same cache sets.
        self.buffers = np.zeros((count, (self._loader.room // _CACHE_LINE + 1 | 1) * _CACHE_LINE), np.uint8)
        self.steps = np.zeros(count, STEP)
        self.numbers = np.full(count, -1, np.int64)
        """Which of the loader's levels each world is on."""
        self.streams = np.zeros(count, np.uint64)
        self.keys = tuple(space) if isinstance(space, spaces.Dict) else ()
        parts = [space[key] for key in self.keys] if isinstance(space, spaces.Dict) else [space]
        self.arrays = [((count, *(part.shape or ())), part.dtype) for part in parts]
        """The shape and the dtype of each array that `kernel` fills."""
        self._painters: dict[int, tuple[int, Painter]] = {}

    @property
    def kernel(self) -> Any:
        return kernel_for(self.task.name, self._flat)

    def seed(self, world: int, random: Generator) -> None:
        self.streams[world] = random.integers(2**64, dtype=np.uint64)

    def begin(self, worlds: Indices) -> None:
        """Draw a level for each of these worlds, and begin an episode on it."""
        self.numbers[worlds] = numbers = _draw(self.streams, worlds, len(self._loader))
        self._loader.load(self.buffers, worlds, numbers)
        self.steps["action"][worlds] = NO_ACTION

    def level_ids(self, worlds: Indices) -> Indices:
        return self._loader.ids_of(self.numbers[worlds])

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

        number, loader = int(self.numbers[world]), self._loader
        if number < 0:
            raise InputError("reset the environment first")
        if self._painters.get(world, (None,))[0] != number:
            # Every picture of an environment has one size, as video recorders need.
            size = self._painters[world][1].size if world in self._painters else view_size(loader.spec(0).level)
            self._painters[world] = number, Painter(loader.spec(number).level, size)
        return self._painters[world][1]

    @cached_property
    def _identity(self) -> NDArray[np.str_]:
        return np.array(digest_of(self.task.name.encode(), *self._loader.contents()))

    def state(self) -> State:
        return {name: getattr(self, name).copy() for name in _STATE} | {"identity": self._identity.copy()}

    def restore(self, state: State) -> None:
        """The compiled code trusts the buffers, so one that was laid out for other levels would corrupt memory."""
        if not isinstance(state, dict) or any(name not in state for name in (*_STATE, "identity")):
            raise InputError("this is not a state from get_state()")
        fits = all(np.shape(state[name]) == getattr(self, name).shape for name in _STATE)
        if not fits or state["identity"] != self._identity:
            raise InputError("this state is from an environment with other levels, physics or settings")
        for name in _STATE:
            np.copyto(getattr(self, name), state[name])
