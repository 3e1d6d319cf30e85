"""A baseline for `hybrid` on the whole game: Stable-Baselines3's PPO on `Platformer-v0`, with no planner.

It trains on `hybrid`'s kinds of terrain and, as `hybrid` is, it is rewarded for progress.
Arguments: the minutes of processor time to train for, and a file to keep the model in. With 0, it only scores that.
"""

import sys
from typing import Any

from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnvWrapper

from benchmarks.environments import PLATFORMER
from benchmarks.studies.level_sets import level_sets
from benchmarks.studies.ppo import TRAINING_SEEDS, results_of, side_by_side, training
from mario_cli.reports.tables import markdown_table
from mario_sim import Level
from mario_sim.levels.designs import winnable_designs

_SPEED_FEATURE = 338


class _RewardedForProgress(VecEnvWrapper):
    def reset(self) -> Any:
        return self.venv.reset()

    def step_wait(self) -> Any:
        observations, rewards, *rest = self.venv.step_wait()
        return observations, rewards + 0.3 * observations[:, _SPEED_FEATURE], *rest


def _train(minutes: float, path: str) -> None:
    designs = list(winnable_designs(TRAINING_SEEDS[:16_000]))
    kinds: list[dict[str, Any]] = [{"levels": designs[first::4]} for first in range(4)]
    kinds.append({"level_seed": TRAINING_SEEDS, "difficulty": 7, "cannons": True})
    envs = side_by_side(PLATFORMER, kinds, max_steps=500, rewards={"coin": 0, "kill": 0, "goal": 10})
    for model in training(_RewardedForProgress(envs), 192, 5e-4, minutes):
        model.save(path)


def _wins(model: PPO, levels: list[Level]) -> int:
    return sum(each["outcome"] == "won" for each in results_of(model, PLATFORMER, range(len(levels)), levels=levels))


def main(minutes: float, path: str) -> None:
    if minutes:
        _train(minutes, path)
    model, sets = PPO.load(path), level_sets()
    row = [f"{_wins(model, levels)} of {len(levels)}" for levels in sets.values()]
    print(markdown_table(["won", *sets], [[f"PPO, {model.num_timesteps:,} steps", *row]]))


if __name__ == "__main__":
    main(float(sys.argv[1]), sys.argv[2])
