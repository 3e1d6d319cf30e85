"""GIFs of episodes. Only the keys are kept, and the games are played again to be drawn."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from PIL import Image

from mario_sim.cost_map import CostMap
from mario_sim.drawing.picture import Marks, Painter, Point, view_size
from mario_sim.errors import InputError
from mario_sim.game import Game
from mario_sim.physics import FRAMES_PER_SECOND
from mario_sim.storage import replacing
from mario_sim.tasks import task_named
from mario_sim.tasks.results import Result
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tiles import Cell

MOST_EPISODES = 20
MOST_PICTURES = 1500
"""A longer film skips frames evenly, and so runs faster than the game did."""

_TRAIL_FRAMES = 75
_LAST_PICTURE_MS = 800


@dataclass
class Scene:
    """One episode. The goals, the parts of overlays and the costs are keyed by the frame from which they hold."""

    spec: EpisodeSpec
    keys: str = ""
    goals: dict[int, Cell | None] = field(default_factory=dict)
    overlays: dict[int, dict[str, Any]] = field(default_factory=dict)
    costs: dict[int, CostMap] = field(default_factory=dict)
    forfeit: str | None = None
    """Why the agent did not finish it."""


def scene_of(spec: EpisodeSpec, result: Result) -> Scene:
    task = task_named(spec.task)
    moves = result.get("goal_moves", ())
    goals: dict[int, Cell | None] = {task.idle_frames + step * task.step_frames: (x, y) for step, x, y in moves}
    return Scene(spec, result["keys"], goals, forfeit=result.get("reason"))


def _pictures(scene: Scene, size: tuple[int, int], stride: int) -> Iterator[tuple[Image.Image, int]]:
    spec = scene.spec
    game, painter = Game(spec.level, spec.physics), Painter(spec.level, size)
    trail: deque[Point] = deque(maxlen=_TRAIL_FRAMES)
    marks = Marks(spec.goal, trail=trail)
    for frame in range(len(scene.keys) + 1):
        marks = Marks(
            scene.goals.get(frame, marks.goal), marks.overlay._replace(**scene.overlays.get(frame, {})), trail
        )
        if frame == len(scene.keys):
            yield painter.game(game, marks), _LAST_PICTURE_MS
            return
        if frame % stride == 0:
            yield painter.game(game, marks), 1000 // FRAMES_PER_SECOND
        trail.append((game.mario.x, game.mario.y - 6))
        game.frame(int(scene.keys[frame], 16))


def write_gif(path: Path, scenes: list[Scene]) -> None:
    if not scenes:
        raise InputError(f"there is no episode to draw into {path}")
    scenes = scenes[:MOST_EPISODES]
    size = view_size(scenes[0].spec.level)
    stride = sum(len(scene.keys) for scene in scenes) // MOST_PICTURES + 1
    pictures, durations = zip(*(shot for scene in scenes for shot in _pictures(scene, size, stride)), strict=True)
    with replacing(path) as file:
        pictures[0].save(
            file, "GIF", save_all=True, append_images=pictures[1:], duration=durations, loop=0, optimize=False
        )
