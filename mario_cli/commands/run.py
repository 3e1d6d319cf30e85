"""`mario run`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from mario_cli.commands.options import (
    AgentName,
    AgentSettings,
    Fast,
    Gif,
    Namespace,
    Results,
    Weights,
    agent_settings,
    checked_world,
    with_world,
)


@with_world
def run(
    agent: AgentName,
    world: dict[str, Any],
    fast: Fast = False,
    record: Annotated[Path | None, typer.Option(metavar="DIR", help="Write a bag to this new folder.")] = None,
    gif: Gif = None,
    out: Results = None,
    in_process: Annotated[bool, typer.Option("--in-process", help="Play the same objects with no ROS.")] = False,
    real_time: Annotated[bool, typer.Option("--real-time", help="Do not wait for late actions.")] = False,
    namespace: Namespace = None,
    params_file: Annotated[Path | None, typer.Option(metavar="FILE", help="A ROS parameter file.")] = None,
    weights: Weights = None,
    settings: AgentSettings = None,
) -> None:
    """Play an agent's graph, with one ROS 2 process for each node.

    Example: mario run svp --maze 7 --gif maze.gif
    """
    from mario_bringup.agents import graph_for
    from mario_bringup.extras import require
    from mario_sim.errors import InputError

    changes, show = agent_settings(settings, weights), sys.stdout.isatty() and not fast
    if in_process:
        if record or real_time or namespace or params_file:
            raise InputError("--record, --real-time, --namespace and --params-file need ROS, and --in-process has none")
        from mario_cli.in_process import run_in_process
        from mario_sim.spectator import Outputs

        outputs = Outputs(out=out, gif=gif, show=show)
        print(f"{agent}: {run_in_process(agent, checked_world(world), changes, outputs, fast)}")
        return
    from mario_bringup.supervisor import supervise

    if fast and real_time:
        raise InputError("--fast and --real-time do not go together")
    require("ros", "mario run", " (Linux x86-64 only), or add --in-process to play without ROS")
    graph = graph_for(agent)
    if params_file:
        graph.apply_file(params_file)
    graph.set_agent(changes)
    graph.set_leader(**world, out=out, gif=gif, show=show, fast=fast or None, real_time=real_time or None)
    if record:
        graph.record(record)
    supervise(graph, namespace)
