"""A run with no ROS: the same agent, the same episodes and the same outputs."""

import time
from collections.abc import Collection

from mario_bringup.run import Run
from mario_cli.evaluation import Evaluation
from mario_sim.errors import InputError
from mario_sim.jit import announce_compiling
from mario_sim.outputs import claimed
from mario_sim.simulator_settings import MODELS, Outputs, Pace
from mario_sim.skipped import SkippedLevels
from mario_sim.snapshot import Snapshot
from mario_sim.spectator import Spectator
from mario_sim.stopping import Interrupted, stop_requests
from mario_sim.tasks.episode import Episode, play
from mario_sim.tasks.options import WorldOptions


def evaluation_of(run: Run, route: str, obeyed: Collection[str]) -> Evaluation:
    """`obeyed` are the simulator's settings that this route obeys, besides the task and the world."""
    if run.name == "teleop":
        raise InputError("teleop is a person at the keyboard: use mario run teleop, or mario play")
    if any(not (node.part or node.runs("simulator")) for node in run.graph.nodes.values()):
        raise InputError(f"{run.name} has nodes that only ROS can run: use mario run --fast --out FILE to score it")
    for model in MODELS:
        for key, value in run.settings(model):
            if model is not WorldOptions and key not in ("task", *obeyed) and value != model.model_fields[key].default:
                raise InputError(f"the setting {key} cannot take effect under {route}")
    announce_compiling()
    return Evaluation(run.parts, run.settings(WorldOptions), run.task)


def run_in_process(run: Run) -> None:
    pace, outputs, skipped = run.settings(Pace), run.settings(Outputs), SkippedLevels()
    due = 0.0

    def watch(snapshot: Snapshot) -> None:
        nonlocal due
        spectator.see(episode)
        if stop.requested:
            raise Interrupted("stopped")
        if spectator.wants_overlays:
            spectator.note(episode.number, episode.frames, evaluation.agent.overlay._asdict())
        spectator.show(episode)
        if not pace.fast:
            due = max(due + episode.task.step_frames / pace.rate, time.monotonic())
            time.sleep(max(due - time.monotonic(), 0))

    with claimed(run.outputs(), run.inputs(), outputs.overwrite):
        evaluation = evaluation_of(run, "--in-process", ("rate", "fast", *Outputs.model_fields))
        with stop_requests() as stop, Spectator(outputs, run.player) as spectator:
            for number, (_, spec) in enumerate(evaluation.specs.playable(skipped.report)):
                episode = Episode(spec, number)
                play(evaluation.agent, episode, watch)
    print(f"{run.name}: {spectator.summary}")
    skipped.refuse_any()
