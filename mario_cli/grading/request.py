"""What `mario eval` makes of a request: whether its agent is trusted, and what is refused before any episode."""

import io
import os
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stderr
from copy import deepcopy
from pathlib import Path
from typing import Any

from mario_bringup.agents import BUILT_IN
from mario_bringup.extras import require
from mario_bringup.run import Run, resolve_run
from mario_cli.evaluation import Work, evaluation_of, refuse_idle_settings
from mario_cli.grading.contestant import Limits
from mario_cli.grading.referee import Referee, needs_ros
from mario_sim.errors import InputError
from mario_sim.jit import announce_compiling
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.options import SOURCE_OF, WorldOptions
from mario_sim.tasks.worlds import Specs

_ROUTE, _OBEYED = "mario eval", ("fast", "out", "gif", "overwrite")


def resolve_graded(
    agent: str, arguments: Mapping[str, Any], settings: Mapping[str, Any], params_file: Path | None, limits: Limits
) -> Run:
    with _importing(agent, limits):
        run = resolve_run(agent, arguments, settings, params_file, needs_simulator=True)
    graph = run.graph
    if graph.running("keyboard"):
        raise InputError(f"{agent} is a person at the keyboard: use mario run {agent}, or mario play")
    if graph.running("player") or len(graph.running("simulator")) != 1 or not graph.players:
        raise InputError(f"{agent} cannot be scored: that takes a node that plays, one simulator and no bag's player")
    for node in graph.running("recorder"):
        print(f"{agent}: eval leaves out the node '{node.name}': to record, use mario run.", file=sys.stderr)
        del graph.nodes[node.name]
    if _has_users_code(run):
        _keep_to_the_world_asked_for(run, arguments, params_file)
    return run


def _has_users_code(run: Run) -> bool:
    return needs_ros(run) or any(part.source_files() for part in run.parts)


def _keep_to_the_world_asked_for(run: Run, arguments: Mapping[str, Any], params_file: Path | None) -> None:
    """Where the request names its levels, a submission's graph file cannot add, say, a longer time limit."""
    (simulator,) = (asked := deepcopy(run.graph)).running("simulator")
    simulator.parameters = {}
    if params_file:
        with redirect_stderr(io.StringIO()):  # its notices have been given
            asked.apply_file(params_file)
    simulator.change({key: value for key, value in arguments.items() if value is not None})
    ignored = [key for key in run.given if key in WorldOptions.model_fields and key not in simulator.parameters]
    if ignored and simulator.parameters.keys() & set(SOURCE_OF.values()):
        print(f"{run.name}: the request names the world, so eval ignores {', '.join(ignored)}.", file=sys.stderr)
        for key in ignored:
            del run.given[key]


@contextmanager
def _importing(name: str, limits: Limits) -> Iterator[None]:
    """Reading a request imports the submission's modules, which may exit, or never come back."""

    def give_up() -> None:
        print(f"mario: {name} could not start: importing it took over {limits.startup:g} s", file=sys.stderr)
        os._exit(1)

    timer = threading.Timer(min(limits.startup, threading.TIMEOUT_MAX), give_up)
    timer.start()
    try:
        yield
    except SystemExit as error:
        raise InputError(f"{name} could not start: it exits as it is imported ({error!r})") from None
    finally:
        timer.cancel()


def work_for(run: Run, limits: Limits) -> Work:
    """Our own agents play in this process, with no clock, unless a limit is given."""
    if not (_has_users_code(run) or limits.model_fields_set):
        return evaluation_of(run, _ROUTE, _OBEYED)
    refuse_idle_settings(run, _ROUTE, _OBEYED)
    if needs_ros(run):
        require("ros", f"{run.name} has nodes of its own, and so")
    announce_compiling()
    return Referee(run, limits, learns=_warm_up_what_is_ours(run))


def _warm_up_what_is_ours(run: Run) -> bool:
    """Compiled now, it takes none of the submission's time. Returns whether one of our stages learns."""
    for _, spec in Specs.of(run.settings(WorldOptions), run.task).playable(lambda _: None):
        episode = Episode(spec)
        episode.snapshot()
        episode.step(0)
        break
    parts = [part.on(run.task) for part in run.parts]
    ours = [part.make(stage) for part in parts for stage in part.stages if part.author_of(stage.role) in BUILT_IN]
    for made in ours:
        if hasattr(made, "warm_up"):
            made.warm_up()
    return any(getattr(made, "independent_episodes", None) is False for made in ours)
