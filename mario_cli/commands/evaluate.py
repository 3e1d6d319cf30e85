"""`mario eval`."""

from typing import Annotated, Any

import typer

from mario_cli.commands.options import (
    AgentName,
    AgentSettings,
    Controller,
    Gif,
    Jobs,
    Overwrite,
    ParamsFile,
    Planner,
    Results,
    Resume,
    Scheduler,
    TaskName,
    Weights,
    claimed_results,
    typed_settings,
    with_world,
)

StepLimit = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", help="Wall-clock time for each answer. [default: 10, and none for our own agents]"),
]
StartupLimit = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="The same for starting, compiling and saving. [default: 60]")
]


@with_world
def evaluate(
    agent: AgentName,
    world: dict[str, Any],
    task: TaskName = None,
    out: Results = None,
    gif: Gif = None,
    overwrite: Overwrite = False,
    resume: Resume = False,
    step_limit: StepLimit = None,
    startup_limit: StartupLimit = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    params_file: ParamsFile = None,
    planner: Planner = None,
    controller: Controller = None,
    weights: Weights = None,
    settings: AgentSettings = None,
) -> None:
    """Score an agent over many episodes. ROS is started only for a graph that has nodes of its own.

    Example: mario eval svp --maze 0-999 --out results.jsonl
    """
    from mario_cli.evaluation import carry_out
    from mario_cli.grading.contestant import Limits
    from mario_cli.grading.referee import needs_ros
    from mario_cli.grading.request import resolve_graded, work_for
    from mario_cli.grading.scoreboard import Scoreboard
    from mario_cli.workers import Workers
    from mario_sim.simulator_settings import Outputs
    from mario_sim.skipped import SkippedLevels

    given = {"step_limit": step_limit, "startup_limit": startup_limit}
    limits = Limits(**{key: seconds for key, seconds in given.items() if seconds is not None})
    arguments = world | {"task": task, "out": out, "gif": gif, "overwrite": overwrite or None}
    changes = typed_settings(settings, weights, planner=planner, controller=controller)
    run = resolve_graded(agent, arguments, changes, params_file, limits)
    outputs, skipped = run.settings(Outputs), SkippedLevels()
    written = outputs.files() if needs_ros(run) else run.outputs()  # a node claims its own
    with (
        claimed_results(written, run.inputs(), outputs.overwrite, resume),
        Scoreboard(outputs.gif) as scoreboard,
        work_for(run, limits) as work,
    ):
        for result in carry_out(work, run.player, outputs.out, resume, Workers(jobs, scheduler), skipped.report):
            scoreboard.add(result)
    print(f"{agent}: {scoreboard}")
    skipped.refuse_any()
