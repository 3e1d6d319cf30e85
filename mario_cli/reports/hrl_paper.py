"""`mario reproduce hrl`: the experiments of Joshi et al."""

from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hrl_agent.settings import DEFAULTS
from hrl_agent.training.runs import Run, train_all
from mario_cli.progress import tracked
from mario_cli.reports.charts import chart
from mario_cli.reports.learning import draw_returns, summary_of, write_episodes
from mario_cli.reports.tables import markdown_table
from mario_cli.workers import Workers
from mario_sim.tasks.options import WorldOptions

_PAPER = {
    "multi-object": ("140.64, 720", "fails"),
    "single-object": ("137.68, 601", "fails"),
    "hrl-plain": ("140.08, 400", "fails"),
    "hrl": ("149.48, 300", "127.64, 1,000"),
    "memory": ("", ""),
}
_DIFFICULTIES = 0, 1


def _cell(returns: NDArray) -> str:
    summary = summary_of(returns)
    return f"{summary.final:.2f} ± {summary.error:.2f}, {f'{summary.episodes:,}' if summary.episodes else 'fails'}"


def reproduce_hrl(out: Path, episodes: int, runs: int, workers: Workers) -> str:
    """Draws figures 3 and 4, and returns the table."""
    trials = list(product(_PAPER, _DIFFICULTIES))
    work = [
        Run(agent, DEFAULTS[agent], (WorldOptions(seed="121", difficulty=difficulty),), episodes, seed)
        for (agent, difficulty), seed in product(trials, range(runs))
    ]
    histories = train_all(work, lambda train, each: list(tracked(workers.spread(train, each), len(each), "runs")))
    returns = {}
    for number, (agent, difficulty) in enumerate(trials):
        own = histories[number * runs :][:runs]
        write_episodes(out / f"{agent}-{difficulty}", own)
        returns[agent, difficulty] = np.array([history["return"] for history in own])
    for difficulty in _DIFFICULTIES:
        title = f"Figure {3 + difficulty}: seed 121, difficulty {difficulty}"
        with chart(out / f"figure{3 + difficulty}.png", title, 2, 2, sharey=True) as panels:
            for axes, letter, agent in zip(panels, "abcd", _PAPER, strict=False):
                draw_returns(axes, returns[agent, difficulty], agent)
                draw_returns(axes, returns["memory", difficulty], "memory", color="grey", linewidth=1)
                axes.set_title(f"({letter}) {agent}")
                axes.legend(loc="lower right")
    heads = ["seed 121", *(f"{who}, difficulty {d}" for d in _DIFFICULTIES for who in ("ours", "paper"))]
    rows = [
        [agent, *(text for d in _DIFFICULTIES for text in (_cell(returns[agent, d]), paper[d]))]
        for agent, paper in _PAPER.items()
    ]
    note = f"Return of the last 100 episodes ± its standard error over {runs} runs, and episodes to converge."
    return f"{markdown_table(heads, rows)}\n\n{note}"
