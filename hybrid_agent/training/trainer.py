"""`mario train hybrid`: for each of its tasks, the networks and then the objectives."""

from pathlib import Path

from hrl_agent.learner import FILE_NAME
from hybrid_agent.agents import AGENTS
from hybrid_agent.model import folder_for
from hybrid_agent.recipe import PLATFORMER_RECIPE, RECIPE
from mario_sim.errors import InputError
from mario_sim.text import read_yaml
from mario_sim.training import Monitor, Request, Training
from svp_planner.training import trainer as svp

_TASKS = AGENTS["hybrid"].tasks


class _InTurn:
    def __init__(self, trainings: dict[str, Training], out: Path) -> None:
        self._trainings, self._out = trainings, out

    def can_resume(self) -> bool:
        """A task that has not been begun overwrites nothing."""
        begun = [task for task in self._trainings if any(map(Path.exists, _files_for(self._out, task)))]
        return all(self._trainings[task].can_resume() for task in begun)

    def run(self, monitor: Monitor) -> str:
        return "; ".join([f"{task}, {training.run(monitor)}" for task, training in self._trainings.items()])


def _tasks_of(request: Request) -> tuple[str, ...]:
    """Settings change the recipes of both, but a whole stored recipe is that of one."""
    if task := request.options.get("task"):
        if task not in _TASKS:
            raise InputError(f"hybrid cannot play the task {task}: it plays {' and '.join(_TASKS)}")
        return (task,)
    stored = read_yaml(request.settings_file) if request.settings_file else {}
    if stored.keys() >= dict(RECIPE).keys():
        return ("platformer" if "task" in stored else "competition",)
    return _TASKS


def _prepare(request: Request) -> Training:
    from hybrid_agent.training.objectives import WithObjectives
    from hybrid_agent.training.ppo import COURSES, PLATFORMER
    from svp_planner.training.run import NetworkTraining

    trainings: dict[str, Training] = {}
    for task in _tasks_of(request):
        default, spec = (RECIPE, COURSES) if task == "competition" else (PLATFORMER_RECIPE, PLATFORMER)
        recipe = svp.recipe_for(request, default)
        networks = NetworkTraining(request._replace(out=folder_for(request.out, task)), recipe, spec)
        trainings[task] = WithObjectives(networks, recipe, task, request.out, request.rng)
    return _InTurn(trainings, request.out)


def _files_for(out: Path, task: str) -> list[Path]:
    return [*svp.TRAINER.files(folder_for(out, task)), folder_for(out, task) / FILE_NAME]


TRAINER = svp.TRAINER._replace(
    prepare=_prepare,
    options=svp.TRAINER.options - {"weights"} | {"task"},
    files=lambda out: [path for task in _TASKS for path in _files_for(out, task)],
)
