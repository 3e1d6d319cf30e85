"""A training's progress bars, workers, tables of figures and charts."""

import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.progress import TaskID

from mario_cli.progress import progress_bars, tracked
from mario_cli.reports.charts import chart, write_csv
from mario_cli.reports.learning import draw_returns, summary_of, write_episodes
from mario_cli.workers import ONLY_THIS_PROCESS, Workers
from mario_sim.training import CURVE_CHART, CURVE_ROWS

_PANELS = ("skill", "success", "waypoints reached, exploring"), ("estimator", "error", "squared error of success")


class TerminalMonitor:
    """A `mario_sim.training.Monitor`."""

    def __init__(self, agent: str, out: Path, workers: Workers) -> None:
        self._agent, self._out, self._workers, self._bars = agent, out, workers, progress_bars()
        self._bar_of: dict[str, TaskID] = {}
        self.problems = 0

    def close(self) -> None:
        if self._bar_of:
            self._bars.stop()

    def progress(self, label: str, done: int, total: int, note: str = "") -> None:
        if label not in self._bar_of:
            self._bars.start()
            self._bar_of[label] = self._bars.add_task(label, total=total, completed=done, note=note)
        self._bars.update(self._bar_of[label], total=total, completed=done, note=note)

    def spread(self, work: Callable[[Any], Any], pieces: Sequence[Any]) -> list[Any]:
        workers = ONLY_THIS_PROCESS if len(pieces) == 1 and not self._workers.scheduler else self._workers
        return list(tracked(workers.spread(work, pieces), len(pieces), self._agent))

    def passed_over(self, problem: str) -> None:
        print(f"mario: {problem}", file=sys.stderr)
        self.problems += 1

    def record_curve(self, folder: Path, rows: Sequence[Mapping[str, Any]]) -> None:
        write_csv(folder / CURVE_ROWS, ("network", "decisions", "seconds", "success", "harm", "error"), rows)
        shown = _PANELS if any(row["network"] == "skill" for row in rows) else _PANELS[1:]
        with chart(folder / CURVE_CHART, f"Training {self._agent}", columns=len(shown)) as panels:
            for axes, (network, column, label) in zip(panels, shown, strict=True):
                own = [row for row in rows if row["network"] == network]
                axes.plot([row["decisions"] / 1e6 for row in own], [row[column] for row in own])
                axes.set(title=network, xlabel="million decisions", ylabel=label)

    def record_episodes(self, histories: Sequence[NDArray]) -> str:
        write_episodes(self._out, histories)
        returns = np.array([history["return"] for history in histories])
        with chart(self._out / CURVE_CHART, f"Training {self._agent}") as (axes,):
            draw_returns(axes, returns, self._agent)
        summary = summary_of(returns)
        converged = f"converged after {summary.episodes} episodes" if summary.episodes else "not converged"
        return f"mean return {summary.final:.2f} at the end; {converged}"
