"""`mario train` for the agents of the SARSA paper."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from hrl_agent.training.runs import History, Run, train
from mario_cli.progress import tracked
from mario_cli.reports.charts import chart, write_csv
from mario_cli.reports.learning import draw_returns, summary_of
from mario_cli.workers import ONLY_THIS_PROCESS, Workers
from mario_sim.kinds import OUTCOME_NAMES
from mario_sim.storage import replacing

EPISODES_FORMAT = 1


def train_all(runs: Sequence[Run], workers: Workers, description: str) -> list[History]:
    train(runs[0]._replace(episodes=1, folder=None))  # refuses bad input, and compiles once for all the workers
    alone = len(runs) == 1 and not workers.scheduler
    return list(tracked((ONLY_THIS_PROCESS if alone else workers).spread(train, runs), len(runs), description))


def write_episodes(folder: Path, histories: Sequence[History]) -> None:
    rows: Any = (
        {"run": run, "episode": episode, "return": total, "steps": steps, "outcome": OUTCOME_NAMES[outcome]}
        for run, history in enumerate(histories)
        for episode, (total, steps, outcome) in enumerate(history.tolist())
    )
    write_csv(folder / "episodes.csv", ("run", "episode", "return", "steps", "outcome"), rows)
    with replacing(folder / "episodes.json") as file:
        file.write(json.dumps({"format": EPISODES_FORMAT, "describes": "episodes.csv"}).encode())


def train_sarsa(first: Run, count: int, out: Path, workers: Workers) -> str:
    """Run 0 keeps its tables in `out`, and run N in a folder run-N there. Returns a line that sums them up."""
    earlier = max((int(path.name[4:]) + 1 for path in out.glob("run-*") if path.name[4:].isdigit()), default=0)
    out = out.absolute()  # for workers that started in another folder
    runs = [
        first._replace(seed=first.seed + n, folder=out / f"run-{n}" if n else out) for n in range(max(count, earlier))
    ]
    histories = train_all(runs, workers, first.agent)
    write_episodes(out, histories)
    returns = np.array([history["return"][: first.episodes] for history in histories])
    with chart(out / "curve.png", f"Training {first.agent}") as (axes,):
        draw_returns(axes, returns, first.agent)
    summary = summary_of(returns)
    converged = f"converged after {summary.episodes} episodes" if summary.episodes else "not converged"
    return f"mean return {summary.final:.2f} at the end; {converged}; tables in {out}"
