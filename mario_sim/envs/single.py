"""`gymnasium.make`."""

from collections.abc import Callable
from functools import cached_property, partial
from struct import Struct
from typing import Any

import gymnasium
import numba
import numpy as np
from numpy.typing import NDArray

from mario_sim.envs.batch import Batch, State
from mario_sim.envs.kernel import STEP
from mario_sim.envs.task_batch import TaskBatch
from mario_sim.errors import InputError
from mario_sim.game import Game
from mario_sim.kinds import Outcome

_ONLY_WORLD = np.zeros(1, np.int64)
_PLAYING, _TIMEOUT = int(Outcome.PLAYING), int(Outcome.TIMEOUT)
_STEP = Struct("".join(STEP[name].char for name in STEP.names or ()))


class _Stepper:
    """A batch's only world. Python costs more than the game here, so all that can be is worked out beforehand."""

    def __init__(self, batch: Batch) -> None:
        arrays = batch.new_arrays()
        kernel, *arguments = batch.call_for(_ONLY_WORLD, arrays)
        # Calling the machine code for these types spares Numba finding them out at each step.
        self._advance = partial(kernel.compile(tuple(map(numba.typeof, arguments))), *arguments)
        copiers = [array[0].copy if array.ndim > 1 else partial(array.__getitem__, 0) for array in arrays]
        self._copy, self._copiers = copiers[0], list(zip(batch.keys, copiers, strict=False))
        self._step, self._ids, self._names = batch.steps.data, batch.ids.data, batch.names
        self._ending = batch.ending

    def advance(self) -> tuple[Any, float, int, dict[str, Any]]:
        """The observation, the reward, the outcome and the info."""
        self._advance()
        reward, x, y, coins, kills, outcome, killer, _, _ = _STEP.unpack(self._step)
        observation = {key: copy() for key, copy in self._copiers} or self._copy()
        info = {"x": x, "y": y, "coins": coins, "kills": kills, "level": self._ids[0], "level_name": self._names[0]}
        return observation, reward, outcome, info | self._ending(outcome, killer) if outcome else info


class MarioEnv(gymnasium.Env):
    metadata: dict[str, Any] = {"render_modes": ["rgb_array"]}  # noqa: RUF012
    batch_type: Callable[..., Batch] = TaskBatch

    def __init__(self, task: str, render_mode: str | None = None, **settings: Any) -> None:
        self._batch = batch = self.batch_type(task, 1, render_mode, **settings)
        self.metadata, self.render_mode = batch.metadata, render_mode
        self.observation_space, self.action_space = batch.space, gymnasium.spaces.Discrete(batch.actions)
        self._indices = {index: index for index in range(batch.actions)}

    @cached_property
    def _stepper(self) -> _Stepper:
        self._batch.check_begun()
        return _Stepper(self._batch)

    @cached_property
    def _action(self) -> NDArray[np.int32]:
        return self._batch.steps["action"]

    def __getstate__(self) -> dict[str, Any]:
        """Views would come back as copies, so they are made again."""
        return {name: value for name, value in vars(self).items() if name not in ("_stepper", "_action")}

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        batch = self._batch
        levels = batch.levels_asked_for(options)
        super().reset(seed=seed)
        if seed is not None or not batch.begun[0]:
            batch.seed(0, self.np_random)
        batch.begin(_ONLY_WORLD, levels)
        observation, _, _, info = self._stepper.advance()
        return observation, info

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        try:
            self._action[0] = self._indices[action]
        except (KeyError, TypeError):
            self._action[0] = self._index_in(action)
        observation, reward, outcome, info = self._stepper.advance()
        return observation, reward, outcome not in (_PLAYING, _TIMEOUT), outcome == _TIMEOUT, info

    def _index_in(self, action: Any) -> int:
        """Of an array or a tensor that holds one action."""
        values = np.ravel(action)
        if values.size != 1 or values.dtype.kind not in "iuf" or values.item() not in self._indices:
            raise InputError(f"the action {action!r:.60} is not a whole number from 0 to {self._batch.actions - 1}")
        return int(values.item())

    def render(self) -> NDArray[np.uint8] | None:
        return self._batch.picture(0) if self.render_mode else None

    @property
    def game(self) -> Game:
        """The game that is being played, to look at or to copy."""
        return self._batch.game(0)

    def get_state(self) -> State:
        """Everything that decides the future, the levels that will be drawn included."""
        return self._batch.state()

    def set_state(self, state: State) -> None:
        self._batch.restore(state)
        if not self._batch.begun[0]:
            vars(self).pop("_stepper", None)
