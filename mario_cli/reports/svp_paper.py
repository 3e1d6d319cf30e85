"""`mario reproduce svp`: the experiments of Dann et al., section 5."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mario_bringup.pipeline import make_agent
from mario_bringup.run import resolve_run
from mario_cli.progress import tracked
from mario_cli.reports.charts import chart
from mario_cli.reports.tables import markdown_table, share_with_interval
from mario_cli.workers import Workers
from mario_sim.drawing.picture import Marks, Painter
from mario_sim.levels.mazes import generate_maze
from mario_sim.physics import FRAMES_PER_SECOND
from mario_sim.tasks.episode import Episode, play
from mario_sim.tasks.results import Result, ResultsFile
from mario_sim.tasks.spec import EpisodeSpec


class _Entrant(NamedTuple):
    agent: str
    settings: dict[str, Any]
    paper: tuple[str, str]
    """Its success within 15 s and 30 s."""


_ENTRANTS = {
    "svp-basis": _Entrant("svp-basis", {}, ("97.1%", "98.6%")),
    "svp-flexi": _Entrant("svp-flexi", {}, ("90.0%", "95.1%")),
    "svp-basis k=0": _Entrant("svp-basis", {"k": 0}, ("85.4%", "")),
    "svp-basis k=1": _Entrant("svp-basis", {"k": 1}, ("57.2%", "")),
    "astar": _Entrant("astar", {}, ("", "")),
    "svp": _Entrant("svp", {}, ("", "")),
}
_SECONDS = 15, 30
_MAZES_A_JOB = 50


def _spec(seed: int) -> EpisodeSpec:
    maze = generate_maze(seed, "paper")
    return EpisodeSpec.of("navigation", maze.level, maze.goal, limit=_SECONDS[-1] * FRAMES_PER_SECOND).named(seed)


def _play_mazes(seeds: range) -> dict[str, list[Result]]:
    """Every entrant plays each maze, which takes longer to make than to play."""
    specs = list(map(_spec, seeds))
    agents = {name: make_agent(entrant.agent, entrant.settings) for name, entrant in _ENTRANTS.items()}
    return {name: [play(agent, Episode(spec)) for spec in specs] for name, agent in agents.items()}


def _results_file(out: Path, name: str) -> ResultsFile:
    entrant = _ENTRANTS[name]
    player = resolve_run(entrant.agent, settings=entrant.settings).player
    return ResultsFile(out / f"{name.replace(' ', '-')}.jsonl", player)


def _draw_success(path: Path, title: str, times: dict[str, NDArray], names: list[str]) -> None:
    seconds = np.linspace(0, _SECONDS[-1], 300)
    with chart(path, title) as (axes,):
        for name in names:
            axes.plot(
                seconds, 100 * np.searchsorted(np.sort(times[name]), seconds, "right") / len(times[name]), label=name
            )
        axes.set(xlabel="time taken (s)", ylabel="goals reached (%)", ylim=(0, 101), xlim=(0, _SECONDS[-1]))
        axes.legend(loc="lower right")


def _draw_waypoints(path: Path, seed: int) -> None:
    names = "svp-basis", "svp-flexi", "svp"
    with chart(path, f"Figure 7: first plans in maze {seed}", columns=len(names)) as panels:
        for axes, name in zip(panels, names, strict=True):
            agent: Any = make_agent(name)
            episode = Episode(_spec(seed))
            agent.act(episode.snapshot())
            axes.imshow(Painter(episode.spec.level).rgb(episode.game, Marks(episode.goal, agent.overlay)))
            axes.set_title(f"{name}: {len(agent.overlay.plan)} waypoints")
            axes.set_axis_off()


def reproduce_svp(out: Path, episodes: int, workers: Workers) -> str:
    """Draws figures 6 to 8, keeps every result, and returns the table."""
    _draw_waypoints(out / "figure7.png", 0)  # which also compiles once for all the workers
    batches = [range(episodes)[first : first + _MAZES_A_JOB] for first in range(0, episodes, _MAZES_A_JOB)]
    seconds: dict[str, list[float]] = {name: [] for name in _ENTRANTS}
    with ExitStack() as stack:
        files = {name: stack.enter_context(_results_file(out, name)) for name in _ENTRANTS}
        for batch in tracked(workers.spread(_play_mazes, batches), len(batches), "mazes"):
            for name, results in batch.items():
                for result in results:
                    files[name].add(result)
                    seconds[name].append(result["frames"] / FRAMES_PER_SECOND if result["outcome"] == "won" else np.inf)
    times = {name: np.array(values) for name, values in seconds.items()}
    _draw_success(out / "figure6.png", "Figure 6: SVP against A*", times, ["svp-basis", "svp-flexi", "astar", "svp"])
    thresholds = ["svp-basis", "svp-basis k=0", "svp-basis k=1"]
    _draw_success(out / "figure8.png", "Figure 8: the replanning threshold (k = 0.2 by default)", times, thresholds)
    heads = [f"{episodes:,} mazes", *(f"{who}, {limit} s" for limit in _SECONDS for who in ("ours", "paper"))]
    rows = [[name] for name in _ENTRANTS]
    for row, entrant in zip(rows, _ENTRANTS.values(), strict=True):
        for limit, paper in zip(_SECONDS, entrant.paper, strict=True):
            row += [share_with_interval(int((times[row[0]] <= limit).sum()), episodes), paper]
    return f"{markdown_table(heads, rows)}\n\nGoals reached in time, with 95% confidence intervals."
