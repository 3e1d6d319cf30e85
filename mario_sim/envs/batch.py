"""Any number of worlds, side by side in one array. The single and the vector environments are both shells around it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from numpy.random import Generator
from numpy.typing import NDArray

from mario_sim.engine.state import Buffer
from mario_sim.envs.kernel import STEP
from mario_sim.errors import InputError
from mario_sim.game import Game
from mario_sim.levels.level import Level
from mario_sim.levels.sources import Indices
from mario_sim.physics import FRAMES_PER_SECOND
from mario_sim.storage import digest_of
from mario_sim.tasks.task import Task
from mario_sim.tiles import Cell

if TYPE_CHECKING:
    from mario_sim.drawing.picture import Painter

State = dict[str, NDArray]


class Batch(ABC):
    world_offset = 0
    """Where the game begins in a world's buffer."""
    state_names: tuple[str, ...] = "buffers", "steps", "numbers", "streams"
    """The arrays that decide the future."""

    def __init__(self, task: Task, buffers: Buffer, space: spaces.Space, render_mode: str | None) -> None:
        if render_mode not in (None, "rgb_array"):
            raise InputError(f"unknown render_mode {render_mode!r} (known: rgb_array)")
        self.task, self.buffers, self.space, count = task, buffers, space, len(buffers)
        self.metadata = {"render_modes": ["rgb_array"], "render_fps": FRAMES_PER_SECOND // self.task.step_frames}
        self.actions = len(self.task.action_keys)
        self.steps = np.zeros(count, STEP)
        self.numbers = np.full(count, -1, np.int64)
        """Which of the levels each world is on."""
        self.streams = np.zeros(count, np.uint64)
        self.keys = tuple(space) if isinstance(space, spaces.Dict) else ()
        parts = [space[key] for key in self.keys] if isinstance(space, spaces.Dict) else [space]
        self.arrays = [((count, *(part.shape or ())), part.dtype) for part in parts]
        """The shape and the dtype of each array that `kernel` fills."""
        self._painters: dict[int, tuple[int, Painter]] = {}

    @property
    @abstractmethod
    def kernel(self) -> Any:
        """Steps and observes a range of worlds, as those of `kernel_for` do."""

    @abstractmethod
    def begin(self, worlds: Indices) -> None:
        """Draw a level for each of these worlds, and begin an episode on it."""

    @abstractmethod
    def level_ids(self, worlds: Indices) -> Indices: ...

    @abstractmethod
    def _level(self, number: int) -> Level: ...

    @abstractmethod
    def _goal(self, world: int) -> Cell | None: ...

    @abstractmethod
    def _contents(self) -> list[bytes]:
        """The levels and the settings, by which a state from another environment is known."""

    def seed(self, world: int, random: Generator) -> None:
        self.streams[world] = random.integers(2**64, dtype=np.uint64)

    def packed(self, arrays: Sequence[Any]) -> Any:
        return dict(zip(self.keys, arrays, strict=True)) if self.keys else arrays[0]

    def game(self, world: int) -> Game:
        return Game.over(self._painter(world).level, self.buffers[world, self.world_offset :])

    def picture(self, world: int) -> NDArray[np.uint8]:
        from mario_sim.drawing.picture import Marks

        return self._painter(world).rgb(self.game(world), Marks(goal) if (goal := self._goal(world)) else None)

    def _painter(self, world: int) -> "Painter":
        from mario_sim.drawing.picture import Painter, view_size

        number = int(self.numbers[world])
        if number < 0:
            raise InputError("reset the environment first")
        if self._painters.get(world, (None,))[0] != number:
            # Every picture of an environment has one size, as video recorders need.
            size = self._painters[world][1].size if world in self._painters else view_size(self._level(0))
            self._painters[world] = number, Painter(self._level(number), size)
        return self._painters[world][1]

    @cached_property
    def _identity(self) -> NDArray[np.str_]:
        return np.array(digest_of(*self._contents()))

    def state(self) -> State:
        return {name: getattr(self, name).copy() for name in self.state_names} | {"identity": self._identity.copy()}

    def restore(self, state: State) -> None:
        """The compiled code trusts the buffers, so one that was laid out for other levels would corrupt memory."""
        if not isinstance(state, dict) or any(name not in state for name in (*self.state_names, "identity")):
            raise InputError("this is not a state from get_state()")
        fits = all(np.shape(state[name]) == getattr(self, name).shape for name in self.state_names)
        if not fits or state["identity"] != self._identity:
            raise InputError("this state is from an environment with other levels, physics or settings")
        for name in self.state_names:
            np.copyto(getattr(self, name), state[name])
