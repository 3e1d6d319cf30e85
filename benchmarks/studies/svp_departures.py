"""What each of `svp`'s departures from the paper is worth. Arguments: a task file, and a folder to train in."""

import sys
from contextlib import closing
from pathlib import Path

from benchmarks.studies.scoring import results_of, times_par, won
from mario_bringup.pipeline import make_agent
from mario_cli.reports.tables import markdown_table
from mario_cli.training.monitor import TerminalMonitor
from mario_cli.workers import ONLY_THIS_PROCESS
from mario_sim.tasks.options import WorldOptions
from mario_sim.tasks.worlds import Specs
from mario_sim.training import Request
from svp_planner.recipes import RECIPES
from svp_planner.training.dqn import MAZES as MAZE_TRAINING
from svp_planner.training.run import NetworkTraining

BRIEF = RECIPES["svp"].scaled(0.03).changed(rounds=(1,))
MAZES, COURSES = 300, 30

TRAINING = {
    "nothing": {},
    "varied terrain": {"terrain": "paper"},
    "the wider, mirrored, flood-filled window": {"sight": dict(RECIPES["svp-flexi"].sight) | {"landing": True}},
    "landing on waypoints": {"sight": {"landing": False}},
    "learning harm": {"skill": {"caution": 0}},
    "Muon, cross-entropy and the warm start": {
        "skill": {"optimizer": "adam", "loss": "huber"},
        "estimator": {"optimizer": "adam"},
        "warm_estimator": False,
    },
}
PLANNING = {
    "duration in a step's cost": {"duration_weight": 0, "long_step_weight": 0},
    "remembering failures": {"failure_cost": 0},
    "shortcuts": {"shortcuts": False},
    "waypoints in the air": {"air_waypoints": False},
    "thinned waypoints": {"spacing": 1},
}


def main(tasks: Path, folder: Path) -> None:
    trials = {}
    for number, (name, changes) in enumerate(TRAINING.items()):
        request = Request("svp", folder / str(number), options={"jobs": 1})
        with closing(TerminalMonitor("svp", request.out, ONLY_THIS_PROCESS)) as monitor:
            NetworkTraining(request, BRIEF.changed(**changes), MAZE_TRAINING).run(monitor)
        trials[name] = {"weights": request.out}
    trials |= {name: trials["nothing"] | changes for name, changes in PLANNING.items()}
    benchmark = list(Specs.of(WorldOptions(tasks=tasks), "navigation"))[:MAZES]
    unfamiliar = list(Specs.of(WorldOptions(maze=f"0-{MAZES - 1}", family="held-out"), "navigation"))
    courses = list(Specs.of(WorldOptions(seed=f"0-{COURSES - 1}", difficulty=8), "navigation"))
    rows = []
    for name, settings in trials.items():
        agent = make_agent("svp", settings)
        results = results_of(agent, benchmark)
        rows.append(
            [name, won(results), times_par(results), *(won(results_of(agent, s)) for s in (unfamiliar, courses))]
        )
    print(markdown_table(["taken away", "benchmark", "times par", "held-out shapes", "courses"], rows))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
