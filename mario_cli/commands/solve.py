"""`mario solve`."""

from typing import Any

from mario_cli.commands.options import (
    Budget,
    Gif,
    Jobs,
    Overwrite,
    Results,
    Resume,
    Scheduler,
    checked_world,
    claimed_results,
    refuse_options,
    with_world,
)


@with_world
def solve(
    world: dict[str, Any],
    out: Results = None,
    gif: Gif = None,
    overwrite: Overwrite = False,
    resume: Resume = False,
    budget: Budget = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Find out whether levels can be won, enemies and all, by a search of the game itself.

    Example: mario solve --level my_levels --out verdicts.jsonl
    """
    from mario_cli.evaluation import carry_out
    from mario_cli.solving import Solving, Verdicts
    from mario_cli.workers import Workers
    from mario_sim.search.solver import BUDGET
    from mario_sim.simulator_settings import Outputs
    from mario_sim.skipped import SkippedLevels

    refuse_options("solving, which always gives the same answer", episodes=world.get("episodes"))
    chosen, skipped, wins = checked_world(world), SkippedLevels(), list[Any]()
    with claimed_results(Outputs(out=out, gif=gif).files(), chosen.files(), overwrite, resume):
        solving = Solving(chosen, budget or BUDGET)
        verdicts = Verdicts(solving.specs)
        if gif:
            from mario_sim.drawing.film import MOST_EPISODES, Scene, write_gif
            from mario_sim.tasks.spec import EpisodeSpec
        try:
            for result in carry_out(solving, solving.player, out, resume, Workers(jobs, scheduler), skipped.report):
                verdicts.add(result)
                if gif and result["keys"] and len(wins) < MOST_EPISODES:
                    wins.append(Scene(EpisodeSpec.from_facts(result["spec"]), result["keys"]))
        finally:
            if gif and wins:
                write_gif(gif, wins)
    print(verdicts)
    if gif:
        print(f"GIF in {gif}" if wins else "There is no win to draw: mario show --solution draws what was reached.")
    skipped.refuse_any()
