"""`mario train`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from mario_cli.commands.options import (
    AgentSettings,
    Jobs,
    Scheduler,
    checked_world,
    refuse_options,
    typed_settings,
    with_world,
)


@with_world
def train(
    agent: Annotated[str, typer.Argument(metavar="AGENT", help="A built-in agent that learns, or estimator.")],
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
    weights: Annotated[Path | None, typer.Option(metavar="DIR", help="Start from these weights or tables.")] = None,
    controller: Annotated[
        str | None, typer.Option(metavar="module:Class", help="estimator: the controller to fit svp's estimator to.")
    ] = None,
    task: Annotated[
        str | None, typer.Option(metavar="NAME", help="hybrid: train for this task alone. [default: both]")
    ] = None,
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
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Remove an earlier training from DIR first.")] = False,
    resume: Annotated[
        bool, typer.Option("--resume", help="Carry on from DIR, as the same command does anyway.")
    ] = False,
) -> None:
    """Train networks (the svp agents, hybrid) or tables (the others). After Ctrl-C or a kill, the same command resumes.

    Example: mario train hrl --seed 121 --difficulty 1 --episodes 1000 --out runs/hrl
    """
    from contextlib import closing

    from mario_bringup.agents import BUILT_IN
    from mario_bringup.extras import require
    from mario_cli.training.controller import UsersController
    from mario_cli.training.folder import claimed_folder
    from mario_cli.training.monitor import TerminalMonitor
    from mario_cli.workers import Workers
    from mario_sim.errors import InputError
    from mario_sim.importing import load_named
    from mario_sim.text import value_of
    from mario_sim.training import Request
    from svp_planner.training.trainer import ESTIMATOR_TRAINER

    trainers = {name: load_named(each.trainer, "trainer") for name, each in BUILT_IN.items() if each.trainer}
    trainers["estimator"] = ESTIMATOR_TRAINER
    if agent not in trainers:
        raise InputError(f"cannot train '{agent}' (known: {', '.join(trainers)})")
    if overwrite and resume:
        raise InputError("--resume and --overwrite do not go together")
    trainer = trainers[agent]
    tables = {"episodes": episodes, "runs": runs, "also_difficulty": also_difficulty, "weights": weights}
    networks = {"budget": budget, "device": device, "task": task, "controller": controller}
    given = tables | networks | {"jobs": jobs, "scheduler": scheduler}
    options: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    refuse_options(f"training {agent}", **{name: True for name in world | options if name not in trainer.options})
    if trainer.extra:
        require(trainer.extra, f"training {agent}")
    typed, playing = typed_settings(settings), f"--weights {out}"
    if controller is not None:
        options["controller"] = watched = UsersController(controller, typed)
        typed = {key: value for key, value in typed.items() if key not in watched.settings}
        playing = f"svp --controller {controller} {playing}"
    changes = {key: value_of(value) for key, value in typed.items()}
    request = Request(agent, out, rng, options, checked_world(world), changes, settings_file)
    training = trainer.prepare(request)
    with (
        claimed_folder(request, training, trainers, overwrite, resume),
        closing(TerminalMonitor(agent, out, Workers(jobs, scheduler))) as monitor,
    ):
        summary = training.run(monitor)
    print(f"{agent}: {summary}; play with {playing}")
    if monitor.problems:
        raise InputError(f"trained without {monitor.problems} of the level files, named above")
