"""`mario run`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from mario_cli.commands.options import (
    AgentName,
    AgentSettings,
    Controller,
    Fast,
    Gif,
    Namespace,
    Overwrite,
    ParamsFile,
    Planner,
    Results,
    Rrd,
    TaskName,
    View,
    Weights,
    refuse_options,
    typed_settings,
    with_world,
)


@with_world
def run(
    agent: AgentName,
    world: dict[str, Any],
    task: TaskName = None,
    fast: Fast = False,
    record: Annotated[Path | None, typer.Option(metavar="DIR", help="Write a bag to this new folder.")] = None,
    gif: Gif = None,
    view: View = False,
    rrd: Rrd = None,
    out: Results = None,
    overwrite: Overwrite = False,
    in_process: Annotated[bool, typer.Option("--in-process", help="Play the same objects with no ROS.")] = False,
    real_time: Annotated[bool, typer.Option("--real-time", help="Do not wait for late actions.")] = False,
    stay_open: Annotated[bool, typer.Option("--stay-open", help="At the end, wait for a new goal or level.")] = False,
    take_over: Annotated[
        Path | None, typer.Option(metavar="BAG|RESULTS", help="Play on from a step of this bag or results file.")
    ] = None,
    episode: Annotated[int | None, typer.Option(min=0, metavar="N", help="The episode to take over.")] = None,
    step: Annotated[int | None, typer.Option(min=0, metavar="N", help="The step to take over at.")] = None,
    namespace: Namespace = None,
    params_file: ParamsFile = None,
    planner: Planner = None,
    controller: Controller = None,
    weights: Weights = None,
    settings: AgentSettings = None,
) -> None:
    """Play an agent's graph, with one ROS 2 process for each node.

    Example: mario run svp --maze 7 --gif maze.gif
    """
    from mario_bringup.bags import whole_of
    from mario_bringup.extras import require
    from mario_bringup.run import resolve_run
    from mario_sim.errors import InputError

    if fast and real_time:
        raise InputError("--fast and --real-time do not go together")
    if in_process:
        refuse_options("--in-process, which has no ROS", record=record, real_time=real_time, namespace=namespace)
    else:
        require("ros", "mario run", " (Linux x86-64 only), or add --in-process to play without ROS")
    flags = {"fast": fast, "real_time": real_time, "stay_open": stay_open, "overwrite": overwrite, "view": view}
    arguments = world | {"task": task, "out": out, "gif": gif, "rrd": rrd}
    arguments |= {name: True for name, flag in flags.items() if flag}
    if take_over:
        from mario_cli.taking_over import take_over_arguments

        refuse_options("--take-over, which plays the recording's world", **world)
        arguments |= take_over_arguments(take_over, episode, step, task)
    else:
        refuse_options("a run without --take-over", episode=episode, step=step)
    changes = typed_settings(settings, weights, planner=planner, controller=controller)
    resolved = resolve_run(agent, arguments, changes, params_file, record, in_process)
    if take_over:
        resolved = replace(resolved, files=(*resolved.files, whole_of(take_over)))
    if sys.stdout.isatty() and not fast:
        resolved.given.setdefault("show", True)
    if in_process:
        from mario_cli.in_process import run_in_process

        run_in_process(resolved)
    else:
        from mario_bringup.supervisor import supervise

        supervise(resolved, namespace)
