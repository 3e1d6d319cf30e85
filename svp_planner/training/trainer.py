"""`mario train` for the svp agents and `estimator`. This loads without torch, so that its absence can be reported."""

from pathlib import Path
from typing import TypeVar

from mario_sim.errors import InputError
from mario_sim.text import read_yaml
from mario_sim.training import CURVE_CHART, CURVE_ROWS, Request, Trainer, Training, refuse_without_effect
from svp_planner.agents import SHIPPED
from svp_planner.model import FILE_NAME, Weights
from svp_planner.recipes import RECIPES, MazeRecipe, Recipe, ReplaySettings

CHECKPOINT = "checkpoint.npz"
FITTED_SETTINGS = "estimator", "physics"
"""The parts of its recipe that can differ when an estimator is fitted to a user's controller."""

_FITTING = ReplaySettings(
    decisions=2_000_000, learning_rate=1e-3, optimizer="muon", batch=1024, decay=True, replay_ratio=0.75, trial_steps=24
)
_AnyRecipe = TypeVar("_AnyRecipe", bound=Recipe)


def recipe_for(request: Request, default: _AnyRecipe) -> _AnyRecipe:
    recipe, given = request.changed(default)
    refuse_without_effect(given, recipe.without_effect())
    if path := request.world.physics:
        physics = recipe.physics.changed_by_file(path)
        for key in read_yaml(path):
            in_file, in_recipe = getattr(physics, key), getattr(recipe.physics, key)
            if in_recipe != in_file and (f"physics.{key}" in given or in_recipe != getattr(default.physics, key)):
                raise InputError(f"the setting physics.{key} is {in_recipe}, but --physics {path} has {in_file}")
        recipe = recipe.changed(physics=physics)
    return recipe.scaled(request.options.get("budget", 1))


def _prepare(request: Request) -> Training:
    from svp_planner.training.dqn import MAZES
    from svp_planner.training.run import NetworkTraining

    start = Weights(request.agent, request.options["weights"]) if "weights" in request.options else None
    return NetworkTraining(request, recipe_for(request, RECIPES[request.agent]), MAZES, start)


def _prepare_fitting(request: Request) -> Training:
    from svp_planner.training.fitting import EstimatorFitting

    if "controller" not in request.options:
        raise InputError("training an estimator needs --controller module:Class, the controller to fit it to")
    start = Weights("svp", request.options.get("weights", SHIPPED / "svp"))
    default = MazeRecipe(**start.recipe).changed(estimator=_FITTING, rounds=(1.0,))
    for key, value in request.changed(default)[0]:
        if key not in FITTED_SETTINGS and value != getattr(default, key):
            raise InputError(f"the setting {key} does not apply to training an estimator")
    return EstimatorFitting(request, recipe_for(request, default), start)


def _files(out: Path) -> list[Path]:
    return [out / name for name in (CHECKPOINT, FILE_NAME, CURVE_ROWS, CURVE_CHART)]


TRAINER = Trainer(_prepare, frozenset({"physics", "budget", "device", "jobs", "weights"}), _files, extra="train")
ESTIMATOR_TRAINER = TRAINER._replace(prepare=_prepare_fitting, options=TRAINER.options | {"controller"})
