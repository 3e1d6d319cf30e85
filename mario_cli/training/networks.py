"""`mario train svp`, `svp-basis`, `svp-flexi` and `hybrid`."""

from contextlib import closing
from itertools import takewhile
from pathlib import Path
from typing import Any

from hybrid_agent.recipe import DECISIONS_A_PREFERENCE_EPISODE, RECIPE
from hybrid_agent.training.policy import COURSES
from hybrid_agent.training.preferences import learn_preferences
from mario_cli.progress import progress_bars
from mario_cli.reports.charts import chart, write_csv
from mario_sim.errors import InputError
from mario_sim.stopping import Interrupted, stop_requests
from svp_planner.recipes import RECIPES, Recipe
from svp_planner.training.session import MAZES, Session


def recipe_of(agent: str) -> Recipe:
    return RECIPE if agent == "hybrid" else RECIPES[agent]


def train_networks(agent: str, recipe: Recipe, out: Path, rng: int, device: str, threads: int | None) -> str:
    """Returns a line that sums up the run."""
    if recipe.sight.errands != (agent == "hybrid"):
        raise InputError("sight.errands belongs to hybrid, and to it alone")
    session = Session(agent, recipe, COURSES if agent == "hybrid" else MAZES, out, rng, device, threads)
    with stop_requests() as stop, progress_bars() as bars:
        bar = bars.add_task(agent, total=session.total, completed=session.decisions, note="making terrain")
        with closing(session.run()) as ticks:
            for network in takewhile(lambda _: not stop.requested, ticks):
                success = f", {session.curve[-1]['success']:.1%} of waypoints reached" if session.curve else ""
                bars.update(bar, completed=session.decisions, note=network + success)
        _draw_curve(agent, session.curve, out)
        if agent == "hybrid" and not stop.requested:
            episodes = recipe.skill.decisions // DECISIONS_A_PREFERENCE_EPISODE + 1
            bar = bars.add_task("objectives", total=episodes, note="")
            for played in takewhile(
                lambda _: not stop.requested, learn_preferences(out, episodes, recipe.physics, rng)
            ):
                bars.update(bar, completed=played)
    if stop.requested:
        raise Interrupted(f"stopped at {session.decisions / session.total:.0%}; the same command resumes")
    last = session.curve[-1]
    return (
        f"{session.total:,} decisions in {last['seconds'] / 60:.1f} min; the skill reaches {last['success']:.1%} "
        f"of its waypoints; the estimator's squared error is {last['error']:.3f}; play with --weights {out}"
    )


def _draw_curve(agent: str, curve: list[dict[str, Any]], out: Path) -> None:
    write_csv(out / "curve.csv", ("network", "decisions", "seconds", "success", "harm", "error"), curve)
    lines = (("skill", "success", "waypoints reached, exploring"), ("estimator", "error", "squared error of success"))
    with chart(out / "curve.png", f"Training {agent}", columns=2) as panels:
        for axes, (network, column, label) in zip(panels, lines, strict=True):
            rows = [row for row in curve if row["network"] == network]
            axes.plot([row["decisions"] / 1e6 for row in rows], [row[column] for row in rows])
            axes.set(title=network, xlabel="million decisions", ylabel=label)
