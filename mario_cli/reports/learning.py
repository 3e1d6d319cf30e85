"""Summing up, drawing and writing the returns of learning runs, given by [run, episode]."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from mario_cli.reports.charts import write_csv
from mario_sim.kinds import OUTCOME_NAMES
from mario_sim.storage import replacing
from mario_sim.training import EPISODE_HEADER, EPISODE_ROWS

EPISODES_FORMAT = 1

_FINAL_EPISODES = 100
_WINDOW = 50
_TOLERANCE = 0.05
_WINNING_RETURN = 100


class Summary(NamedTuple):
    final: float
    """The mean return of the last 100 episodes, as they were played."""
    error: float
    """Its standard error over the runs."""
    episodes: int | None
    """After so many, the mean over the runs and the latest 50 episodes stays within 5% of `final`.

    None if it never does, or if `final` is less than a win is worth.
    """


def _smoothed(returns: NDArray) -> NDArray:
    return sliding_window_view(returns, min(_WINDOW, returns.shape[-1]), axis=-1).mean(-1)


def summary_of(returns: NDArray) -> Summary:
    finals = returns[:, -_FINAL_EPISODES:].mean(1)
    final, curve = float(finals.mean()), _smoothed(returns.mean(0))
    error = float(finals.std(ddof=1) / np.sqrt(len(finals))) if len(finals) > 1 else 0.0
    below = np.flatnonzero(curve < (1 - _TOLERANCE) * final)
    settled = int(below[-1]) + 1 if len(below) else 0
    converged = final >= _WINNING_RETURN and settled < len(curve)
    return Summary(final, error, settled + returns.shape[1] - len(curve) + 1 if converged else None)


def draw_returns(axes: Any, returns: NDArray, label: str, **style: Any) -> None:
    """The mean over the runs of each episode, faintly, and over 50 episodes."""
    curve = _smoothed(returns.mean(0))
    (line,) = axes.plot(np.arange(returns.shape[1])[-len(curve) :], curve, label=label, **style)
    axes.plot(returns.mean(0), color=line.get_color(), alpha=0.2, linewidth=0.6)
    axes.set(xlabel="episode", ylabel=f"return, mean of {len(returns)} run{'s' * (len(returns) > 1)}")


def write_episodes(folder: Path, histories: Sequence[NDArray]) -> None:
    rows: Any = (
        {"run": run, "episode": episode, "return": total, "steps": steps, "outcome": OUTCOME_NAMES[outcome]}
        for run, history in enumerate(histories)
        for episode, (total, steps, outcome) in enumerate(history.tolist())
    )
    write_csv(folder / EPISODE_ROWS, ("run", "episode", "return", "steps", "outcome"), rows)
    with replacing(folder / EPISODE_HEADER) as file:
        file.write(json.dumps({"format": EPISODES_FORMAT, "describes": EPISODE_ROWS}).encode())
