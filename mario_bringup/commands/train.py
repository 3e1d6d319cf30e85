"""`mario train`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from mario_bringup.commands.options import AgentSettings, agent_settings, checked_world, with_world


@with_world
def train(
    agent: Annotated[str, typer.Argument(metavar="AGENT", help="A built-in agent that learns.")],
    world: dict[str, Any],
    out: Annotated[Path, typer.Option(metavar="DIR", help="For weights, checkpoints and the learning curve.")],
    budget: Annotated[float, typer.Option(min=1e-6, max=1000, metavar="SHARE", help="Scale a network's training.")] = 1,
    device: Annotated[str, typer.Option(metavar="NAME", help="Where torch trains, such as cuda.")] = "cpu",
    rng: Annotated[int, typer.Option(min=0, max=2**32, metavar="N", help="The seed of training's own randomness.")] = 0,
    settings: AgentSettings = None,
    settings_file: Annotated[Path | None, typer.Option("--settings", metavar="FILE", help="Settings in YAML.")] = None,
) -> None:
    """Train an agent from nothing. After Ctrl-C or a kill, the same command resumes.

    Example: mario train svp --budget 0.1 --out runs/svp
    """
    from mario_bringup.extras import require
    from mario_sim.errors import InputError
    from svp_planner.recipes import RECIPES

    if agent not in RECIPES:
        raise InputError(f"cannot train '{agent}' (known: {', '.join(RECIPES)})")
    if unused := set(world) - {"physics"}:
        raise InputError(f"{agent} makes its own terrain to train on, so --{min(unused)} does not apply")
    recipe = RECIPES[agent].changed_by_file(settings_file) if settings_file else RECIPES[agent]
    recipe = recipe.changed(**agent_settings(settings)).scaled(budget)
    if physics := checked_world(world).physics:
        recipe = recipe.changed(physics=recipe.physics.changed_by_file(physics))
    require("train", "training a network")
    from mario_bringup.training.svp import train_svp

    print(f"{agent}: {train_svp(agent, recipe, out, rng, device)}")
