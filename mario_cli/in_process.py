"""A run with no ROS: the same agent, the same episodes and the same outputs."""

import time

from mario_bringup.run import Run
from mario_cli.evaluation import evaluation_of
from mario_sim.cost_map import cost_map_of
from mario_sim.outputs import claimed
from mario_sim.simulator_settings import Outputs, Pace, Startup
from mario_sim.skipped import SkippedLevels
from mario_sim.snapshot import Snapshot
from mario_sim.spectator import Spectator
from mario_sim.stopping import Interrupted, stop_requests
from mario_sim.tasks.episode import Episode, play
from mario_sim.tasks.spec import EpisodeSpec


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
        if spectator.wants_costs:
            planner = evaluation.agent.stages.get("planner") or evaluation.agent.stages.get("agent")
            spectator.note_costs(episode.number, episode.frames, cost_map_of(planner, snapshot))
        spectator.show(episode)
        if not pace.fast:
            due = max(due + episode.task.step_frames / pace.rate, time.monotonic())
            time.sleep(max(due - time.monotonic(), 0))

    with claimed(run.outputs(), run.inputs(), outputs.overwrite):
        evaluation = evaluation_of(run, "--in-process", ("rate", "fast", "spec", *Outputs.model_fields))
        given, world = run.settings(Startup).spec, evaluation.specs.playable(skipped.report)
        specs = [EpisodeSpec.from_json(given, run.task)] if given else (spec for _, spec in world)
        with stop_requests() as stop, Spectator(outputs, run.player) as spectator:
            for number, spec in enumerate(specs):
                episode = Episode(spec, number)
                play(evaluation.agent, episode, watch)
    print(f"{run.name}: {spectator.summary}")
    skipped.refuse_any()
