"""Our vector environments behind the interface of Stable-Baselines3, which must be installed."""

from itertools import accumulate, pairwise
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from stable_baselines3.common.vec_env import VecEnv, VecMonitor

from mario_sim.errors import InputError

Info = dict[str, Any]


def make_vec_env(
    env_id: str,
    n_envs: int = 1,
    seed: int | None = None,
    env_kwargs: dict[str, Any] | None = None,
    monitor_kwargs: dict[str, Any] | None = None,
) -> VecMonitor:
    """As Stable-Baselines3's function of this name, but all the worlds are stepped in one compiled call."""
    envs = MarioVecEnv(gymnasium.make_vec(env_id, n_envs, autoreset_mode=AutoresetMode.SAME_STEP, **env_kwargs or {}))
    envs.seed(seed)
    return VecMonitor(envs, **monitor_kwargs or {})


class MarioVecEnv(VecEnv):
    """The worlds of one vector environment, or of several side by side. It equals a `DummyVecEnv` step for step."""

    def __init__(self, *parts: VectorEnv) -> None:
        if not parts or any(part.metadata["autoreset_mode"] != AutoresetMode.SAME_STEP for part in parts):
            raise InputError("Stable-Baselines3 needs vector environments with autoreset_mode=AutoresetMode.SAME_STEP")
        spaces = [(part.single_observation_space, part.single_action_space) for part in parts]
        if spaces.count(spaces[0]) < len(parts):
            raise InputError("vector environments that are side by side must have the same spaces")
        bounds = pairwise(accumulate((part.num_envs for part in parts), initial=0))
        self._parts = [(part, slice(*own)) for part, own in zip(parts, bounds, strict=True)]
        self._owners = [part for part in parts for _ in range(part.num_envs)]
        super().__init__(len(self._owners), *spaces[0])

    def reset(self) -> Any:
        batches = []
        for part, own in self._parts:
            observations, info = part.reset(seed=self._seeds[own])
            self.reset_infos[own] = _by_world(info)
            for world, options in enumerate(self._options[own]):
                if options:
                    alone = options | {"reset_mask": np.arange(part.num_envs) == world}
                    observations, info = part.reset(seed=self._seeds[own], options=alone)
                    self.reset_infos[own.start + world] = _of_world(info, world)
            batches.append(observations)
        self._reset_seeds()
        self._reset_options()
        return _joined(batches)

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> Any:
        steps, infos = [], []
        for part, own in self._parts:
            observations, rewards, terminated, truncated, info = part.step(self._actions[own])
            done, worlds = terminated | truncated, _by_world(info, {"TimeLimit.truncated": False})
            for world in done.nonzero()[0].tolist():
                self.reset_infos[own.start + world] = _of_world(info, world)
                worlds[world] = _of_world(info["final_info"], world) | {
                    "TimeLimit.truncated": not terminated[world],
                    "terminal_observation": info["final_obs"][world],
                }
            steps.append((observations, rewards.astype(np.float32), done))
            infos += worlds
        return *map(_joined, zip(*steps, strict=True)), infos

    def get_images(self) -> list[Any]:
        return [picture for part, _ in self._parts for picture in part.render() or [None] * part.num_envs]

    def close(self) -> None:
        for part, _ in self._parts:
            part.close()

    # A world has no object of its own: its vector environment stands for it.
    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self._owners[world].unwrapped, attr_name) for world in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        for world in self._get_indices(indices):
            setattr(self._owners[world].unwrapped, attr_name, value)

    def env_method(self, method_name: str, *arguments: Any, indices: Any = None, **options: Any) -> list[Any]:
        """It is called once for each vector environment."""
        methods = self.get_attr(method_name, indices)
        results = {method: method(*arguments, **options) for method in dict.fromkeys(methods)}
        return [results[method] for method in methods]

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]


def _keys_of(info: Info) -> list[str]:
    return [key for key in info if not key.startswith(("_", "final_"))]


def _by_world(info: Info, common: Info | None = None) -> list[Info]:
    """Of an info whose keys every world has."""
    worlds = [dict(common or ()) for _ in info["level"]]
    for key in _keys_of(info):
        for own, value in zip(worlds, info[key].tolist(), strict=True):
            own[key] = value
    return worlds


def _of_world(info: Info, world: int) -> Info:
    return {key: info[key].item(world) for key in _keys_of(info) if info[f"_{key}"][world]}


def _joined(batches: Any) -> Any:
    if len(batches) == 1:
        return batches[0]
    if isinstance(batches[0], dict):
        return {key: np.concatenate([batch[key] for batch in batches]) for key in batches[0]}
    return np.concatenate(batches)
