"""`mario run --in-process`: the same agent and the same outputs, with no ROS."""

import time
from typing import Any

from mario_cli.evaluation import Evaluation
from mario_sim.agent import Overlay
from mario_sim.physics import FRAMES_PER_SECOND
from mario_sim.snapshot import Snapshot
from mario_sim.spectator import Outputs, Spectator
from mario_sim.stopping import Interrupted, stop_requests
from mario_sim.tasks.episode import Episode, play
from mario_sim.tasks.options import WorldOptions


def run_in_process(name: str, world: WorldOptions, settings: dict[str, Any], outputs: Outputs, fast: bool) -> str:
    """Returns the line that sums up the run."""
    evaluation = Evaluation(name, world, settings)
    due = 0.0

    def watch(snapshot: Snapshot) -> None:
        nonlocal due
        if stop.requested:
            raise Interrupted("stopped")
        spectator.see(episode)
        spectator.note(episode.number, episode.frames, getattr(evaluation.agent, "overlay", Overlay())._asdict())
        spectator.show(episode)
        if not fast:
            due = max(due + episode.task.step_frames / FRAMES_PER_SECOND, time.monotonic())
            time.sleep(max(due - time.monotonic(), 0))

    with stop_requests() as stop, Spectator(outputs) as spectator:
        for number, spec in enumerate(evaluation.specs):
            episode = Episode(spec, number)
            play(evaluation.agent, episode, watch)
        return spectator.finish()
