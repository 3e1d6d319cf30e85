"""`mario train svp`, `svp-basis` and `svp-flexi`."""

from contextlib import closing
from pathlib import Path
from typing import Any

from mario_bringup.progress import progress_bars
from mario_bringup.reports.charts import chart, write_csv
from mario_sim.stopping import Interrupted, stop_requests
from svp_planner.recipes import Recipe
from svp_planner.training.session import Session


def train_svp(agent: str, recipe: Recipe, out: Path, rng: int, device: str) -> str:
    """Returns a line that sums up the run."""
    session = Session(agent, recipe, out, rng, device)
    with stop_requests() as stop, progress_bars() as bars, closing(session.run()) as ticks:
        bar = bars.add_task(agent, total=session.total, completed=session.decisions, note="making terrain")
        for network in ticks:
            success = f", {session.curve[-1]['success']:.1%} of waypoints reached" if session.curve else ""
            bars.update(bar, completed=session.decisions, note=network + success)
            if stop.requested:
                break
    _draw_curve(agent, session.curve, out)
    if stop.requested:
        raise Interrupted(f"stopped at {session.decisions / session.total:.0%}; the same command resumes")
    last = session.curve[-1]
    return (
        f"{session.total:,} decisions in {last['seconds'] / 60:.1f} min; the skill reaches {last['success']:.1%} "
        f"of its waypoints; the estimator's squared error is {last['error']:.3f}; play with --weights {out}"
    )


def _draw_curve(agent: str, curve: list[dict[str, Any]], out: Path) -> None:
    write_csv(out / "curve.csv", ("network", "decisions", "seconds", "success", "error"), curve)
    lines = (("skill", "success", "waypoints reached, exploring"), ("estimator", "error", "squared error of success"))
    with chart(out / "curve.png", f"Training {agent}", columns=2) as panels:
        for axes, (network, column, label) in zip(panels, lines, strict=True):
            rows = [row for row in curve if row["network"] == network]
            axes.plot([row["decisions"] / 1e6 for row in rows], [row[column] for row in rows])
            axes.set(title=network, xlabel="million decisions", ylabel=label)
