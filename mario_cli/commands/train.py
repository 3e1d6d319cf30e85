"""`mario train`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from mario_cli.commands.options import AgentSettings, Jobs, Scheduler, agent_settings, checked_world, with_world

_NETWORK_AGENTS = ("svp", "svp-basis", "svp-flexi", "hybrid")


@with_world
def train(
    agent: Annotated[str, typer.Argument(metavar="AGENT", help="A built-in agent that learns.")],
    world: dict[str, Any],
    out: Annotated[Path, typer.Option(metavar="DIR", help="For weights, checkpoints and the learning curve.")],
    episodes: Annotated[
        int | None, typer.Option(min=1, max=10**8, metavar="N", help="Tables: episodes a run. [default: 2000]")
    ] = None,
    runs: Annotated[
        int | None, typer.Option(min=1, max=10**4, metavar="R", help="Tables: independent runs. [default: 1]")
    ] = None,
    also_difficulty: Annotated[
        int | None, typer.Option(metavar="D", help="Tables: take turns with this difficulty.")
    ] = None,
    weights: Annotated[Path | None, typer.Option(metavar="DIR", help="Tables: start from these.")] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    budget: Annotated[
        float | None, typer.Option(min=1e-6, max=1000, metavar="SHARE", help="Networks: scale the training.")
    ] = None,
    device: Annotated[
        str | None, typer.Option(metavar="NAME", help="Networks: where torch trains. [default: cpu]")
    ] = None,
    rng: Annotated[int, typer.Option(min=0, max=2**32, metavar="N", help="The seed of training's own randomness.")] = 0,
    settings: AgentSettings = None,
    settings_file: Annotated[Path | None, typer.Option("--settings", metavar="FILE", help="Settings in YAML.")] = None,
) -> None:
    """Train networks (the svp agents, hybrid) or tables (the others). After Ctrl-C or a kill, the same command resumes.

    Example: mario train hrl --seed 121 --difficulty 1 --episodes 1000 --out runs/hrl
    """
    from hrl_agent.settings import DEFAULTS
    from mario_bringup.extras import require
    from mario_cli.workers import Workers
    from mario_sim.errors import InputError

    def refuse(**options: Any) -> None:
        if given := [name.replace("_", "-") for name, value in options.items() if value is not None]:
            raise InputError(f"--{given[0]} does not apply to training {agent}")

    def changed(defaults: Any) -> Any:
        return (defaults.changed_by_file(settings_file) if settings_file else defaults).changed(
            **agent_settings(settings)
        )

    chosen = checked_world(world)
    if agent in _NETWORK_AGENTS:
        refuse(
            **world | {"physics": None},
            episodes=episodes,
            runs=runs,
            also_difficulty=also_difficulty,
            scheduler=scheduler,
            weights=weights,
        )
        require("train", "training a network")
        from mario_cli.training.networks import recipe_of, train_networks

        recipe = changed(recipe_of(agent)).scaled(budget or 1)
        if chosen.physics:
            recipe = recipe.changed(physics=recipe.physics.changed_by_file(chosen.physics))
        summary = train_networks(agent, recipe, out, rng, device or "cpu", jobs)
    elif agent in DEFAULTS:
        refuse(budget=budget, device=device)
        from hrl_agent.training.runs import Run
        from mario_cli.training.sarsa import train_sarsa

        worlds = (chosen,) if also_difficulty is None else (chosen, chosen.changed(difficulty=also_difficulty))
        first = Run(agent, changed(DEFAULTS[agent]), worlds, episodes or 2000, rng, start=weights)
        summary = train_sarsa(first, runs or 1, out, Workers(jobs, scheduler))
    else:
        raise InputError(f"cannot train '{agent}' (known: {', '.join(dict.fromkeys([*_NETWORK_AGENTS, *DEFAULTS]))})")
    print(f"{agent}: {summary}")
