"""`gymnasium.make_vec`: every world is stepped in one compiled call."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from numbers import Integral
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from joblib import cpu_count
from numpy.typing import NDArray

from mario_sim.envs.batch import PROGRESS, Batch, State
from mario_sim.envs.kernel import NO_ACTION
from mario_sim.envs.task_batch import TaskBatch
from mario_sim.errors import InputError
from mario_sim.kinds import Outcome
from mario_sim.levels.sources import Indices

Flags = NDArray[np.bool_]

_TIMEOUT = int(Outcome.TIMEOUT)
_FEWEST_WORLDS_A_THREAD = 256
_HEAD_START = 56  # worlds that the calling thread steps in the time that the others take to wake and to report


@cache
def _pool(process: int, workers: int) -> ThreadPoolExecutor:
    """Keyed by the process, because threads do not survive a fork."""
    return ThreadPoolExecutor(workers)


def _mode_named(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        known = ", ".join(each.value for each in AutoresetMode)
        raise InputError(f"unknown autoreset_mode {mode!r:.60} (known: an AutoresetMode, or {known})") from None


class MarioVectorEnv(VectorEnv):
    """It equals a `SyncVectorEnv` of the single environment, whatever the number of `threads`."""

    batch_type: Callable[..., Batch] = TaskBatch

    def __init__(
        self,
        task: str,
        num_envs: int = 1,
        render_mode: str | None = None,
        threads: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **settings: Any,
    ) -> None:
        if num_envs < 1 or (threads is not None and threads < 1):
            raise InputError("num_envs and threads must be at least 1")
        self._most_steps = None if max_episode_steps == -1 else max_episode_steps  # as `gymnasium.make` has it
        if self._most_steps is not None and not (isinstance(self._most_steps, Integral) and self._most_steps > 0):
            raise InputError(f"max_episode_steps = {max_episode_steps!r:.60} is not a whole number above 0")
        self.autoreset_mode = _mode_named(autoreset_mode)
        self._batch = batch = self.batch_type(task, num_envs, render_mode, **settings)
        self.num_envs, self.render_mode = num_envs, render_mode
        self.metadata = batch.metadata | {"autoreset_mode": self.autoreset_mode}
        self.single_observation_space, self.single_action_space = batch.space, gymnasium.spaces.Discrete(batch.actions)
        self.observation_space = batch_space(batch.space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        threads = min(threads or min(cpu_count(), num_envs // _FEWEST_WORLDS_A_THREAD or 1), num_envs)
        bounds = np.linspace(min(_HEAD_START, num_envs // 8), num_envs, threads + 1).astype(int)
        self._shares = np.split(np.arange(num_envs), bounds[1:-1])

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        batch, count = self._batch, self.num_envs
        levels = batch.levels_asked_for(options, "reset_mask")
        seeds: Any = [None] * count if seed is None else seed if np.ndim(seed) else range(seed, seed + count)  # type: ignore[arg-type,operator]
        mask = np.asarray((options or {}).get("reset_mask", np.ones(count)), bool)
        if len(seeds) != count or mask.shape != (count,):
            raise InputError(f"a list of seeds, or a reset_mask, must have one entry for each of the {count} worlds")
        chosen = mask | ~batch.begun
        worlds = chosen.nonzero()[0]
        for world in worlds.tolist():
            if (own := seeds[world]) is not None or not batch.begun[world]:
                batch.seed(world, np_random(own and int(own))[0])
        batch.steps["action"] = NO_ACTION
        batch.begin(worlds, None if levels is None else levels[worlds])
        return batch.packed(self._advance()), self._progress(chosen)

    def step(self, actions: Any) -> tuple[Any, NDArray, NDArray, NDArray, dict[str, Any]]:
        batch, steps = self._batch, self._batch.steps
        batch.check_begun()
        steps["action"] = self._checked(actions)
        ended = np.logical_or(*self._endings()) if self._most_steps else steps["outcome"]
        if len(waiting := ended.nonzero()[0]):
            if self.autoreset_mode == AutoresetMode.DISABLED:
                steps["action"][waiting] = NO_ACTION
            else:
                batch.begin(waiting)
        arrays = self._advance()
        rewards, (terminated, truncated) = steps["reward"].copy(), self._endings()
        if self.autoreset_mode == AutoresetMode.SAME_STEP:
            extra = self._restart(terminated | truncated, arrays)
        else:
            extra = self._outcomes()
        return batch.packed(arrays), rewards, terminated, truncated, self._progress() | extra

    def _checked(self, actions: Any) -> NDArray[np.integer]:
        actions, count, choices = np.asarray(actions), self.num_envs, self._batch.actions
        whole = actions.dtype.kind in "iu" and actions.shape in ((count,), (count, 1))
        if not (whole and actions.min() >= 0 and actions.max() < choices):
            raise InputError(f"the actions are not {count} whole numbers from 0 to {choices - 1}")
        return actions.ravel()

    def _advance(self) -> list[NDArray]:
        batch = self._batch
        arrays = batch.new_arrays()
        (kernel, *own), *calls = [batch.call_for(share, arrays) for share in self._shares]
        others = [_pool(os.getpid(), len(calls)).submit(*call) for call in calls]
        kernel(*own)
        for other in others:
            other.result()
        return arrays

    def _endings(self) -> tuple[Flags, Flags]:
        """Which worlds are terminated, and which truncated."""
        outcomes = self._batch.steps["outcome"].copy()
        truncated = outcomes == _TIMEOUT
        terminated = outcomes.astype(bool) ^ truncated
        if self._most_steps:
            truncated |= self._batch.steps["age"] >= self._most_steps
        return terminated, truncated

    def _restart(self, ended: Flags, arrays: list[NDArray]) -> dict[str, Any]:
        """Begin new episodes at once, and return what the old ones leave in the info."""
        batch, worlds = self._batch, ended.nonzero()[0]
        if not len(worlds):
            return {}
        observations, finals = np.full(self.num_envs, None), [array[worlds] for array in arrays]
        for world, *parts in zip(worlds.tolist(), *finals, strict=True):
            observations[world] = batch.packed(parts)
        info = self._progress(ended) | self._outcomes()
        batch.begin(worlds)
        kernel, *arguments = batch.call_for(worlds, arrays)
        kernel(*arguments)
        return {"final_obs": observations, "_final_obs": ended, "final_info": info, "_final_info": ended.copy()}

    def _progress(self, shown: Flags | None = None) -> dict[str, Any]:
        """The info that every step has, of all the worlds or of some."""
        batch = self._batch
        columns = {key: batch.steps[key] for key in PROGRESS} | {"level": batch.ids, "level_name": batch.names}
        if shown is not None:
            return self._sparse(worlds := shown.nonzero()[0], {key: column[worlds] for key, column in columns.items()})
        masks = zip(columns, np.ones((len(columns), self.num_envs), bool), strict=True)
        return {key: column.copy() for key, column in columns.items()} | {f"_{key}": mask for key, mask in masks}

    def _outcomes(self) -> dict[str, Any]:
        """The info that only an episode's last step has."""
        worlds = self._batch.steps["outcome"].nonzero()[0]
        return self._sparse(worlds, self._batch.endings(worlds)) if len(worlds) else {}

    def _sparse(self, worlds: Indices, columns: dict[str, NDArray]) -> dict[str, Any]:
        """An info that only some worlds have, in Gymnasium's form: each key has a mask."""
        info, mask = {}, np.zeros(self.num_envs, bool)
        mask[worlds] = True
        for key, values in columns.items():
            blank = np.empty if values.dtype == object else np.zeros  # empty objects are None
            info[key], info[f"_{key}"] = blank(self.num_envs, values.dtype), mask.copy()
            info[key][worlds] = values
        return info

    def render(self) -> Any:
        return tuple(map(self._batch.picture, range(self.num_envs))) if self.render_mode else None

    def get_state(self) -> State:
        return self._batch.state()

    def set_state(self, state: State) -> None:
        self._batch.restore(state)
