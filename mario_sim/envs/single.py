"""`gymnasium.make`."""

from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from mario_sim.envs.batch import Batch, State
from mario_sim.envs.task_batch import TaskBatch
from mario_sim.errors import InputError
from mario_sim.game import Game
from mario_sim.kinds import Outcome

_ONLY_WORLD = np.zeros(1, np.int64)
_WON, _TIMEOUT = int(Outcome.WON), int(Outcome.TIMEOUT)


class MarioEnv(gymnasium.Env):
    """`info` has `level`, the seed or the id, after a reset, and `won` after the last step."""

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"]}  # noqa: RUF012
    batch_type: Callable[..., Batch] = TaskBatch

    def __init__(self, task: str, render_mode: str | None = None, **settings: Any) -> None:
        self._batch = batch = self.batch_type(task, 1, render_mode, **settings)
        self.metadata, self.render_mode = batch.metadata, render_mode
        self.observation_space, self.action_space = batch.space, gymnasium.spaces.Discrete(batch.actions)
        self._begun = False

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None or not self._begun:
            self._batch.seed(0, self.np_random)
        self._begun = True
        self._batch.begin(_ONLY_WORLD)
        return self._advance(), {"level": int(self._batch.level_ids(_ONLY_WORLD)[0])}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        index = int(action)
        if index != action or not 0 <= index < self._batch.actions:
            raise InputError(f"the action {action!r} is not a whole number from 0 to {self._batch.actions - 1}")
        if not self._begun:
            raise gymnasium.error.ResetNeeded("reset the environment first")
        steps: Any = self._batch.steps
        steps[0] = 0, index, 0
        observation = self._advance()
        reward, _, outcome = steps.item()
        if not outcome:
            return observation, reward, False, False, {}
        return observation, reward, outcome != _TIMEOUT, outcome == _TIMEOUT, {"won": outcome == _WON}

    def _advance(self) -> Any:
        batch = self._batch
        arrays = [np.empty(shape, dtype) for shape, dtype in batch.arrays]
        batch.kernel(batch.buffers, batch.steps, 0, 1, *arrays)
        return batch.packed([array[0] for array in arrays])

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
        self._begun = bool(self._batch.numbers[0] >= 0)
