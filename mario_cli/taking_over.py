"""The episode that `mario run --take-over` plays: one of a bag or of a results file, from a step on."""

import json
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from mario_bringup.bags import is_bag
from mario_bringup.extras import require
from mario_sim.errors import InputError
from mario_sim.tasks import task_named
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.results import ResultsReader
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tasks.verification import replayed, verify


def take_over_arguments(source: Path, number: int | None, step: int | None, task: str | None) -> dict[str, Any]:
    """For the simulator."""
    if task:
        task_named(task)  # a user's own is loaded only if they name it
    episode = _in_bag(source, number, step) if is_bag(source) else _in_results(source, number or 0, step or 0)
    if episode.outcome != "playing":
        raise InputError(f"that episode is over at step {episode.steps}: take over at an earlier one")
    if task not in (None, episode.spec.task):
        raise InputError(f"{source} plays the task {episode.spec.task}, so it cannot go on as {task}")
    return {"task": episode.spec.task, "spec": json.dumps(episode.spec_from_here().to_facts())}


def _in_bag(path: Path, number: int | None, step: int | None) -> Episode:
    require("ros", "taking over from a bag")
    require("bags", "taking over from a bag")
    from mario_bringup.bags.episodes import BagEpisodes
    from mario_bringup.bags.position import Position

    return BagEpisodes(path).play_to(Position(path, number, step))


def _in_results(path: Path, number: int, step: int) -> Episode:
    reader = ResultsReader(path)
    if not (result := next(islice(reader, number, None), None)):
        raise InputError(f"{path} has no episode {number}: the first line is episode 0")
    if "spec" not in result:
        raise InputError(f"{reader.place} is of format 1, which does not say what was played")
    if step > result["steps"]:
        raise InputError(f"{path} has no step {step} in episode {number}: its steps are 0 to {result['steps']}")
    verify(spec := EpisodeSpec.from_facts(result["spec"]), result)
    return replayed(replace(spec, opening=None), result["keys"], result.get("goal_moves", ()), step)
