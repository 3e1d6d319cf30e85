"""`gymnasium.make_vec`: every world is stepped in one compiled call."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from joblib import cpu_count
from numpy.typing import NDArray

from mario_sim.envs.batch import Batch, State
from mario_sim.envs.kernel import NO_ACTION
from mario_sim.envs.task_batch import TaskBatch
from mario_sim.errors import InputError
from mario_sim.kinds import Outcome

_FEWEST_WORLDS_A_THREAD = 256
_HEAD_START = 56  # worlds that the calling thread steps in the time that the others take to wake and to report


@cache
def _pool(process: int, workers: int) -> ThreadPoolExecutor:
    """Keyed by the process, because threads do not survive a fork."""
    return ThreadPoolExecutor(workers)


class MarioVectorEnv(VectorEnv):
    """It equals a `SyncVectorEnv` of the single environment, whatever the number of `threads`."""

    batch_type: Callable[..., Batch] = TaskBatch

    def __init__(
        self, task: str, num_envs: int = 1, render_mode: str | None = None, threads: int | None = None, **settings: Any
    ) -> None:
        if num_envs < 1 or (threads is not None and threads < 1):
            raise InputError("num_envs and threads must be at least 1")
        self._batch = batch = self.batch_type(task, num_envs, render_mode, **settings)
        self.num_envs, self.render_mode = num_envs, render_mode
        self.metadata = batch.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_observation_space, self.single_action_space = batch.space, gymnasium.spaces.Discrete(batch.actions)
        self.observation_space = batch_space(batch.space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        threads = min(threads or min(cpu_count(), num_envs // _FEWEST_WORLDS_A_THREAD or 1), num_envs)
        bounds = np.linspace(min(_HEAD_START, num_envs // 8), num_envs, threads + 1).astype(int).tolist()
        self._shares = list(pairwise([0, *bounds[1:]]))

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        batch, count = self._batch, self.num_envs
        seeds = [None] * count if seed is None else seed if np.ndim(seed) else range(seed, seed + count)  # type: ignore[arg-type,operator]
        chosen = np.asarray((options or {}).get("reset_mask", np.ones(count)), bool) | (batch.numbers < 0)
        for world, own in zip(range(count), seeds, strict=True):  # type: ignore[arg-type]
            if chosen[world] and (own is not None or batch.numbers[world] < 0):
                batch.seed(world, np_random(own and int(own))[0])
        batch.steps["action"] = NO_ACTION
        return self._advance(chosen), self._begun_info(chosen)

    def step(self, actions: Any) -> tuple[Any, NDArray, NDArray, NDArray, dict[str, Any]]:
        batch, actions = self._batch, np.asarray(actions)
        if batch.numbers[0] < 0:
            raise gymnasium.error.ResetNeeded("reset the environment first")
        whole = actions.dtype.kind in "iu" and actions.shape == (self.num_envs,)
        if not (whole and actions.min() >= 0 and actions.max() < batch.actions):
            raise InputError(f"the actions are not {self.num_envs} whole numbers from 0 to {batch.actions - 1}")
        batch.steps["action"] = actions
        outcomes = batch.steps["outcome"]
        restarting = outcomes.astype(bool)
        observations = self._advance(restarting)
        ended, truncated = outcomes.astype(bool), outcomes == Outcome.TIMEOUT.value
        info = self._begun_info(restarting)
        if ended.any():
            info |= {"won": outcomes == Outcome.WON.value, "_won": ended}
        return observations, batch.steps["reward"].copy(), ended ^ truncated, truncated, info

    def _advance(self, restarting: NDArray[np.bool_]) -> Any:
        batch = self._batch
        if len(worlds := restarting.nonzero()[0]):
            batch.begin(worlds)
        arrays = [np.empty(shape, dtype) for shape, dtype in batch.arrays]
        own, *shares = [(batch.buffers, batch.steps, *share, *arrays) for share in self._shares]
        others = [_pool(os.getpid(), len(shares)).submit(batch.kernel, *share) for share in shares]
        batch.kernel(*own)
        for other in others:
            other.result()
        return batch.packed(arrays)

    def _begun_info(self, begun: NDArray[np.bool_]) -> dict[str, Any]:
        if not len(worlds := begun.nonzero()[0]):
            return {}
        levels = np.zeros(self.num_envs, np.int64)
        levels[worlds] = self._batch.level_ids(worlds)
        return {"level": levels, "_level": begun}

    def render(self) -> Any:
        return tuple(map(self._batch.picture, range(self.num_envs))) if self.render_mode else None

    def get_state(self) -> State:
        return self._batch.state()

    def set_state(self, state: State) -> None:
        self._batch.restore(state)
