"""Any number of worlds, side by side in one array. The single and the vector environments are both shells around it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.random import Generator
from numpy.typing import NDArray

from mario_sim.engine.state import Buffer
from mario_sim.envs.kernel import ALIVE, NO_ACTION, STEP
from mario_sim.errors import InputError
from mario_sim.game import Game
from mario_sim.kinds import OUTCOME_NAMES, Kind, Outcome
from mario_sim.levels.level import Level
from mario_sim.levels.sources import Indices
from mario_sim.physics import FRAMES_PER_SECOND
from mario_sim.storage import digest_of
from mario_sim.tasks.episode import cause_of_loss
from mario_sim.tasks.task import Task
from mario_sim.tiles import Cell

if TYPE_CHECKING:
    from mario_sim.drawing.picture import Painter

State = dict[str, NDArray]
Label = tuple[int, str]
"""What `info` says of a level: its seed or id, and its name."""

PROGRESS = "x", "y", "coins", "kills"
"""The fields of a STEP that `info` shows."""

_FIRST_STEP = np.zeros(1, STEP)
_FIRST_STEP["action"] = NO_ACTION


class Batch(ABC):
    world_offset = 0
    """Where the game begins in a world's buffer."""
    state_names: tuple[str, ...] = "buffers", "steps", "levels", "begun", "streams"
    """The arrays that decide the future."""
    constants: tuple[NDArray, ...] = ()
    """What the kernel is given after the arrays that it fills."""

    def __init__(self, task: Task, buffers: Buffer, space: spaces.Space, render_mode: str | None) -> None:
        if render_mode not in (None, "rgb_array"):
            raise InputError(f"unknown render_mode {render_mode!r} (known: rgb_array)")
        self.task, self.buffers, self.space, count = task, buffers, space, len(buffers)
        self.metadata = {"render_modes": ["rgb_array"], "render_fps": FRAMES_PER_SECOND // self.task.step_frames}
        self.actions = len(self.task.action_keys)
        self.steps = np.zeros(count, STEP)
        self.levels = np.zeros(count, np.int64)
        """Which level each world is on, in the subclass's own numbering."""
        self.ids, self.names = np.zeros(count, np.int64), np.full(count, None)
        self.begun = np.zeros(count, bool)
        self.streams = np.zeros(count, np.uint64)
        self.keys = tuple(space) if isinstance(space, spaces.Dict) else ()
        parts = [space[key] for key in self.keys] if isinstance(space, spaces.Dict) else [space]
        self._layouts = [((count, *(part.shape or ())), part.dtype) for part in parts]
        self._painters: dict[int, tuple[int, Painter]] = {}

    @abstractmethod
    def call_for(self, worlds: Indices, arrays: Sequence[NDArray]) -> tuple[Any, ...]:
        """A compiled function and then its arguments, which step these worlds and observe them into `arrays`."""

    @abstractmethod
    def _load(self, worlds: Indices, levels: Indices | None) -> Indices:
        """Begin an episode in each of these worlds, on these levels or on ones that it draws. Returns the levels."""

    @abstractmethod
    def _find(self, id: int) -> int:
        """The level that has this seed or id. It refuses one that there is none for."""

    @abstractmethod
    def _label(self, level: int) -> Label: ...

    @abstractmethod
    def _level(self, level: int | None = None) -> Level:
        """By default, the first."""

    @abstractmethod
    def _goal(self, world: int) -> Cell | None: ...

    @abstractmethod
    def _contents(self) -> list[bytes]:
        """The levels and the settings, by which a state from another environment is known."""

    def seed(self, world: int, random: Generator) -> None:
        self.streams[world] = random.integers(2**64, dtype=np.uint64)

    def levels_asked_for(self, options: dict[str, Any] | None, *others: str) -> Indices | None:
        """A level for each world, if the options of a reset choose them. `others` are the caller's own options."""
        if not options:
            return None
        known = "level_seed", *others
        if unknown := [key for key in options if key not in known]:
            raise InputError(f"unknown option {unknown[0]!r:.60} of reset (known: {', '.join(known)})")
        if (asked := options.get("level_seed")) is None:
            return None
        levels = np.asarray(asked)
        whole = levels.dtype.kind in "iu" and np.can_cast(levels.dtype, np.int64)
        if not whole or levels.shape not in ((), self.levels.shape):
            raise InputError(f"the option level_seed = {asked!r:.60} is not a whole number, or one for each world")
        return np.full_like(self.levels, [*map(self._find, levels.ravel().tolist())])

    def begin(self, worlds: Indices, levels: Indices | None = None) -> None:
        self.levels[worlds] = self._load(worlds, levels)
        self.begun[worlds], self.steps[worlds] = True, _FIRST_STEP
        self._relabel(worlds)

    def _relabel(self, worlds: Indices) -> None:
        for world, level in zip(worlds.tolist(), self.levels[worlds].tolist(), strict=True):
            self.ids[world], self.names[world] = self._label(level)

    def check_begun(self) -> None:
        if not self.begun[0]:  # a first reset begins every world
            raise ResetNeeded("reset the environment first")

    def ending(self, outcome: int, killer: int) -> dict[str, Any]:
        """What the last step of an episode adds to its info, from these fields of its STEP."""
        cause = cause_of_loss(OUTCOME_NAMES[outcome], None if killer == ALIVE else killer)
        return {"won": outcome == Outcome.WON, "cause": cause}

    def endings(self, worlds: Indices) -> dict[str, NDArray]:
        """`ending` for several worlds, with an array for each key."""
        at = self.steps["outcome"][worlds], self.steps["killer"][worlds] - ALIVE
        return {key: table[at] for key, table in self._ending_tables.items()}

    @cached_property
    def _ending_tables(self) -> dict[str, NDArray]:
        rows = [[self.ending(outcome, killer) for killer in range(ALIVE, len(Kind))] for outcome in Outcome]
        return {key: np.array([[ending[key] for ending in row] for row in rows]) for key in rows[0][0]}

    def new_arrays(self) -> list[NDArray]:
        """For the observations of all the worlds."""
        return [np.empty(shape, dtype) for shape, dtype in self._layouts]

    def packed(self, arrays: Sequence[Any]) -> Any:
        return dict(zip(self.keys, arrays, strict=True)) if self.keys else arrays[0]

    def game(self, world: int) -> Game:
        return Game.over(self._painter(world).level, self.buffers[world, self.world_offset :])

    def picture(self, world: int) -> NDArray[np.uint8]:
        from mario_sim.drawing.picture import Marks

        return self._painter(world).rgb(self.game(world), Marks(goal) if (goal := self._goal(world)) else None)

    def _painter(self, world: int) -> "Painter":
        from mario_sim.drawing.picture import Painter, view_size

        self.check_begun()
        level = int(self.levels[world])
        if self._painters.get(world, (None,))[0] != level:
            # Every picture of an environment has one size, as video recorders need.
            size = self._painters[world][1].size if world in self._painters else view_size(self._level())
            self._painters[world] = level, Painter(self._level(level), size)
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
        self._relabel(self.begun.nonzero()[0])
