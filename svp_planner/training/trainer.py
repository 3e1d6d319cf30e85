"""`mario train svp`, `svp-basis` and `svp-flexi`. This loads without torch, so that its absence can be reported."""

from pathlib import Path
from typing import TypeVar

from mario_sim.errors import InputError
from mario_sim.text import read_yaml
from mario_sim.training import CURVE_CHART, CURVE_ROWS, Request, Trainer, Training, refuse_without_effect
from svp_planner.model import FILE_NAME
from svp_planner.recipes import RECIPES, Recipe

CHECKPOINT = "checkpoint.npz"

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

    return NetworkTraining(request, recipe_for(request, RECIPES[request.agent]), MAZES)


def _files(out: Path) -> list[Path]:
    return [out / name for name in (CHECKPOINT, FILE_NAME, CURVE_ROWS, CURVE_CHART)]


TRAINER = Trainer(_prepare, frozenset({"physics", "budget", "device", "jobs"}), _files, extra="train")
