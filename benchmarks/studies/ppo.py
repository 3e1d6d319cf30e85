"""Stable-Baselines3's PPO on flat observations, as the baselines for `hybrid` train and score it."""

import sys
import time
from collections.abc import Iterator
from typing import Any

import gymnasium
import numpy as np
import torch
from gymnasium.vector import AutoresetMode
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv, VecNormalize

from mario_sim.envs.sb3 import MarioVecEnv
from svp_planner.training.terrain import FIRST_TRAINING_SEED

TRAINING_SEEDS = range(FIRST_TRAINING_SEED, 2 * FIRST_TRAINING_SEED)

torch.set_num_threads(1)


def side_by_side(name: str, kinds: list[dict[str, Any]], **common: Any) -> VecEnv:
    """64 worlds with each of these settings."""
    common |= {"threads": 1, "flat": True, "autoreset_mode": AutoresetMode.SAME_STEP}
    return MarioVecEnv(*(gymnasium.make_vec(name, 64, **common, **kind) for kind in kinds))


def training(envs: VecEnv, width: int, learning_rate: float, minutes: float) -> Iterator[PPO]:
    """The model after each round, until the process has had so many minutes of processor time."""
    model = PPO(
        "MlpPolicy", VecNormalize(envs, norm_obs=False), n_steps=64, batch_size=2048, n_epochs=2, seed=0, ent_coef=0.01,
        learning_rate=learning_rate, policy_kwargs={"net_arch": [width, width], "activation_fn": torch.nn.ReLU},
    )  # fmt: skip
    while not model.num_timesteps or time.process_time() < 60 * minutes:
        yield model.learn(100_000, reset_num_timesteps=False)
        print(f"{model.num_timesteps:,} steps in {time.process_time() / 60:.1f} min", file=sys.stderr, flush=True)


def results_of(model: PPO, name: str, ids: range, **settings: Any) -> list[dict[str, Any]]:
    """One episode on each level. Actions are sampled from the policy, as in training."""
    envs = gymnasium.make_vec(name, len(ids), flat=True, autoreset_mode=AutoresetMode.DISABLED, **settings)
    observations, info = envs.reset(options={"level_seed": ids})
    returns, playing, actions = np.zeros(len(ids)), np.ones(len(ids), bool), np.zeros(len(ids), int)
    while playing.any():
        actions[playing] = model.predict(observations[playing])[0]
        observations, rewards, terminated, truncated, info = envs.step(actions)
        returns, playing = returns + rewards, ~(terminated | truncated)
    return [{"outcome": "won" if won else "lost", "return": own} for won, own in zip(info["won"], returns, strict=True)]
