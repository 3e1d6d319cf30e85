"""A baseline for `hybrid` on the whole game: Stable-Baselines3's PPO on `Platformer-v0`, with no planner.

It trains on `hybrid`'s kinds of terrain and, as `hybrid` is, it is rewarded for progress.
Arguments: the minutes of processor time to train for, and a file to keep the model in. With 0, it only scores that.
"""

import sys
import time
from typing import Any

import gymnasium
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecNormalize

from benchmarks.peers import PeerEnvs
from benchmarks.studies.level_sets import level_sets
from mario_cli.reports.tables import markdown_table
from mario_sim import Level
from mario_sim.envs.vector import MarioVectorEnv
from mario_sim.levels.designs import winnable_designs
from svp_planner.training.terrain import FIRST_TRAINING_SEED

_SPEED_FEATURE = 338
_SETTINGS = {"threads": 1, "flat": True, "max_steps": 500, "rewards": {"coin": 0, "kill": 0, "goal": 10}}


class _RewardedForProgress(PeerEnvs):
    def step_wait(self) -> Any:
        observations, rewards, *rest = super().step_wait()
        return observations, rewards + 0.3 * observations[:, _SPEED_FEATURE], *rest


def _train(minutes: float, path: str) -> None:
    seeds = range(FIRST_TRAINING_SEED, 2 * FIRST_TRAINING_SEED)
    designs = list(winnable_designs(seeds[:16_000]))
    parts = [MarioVectorEnv("platformer", 64, levels=designs[first::4], **_SETTINGS) for first in range(4)]
    parts.append(MarioVectorEnv("platformer", 64, level_seed=seeds, difficulty=7, cannons=True, **_SETTINGS))
    model = PPO(
        "MlpPolicy", VecNormalize(_RewardedForProgress(parts), norm_obs=False), n_steps=64, batch_size=2048, n_epochs=2,
        learning_rate=5e-4, ent_coef=0.01, policy_kwargs={"net_arch": [192, 192], "activation_fn": torch.nn.ReLU},
        seed=0,
    )  # fmt: skip
    while time.process_time() < 60 * minutes:
        model.learn(500_000, reset_num_timesteps=False)
        model.save(path)
        print(f"{model.num_timesteps:,} steps in {time.process_time() / 60:.1f} min", file=sys.stderr, flush=True)


def _wins(model: PPO, levels: list[Level]) -> int:
    """Actions are sampled from the policy, as in training."""
    envs = [gymnasium.make("mario_sim:InfiniteMario/Platformer-v0", levels=level, flat=True) for level in levels]
    playing, wins = [(env, env.reset()[0]) for env in envs], 0
    while playing:
        actions = model.predict(np.stack([observation for _, observation in playing]))[0]
        steps = [(env, env.step(action)) for (env, _), action in zip(playing, actions, strict=True)]
        wins += sum(step[-1].get("won", False) for _, step in steps)
        playing = [(env, step[0]) for env, step in steps if not (step[2] or step[3])]
    return wins


def main(minutes: float, path: str) -> None:
    torch.set_num_threads(1)
    if minutes:
        _train(minutes, path)
    model, sets = PPO.load(path), level_sets()
    row = [f"{_wins(model, levels)} of {len(levels)}" for levels in sets.values()]
    print(markdown_table(["won", *sets], [[f"PPO, {model.num_timesteps:,} steps", *row]]))


if __name__ == "__main__":
    main(float(sys.argv[1]), sys.argv[2])
