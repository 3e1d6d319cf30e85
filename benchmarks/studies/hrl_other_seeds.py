"""`hrl` on ten seeds that its settings were not chosen on: beside `memory`, and with tables from other levels."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.studies.scoring import results_of, won_and_return
from hrl_agent.agent import SHIPPED
from hrl_agent.settings import DEFAULTS
from hrl_agent.training.runs import Run, train
from mario_bringup.pipeline import make_agent
from mario_cli.reports.tables import markdown_table
from mario_sim.tasks.options import WorldOptions
from mario_sim.tasks.worlds import Specs

SEEDS = range(401, 411)
DIFFICULTIES = 0, 1


def returns(agent: str, seed: int, difficulty: int, episodes: int, start: Path | None = None) -> np.ndarray:
    return train(
        Run(agent, DEFAULTS[agent], (WorldOptions(seed=seed, difficulty=difficulty),), episodes, 0, start=start)
    )["return"]


def main() -> None:
    learned = {(a, s, d): returns(a, s, d, 2000) for a in ("hrl", "memory") for s in SEEDS for d in DIFFICULTIES}
    columns = [(agent, difficulty) for difficulty in DIFFICULTIES for agent in ("hrl", "memory")]
    finals = np.array([[learned[agent, seed, d][-100:].mean() for agent, d in columns] for seed in SEEDS])
    rows = [
        [str(name), *(f"{x:.1f}" for x in row)]
        for name, row in zip([*SEEDS, "mean"], [*finals, finals.mean(0)], strict=True)
    ]
    print(markdown_table(["seed", *(f"{agent}, difficulty {d}" for agent, d in columns)], rows), end="\n\n")
    with TemporaryDirectory() as name:
        many = Path(name)
        worlds = tuple(WorldOptions(seed="1000-1999", difficulty=d) for d in DIFFICULTIES)
        train(Run("hrl", DEFAULTS["hrl"], worlds, 4000, 0, many))
        rows = []
        for label, start in (("none", None), ("seed 121", SHIPPED / "hrl"), ("seeds 1000-1999", many)):
            rows.append([label])
            for difficulty in DIFFICULTIES:
                agent = make_agent("hrl", {"weights": str(start or "none"), "learn": False})
                specs = list(
                    Specs.of(WorldOptions(seed=f"{SEEDS[0]}-{SEEDS[0] + 199}", difficulty=difficulty), "competition")
                )
                warm = np.mean([returns("hrl", seed, difficulty, 100, start) for seed in SEEDS])
                rows[-1] += [won_and_return(results_of(agent, specs)), f"{warm:.1f}"]
    heads = [f"{what}, difficulty {d}" for d in DIFFICULTIES for what in ("first sight", "first 100 episodes")]
    print(markdown_table(["tables from", *heads], rows))


if __name__ == "__main__":
    main()
