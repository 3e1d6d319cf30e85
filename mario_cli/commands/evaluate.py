"""`mario eval`."""

from typing import Any

from mario_cli.commands.options import (
    AgentName,
    AgentSettings,
    Jobs,
    Results,
    Scheduler,
    Weights,
    agent_settings,
    checked_world,
    with_world,
)


@with_world
def evaluate(
    agent: AgentName,
    world: dict[str, Any],
    out: Results = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    weights: Weights = None,
    settings: AgentSettings = None,
) -> None:
    """Score an agent over many episodes, with no ROS.

    Example: mario eval svp --maze 0-999 --out results.jsonl
    """
    from mario_cli.evaluation import Evaluation
    from mario_cli.progress import tracked
    from mario_cli.workers import Workers
    from mario_sim.tasks.results import ResultsFile, Tally

    evaluation = Evaluation(agent, checked_world(world), agent_settings(settings, weights))
    tally = Tally()
    with ResultsFile(out) as results:
        for result in tracked(evaluation.results(Workers(jobs, scheduler)), len(evaluation.specs), agent):
            results.add(result)
            tally.add(result)
    print(f"{agent}: {tally}")
