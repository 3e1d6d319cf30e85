"""Our vector environments behind Stable-Baselines3's own interface, so that a peer is not held back by slow worlds."""

from typing import Any

import numpy as np
from stable_baselines3.common.vec_env import VecEnv

from mario_sim.envs.vector import MarioVectorEnv


class PeerEnvs(VecEnv):
    """Several side by side, with only the last `features` of a flat observation if that is given."""

    def __init__(self, parts: list[MarioVectorEnv], features: int = 0) -> None:
        self._parts, space = parts, parts[0].single_observation_space
        self._features = features or space.shape[0]
        count = sum(part.num_envs for part in parts)
        super().__init__(count, type(space)(-1, 1, (self._features,)), parts[0].single_action_space)

    def reset(self) -> Any:
        return np.concatenate(
            [part.reset(seed=1000 * n)[0][:, -self._features :] for n, part in enumerate(self._parts)]
        )

    def step_async(self, actions: Any) -> None:
        self._actions = np.split(actions, len(self._parts))

    def step_wait(self) -> Any:
        steps = []
        for part, actions in zip(self._parts, self._actions, strict=True):
            observations, rewards, terminated, truncated, _ = part.step(actions)
            if (done := terminated | truncated).any():
                observations = part.reset(options={"reset_mask": done})[0]
            steps.append((observations[:, -self._features :], rewards, done))
        return *map(np.concatenate, zip(*steps, strict=True)), [{} for _ in range(self.num_envs)]

    def get_attr(self, *_: Any, **__: Any) -> list[None]:
        return [None] * self.num_envs

    close = set_attr = env_method = env_is_wrapped = get_attr
