"""Recorded episodes, played again into a timeline."""

from collections.abc import Sequence
from pathlib import Path

from mario_sim.drawing.film import Scene
from mario_sim.errors import InputError
from mario_sim.stopping import Interrupted, Stop, stop_requests
from mario_sim.tasks.episode import Episode
from mario_sim.viewer.timeline import Timeline


def show_scenes(scenes: Sequence[Scene], live: bool, file: Path | None) -> None:
    if not scenes:
        raise InputError("there is no episode to show")
    with stop_requests() as stop, Timeline(live, file) as timeline:
        for number, scene in enumerate(scenes):
            _show(scene, Episode(scene.spec, number), timeline, stop)


def _show(scene: Scene, episode: Episode, timeline: Timeline, stop: Stop) -> None:
    while not stop.requested:
        frame = episode.frames
        if (goal := scene.goals.get(frame)) and goal != episode.goal:
            episode.move_goal(goal)
        timeline.see(episode)
        timeline.note(episode.number, frame, scene.overlays.get(frame, {}))
        if frame in scene.costs:
            timeline.note_costs(episode.number, frame, scene.costs[frame])
        if episode.outcome != "playing":
            return
        if frame >= len(scene.keys) and episode.game.outcome == "playing":
            timeline.end("forfeit" if scene.forfeit else "the recording stops", scene.forfeit)
            return
        episode.replay(scene.keys, most_steps=episode.steps + 1)
    raise Interrupted("stopped")
