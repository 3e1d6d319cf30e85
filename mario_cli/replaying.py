"""A results file's episodes, played again on a fresh engine."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from mario_sim.drawing.film import MOST_EPISODES, Scene, scene_of
from mario_sim.errors import InputError
from mario_sim.tasks import BUILT_IN
from mario_sim.tasks.options import WorldOptions, source_of
from mario_sim.tasks.results import Result, ResultsReader
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tasks.task import NO_LIMIT
from mario_sim.tasks.verification import verify
from mario_sim.tasks.worlds import Specs


def _spec_of(result: Result, world: dict[str, Any]) -> EpisodeSpec:
    """A line of format 1 has only its id, so the rest of its world is what the user says, or the default."""
    if result["format"] > 1:
        if world:
            raise InputError(f"it says what was played, so {next(iter(world))} cannot take effect")
        return EpisodeSpec.from_facts(result.get("spec"))
    if result["task"] not in BUILT_IN:
        raise InputError(f"unknown task {result['task']!r}")
    source = source_of(world) or ("maze" if "family" in result else "seed")
    chosen: dict[str, Any] = {} if source == "level" else {"id" if source == "tasks" else source: result["id"]}
    chosen |= {"family": result.get("family")} if source == "maze" else {}
    specs = Specs.of(WorldOptions(**world | chosen), result["task"])
    played = result["frames" if specs.task.limit_frames == 1 else "steps"]
    return replace(specs[0], limit=played if result["outcome"] == "timeout" else NO_LIMIT)


def replay_results(path: Path, world: dict[str, Any], verifying: bool, viewing: bool) -> tuple[list[Scene], str]:
    """The first episodes, or all for `viewing`, and what there is to say. An unsolved level has no keys."""
    reader, scenes, episodes, unsolved = ResultsReader(path), list[Scene](), 0, 0
    for result in reader:
        if result["outcome"] == "unsolved" and not result["keys"]:
            unsolved += 1
            continue
        is_drawn = viewing or len(scenes) < MOST_EPISODES
        try:
            if verifying or is_drawn:
                verify(spec := _spec_of(result, world), result)
        except InputError as error:
            advice = "; format 1 does not say what was played, so give the world's options" * (result["format"] == 1)
            raise InputError(f"{reader.place}: {error}{advice}") from None
        episodes += 1
        if is_drawn:
            scenes.append(scene_of(spec, result))
    if not episodes + unsolved:
        raise InputError(f"{path} holds no results")
    summary = f"the keys of {episodes} episode{'s' * (episodes != 1)}{' match a fresh engine' * verifying}"
    summary += f"; {unsolved} unsolved, with no keys" * bool(unsolved)
    return scenes, summary + "; its last line was cut short" * reader.is_cut_short
