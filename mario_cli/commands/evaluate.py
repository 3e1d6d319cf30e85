"""`mario eval`."""

from typing import Any

from mario_cli.commands.options import (
    AgentName,
    AgentSettings,
    Controller,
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


@with_world
def evaluate(
    agent: AgentName,
    world: dict[str, Any],
    task: TaskName = None,
    out: Results = None,
    overwrite: Overwrite = False,
    resume: Resume = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    params_file: ParamsFile = None,
    planner: Planner = None,
    controller: Controller = None,
    weights: Weights = None,
    settings: AgentSettings = None,
) -> None:
    """Score an agent over many episodes, with no ROS.

    Example: mario eval svp --maze 0-999 --out results.jsonl
    """
    from mario_bringup.run import resolve_run
    from mario_cli.evaluation import carry_out
    from mario_cli.in_process import evaluation_of
    from mario_cli.workers import Workers
    from mario_sim.simulator_settings import Outputs
    from mario_sim.skipped import SkippedLevels
    from mario_sim.tasks.tally import Tally

    arguments = world | {"task": task, "out": out, "overwrite": overwrite or None}
    changes = typed_settings(settings, weights, planner=planner, controller=controller)
    run = resolve_run(agent, arguments, changes, params_file, needs_simulator=True)
    outputs, tally, skipped = run.settings(Outputs), Tally(), SkippedLevels()
    with claimed_results(run.outputs(), run.inputs(), outputs.overwrite, resume):
        evaluation = evaluation_of(run, "mario eval", ("fast", "out", "overwrite"))
        for result in carry_out(evaluation, run.player, outputs.out, resume, Workers(jobs, scheduler), skipped.report):
            tally.add(result)
    print(f"{agent}: {tally}")
    skipped.refuse_any()
