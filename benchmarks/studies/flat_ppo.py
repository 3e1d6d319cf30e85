"""A baseline for `hybrid`: Stable-Baselines3's PPO on the flat observation. Argument: minutes to train for."""

import sys

from benchmarks.environments import COURSE
from benchmarks.studies.ppo import TRAINING_SEEDS, results_of, side_by_side, training
from benchmarks.studies.scoring import won_and_return
from mario_cli.reports.tables import markdown_table

DIFFICULTIES = 0, 1, 3, 5
SCORED_SEEDS = range(10_000, 11_000)


def main(minutes: float) -> None:
    envs = side_by_side(COURSE, [{"difficulty": d} for d in DIFFICULTIES], level_seed=TRAINING_SEEDS)
    *_, model = training(envs, 128, 1e-3, minutes)
    scores = [won_and_return(results_of(model, COURSE, SCORED_SEEDS, difficulty=d)) for d in DIFFICULTIES]
    heads = ["won, mean return", *(f"difficulty {d}" for d in DIFFICULTIES)]
    print(markdown_table(heads, [[f"PPO, {model.num_timesteps:,} steps", *scores]]))


if __name__ == "__main__":
    main(float(sys.argv[1]))
