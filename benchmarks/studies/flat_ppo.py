"""A baseline for `hybrid`: Stable-Baselines3's PPO on the flat observation. Argument: minutes to train for."""

import sys
import time
from typing import Any

import gymnasium
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecNormalize

from benchmarks.peers import PeerEnvs
from benchmarks.studies.scoring import won_and_return
from mario_cli.reports.tables import markdown_table
from mario_sim.envs.vector import MarioVectorEnv
from svp_planner.training.terrain import FIRST_TRAINING_SEED

DIFFICULTIES = 0, 1, 3, 5
SCORED_SEEDS = range(10_000, 11_000)


def _episode(seed: int, difficulty: int) -> dict[str, Any]:
    env = gymnasium.make("mario_sim:InfiniteMario/Course-v0", level_seed=seed, difficulty=difficulty, flat=True)
    return {"env": env, "observation": env.reset()[0], "return": 0.0}


def _score(model: PPO, difficulty: int) -> str:
    """Actions are sampled from the policy, as in training."""
    results = playing = [_episode(seed, difficulty) for seed in SCORED_SEEDS]
    while playing:
        actions = model.predict(np.stack([each["observation"] for each in playing]))[0]
        for each, action in zip(playing, actions, strict=True):
            each["observation"], reward, _, _, info = each["env"].step(action)
            each["return"] += reward
            if info:
                each["outcome"] = "won" if info["won"] else "lost"
        playing = [each for each in playing if "outcome" not in each]
    return won_and_return(results)


def main(minutes: float) -> None:
    torch.set_num_threads(1)
    seeds = range(FIRST_TRAINING_SEED, 2 * FIRST_TRAINING_SEED)
    parts = [
        MarioVectorEnv("competition", 64, threads=1, level_seed=seeds, difficulty=d, flat=True) for d in DIFFICULTIES
    ]
    model = PPO(
        "MlpPolicy", VecNormalize(PeerEnvs(parts), norm_obs=False), n_steps=64, batch_size=2048, n_epochs=2,
        learning_rate=1e-3, ent_coef=0.01, policy_kwargs={"net_arch": [128, 128], "activation_fn": torch.nn.ReLU},
        seed=0,
    )  # fmt: skip
    while time.process_time() < 60 * minutes:
        model.learn(100_000, reset_num_timesteps=False)
    row = [f"PPO, {model.num_timesteps:,} steps", *(_score(model, difficulty) for difficulty in DIFFICULTIES)]
    print(markdown_table(["won, mean return", *(f"difficulty {d}" for d in DIFFICULTIES)], [row]))


if __name__ == "__main__":
    main(float(sys.argv[1]))
