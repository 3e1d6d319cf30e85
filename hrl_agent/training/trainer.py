"""`mario train` for the five agents of the SARSA paper."""

import re
from pathlib import Path

from hrl_agent.applicability import check_applicable
from hrl_agent.learner import FILE_NAME, SarsaLearner
from hrl_agent.settings import DEFAULTS
from hrl_agent.training.runs import Run, playable_levels, train_all
from mario_sim.errors import InputError
from mario_sim.tasks.options import WorldOptions
from mario_sim.training import CURVE_CHART, EPISODE_HEADER, EPISODE_ROWS, Monitor, Request, Trainer

_EPISODES = 2000


def _folder_of(run: int, out: Path) -> Path:
    return out / f"run-{run}" if run else out


def _runs_in(out: Path) -> list[int]:
    names = (path.parent.name for path in out.glob(f"run-*/{FILE_NAME}"))
    return [0, *sorted(int(match[1]) for name in names if (match := re.fullmatch("run-([1-9][0-9]{0,3})", name)))]


def _files(out: Path) -> list[Path]:
    tables = [_folder_of(run, out) / FILE_NAME for run in _runs_in(out)]
    return [*tables, out / EPISODE_ROWS, out / EPISODE_HEADER, out / CURVE_CHART]


class TableTraining:
    """Independent runs. Without --runs there is one, or as many as the folder holds."""

    def __init__(self, request: Request) -> None:
        options, worlds = request.options, [request.world]
        if "also_difficulty" in options:
            if request.world.level:
                raise InputError("--also-difficulty is for generated courses, and does not go with --level")
            worlds.append(request.world.changed(difficulty=options["also_difficulty"]))
        episodes, start = options.get("episodes", _EPISODES), options.get("weights")
        inherited = start and SarsaLearner.load(request.agent, start, {}, learning=True)[0].hyperparameters
        hyperparameters, given = request.changed(inherited or DEFAULTS[request.agent])
        check_applicable(request.agent, given, learning=True)
        self._first = Run(request.agent, hyperparameters, tuple(worlds), episodes, request.rng, start=start)
        self._out, self._count = request.out, options.get("runs")
        self._problems: list[str] = []
        for world in worlds:
            playable_levels(world, self._problems.append)

    def can_resume(self) -> bool:
        resumable = [run.checkpoint() is not None for run in self._runs()]
        if (held := _runs_in(self._out)[-1] + 1) > len(resumable):
            raise InputError(f"{self._out} holds {held} runs, which is more than --runs {len(resumable)}")
        return any(resumable)

    def run(self, monitor: Monitor) -> str:
        for problem in self._problems:
            monitor.passed_over(problem)
        return monitor.record_episodes(train_all(self._runs(), monitor.spread))

    def _runs(self) -> list[Run]:
        out, first = self._out.absolute(), self._first  # for workers that started in another folder
        count = self._count or _runs_in(out)[-1] + 1
        return [first._replace(seed=first.seed + run, folder=_folder_of(run, out)) for run in range(count)]


_OPTIONS = frozenset({*WorldOptions.model_fields, "runs", "also_difficulty", "weights", "jobs", "scheduler"})
TRAINER = Trainer(TableTraining, _OPTIONS, _files)
