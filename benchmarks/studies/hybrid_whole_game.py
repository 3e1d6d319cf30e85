"""`hybrid` on the whole game, beside its own controller with no planner. Argument, if any: a folder of weights."""

import sys
from collections import Counter
from functools import partial
from typing import Any

from benchmarks.studies.level_sets import level_sets
from hybrid_agent.platformer.controller import PlatformerController
from mario_bringup.pipeline import make_agent
from mario_cli.reports.tables import markdown_table
from mario_cli.workers import Workers
from mario_sim import Level
from mario_sim.snapshot import Snapshot
from mario_sim.tasks.episode import Episode, play
from mario_sim.tasks.spec import EpisodeSpec

_AHEAD = 6  # columns, as far as the planner's waypoints are on level ground
_LEVELS_A_JOB = 50


class WithoutPlanner:
    """The waypoint is always straight toward the exit, level with where Mario last stood."""

    def __init__(self, **settings: Any) -> None:
        self._controller, self._row = PlatformerController(**settings), 0

    def act(self, snapshot: Snapshot) -> int:
        column, row = snapshot.mario_cell
        if snapshot.step == 0 or snapshot.bodies[0]["on_ground"]:
            self._row = row
        return self._controller.act(snapshot, (column + _AHEAD, self._row), None)


def _endings(planning: bool, settings: dict[str, Any], levels: list[Level]) -> Counter[str]:
    agent: Any = make_agent("hybrid", settings, "platformer") if planning else WithoutPlanner(**settings)
    return Counter(play(agent, Episode(EpisodeSpec.of("platformer", level)))["cause"] or "won" for level in levels)


def main(settings: dict[str, Any]) -> None:
    sets, rows = level_sets(), []
    for name, planning in (("`hybrid`", True), ("its controller alone", False)):
        rows.append([name])
        for label, levels in sets.items():
            jobs = [levels[first : first + _LEVELS_A_JOB] for first in range(0, len(levels), _LEVELS_A_JOB)]
            endings = sum(Workers().spread(partial(_endings, planning, settings), jobs), Counter[str]())
            rows[-1].append(f"{endings['won']} of {len(levels)}")
            print(f"{name}, {label}: {dict(endings.most_common())}", file=sys.stderr, flush=True)
    print(markdown_table(["won", *sets], rows))


if __name__ == "__main__":
    main({"weights": sys.argv[1]} if sys.argv[1:] else {})
