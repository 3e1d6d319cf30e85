"""The episode of the RL Competition 2009: five-frame steps, its rewards, and its window on the level."""

from typing import Any

from mario_sim.controls import Key
from mario_sim.errors import InputError
from mario_sim.jit import internal
from mario_sim.kinds import Outcome
from mario_sim.levels.level import Level
from mario_sim.tasks.competition_constants import STEP_FRAMES, VIEW_COLUMNS, VIEW_ROWS
from mario_sim.tasks.instances import INSTANCES, Instance
from mario_sim.tasks.state import EpisodeState, end_episode, play_keys, step_reward
from mario_sim.tasks.task import Task
from mario_sim.tasks.views.window import Window
from mario_sim.tiles import Cell

_WINDOW = Window(VIEW_ROWS, VIEW_COLUMNS)
observe_tiles = _WINDOW.observe_tiles


@internal
def step(episode: EpisodeState, keys: int) -> float:
    """An ending in a step's last frame is reported by the next step, which plays no frame.

    The first frame keeps the last action's keys. The second lets go of jump and speed, so each step presses them anew.
    """
    world = episode.world
    episode.steps += 1
    if world.outcome == Outcome.PLAYING and episode.steps >= episode.limit:
        return end_episode(episode, Outcome.TIMEOUT.value)
    for number in range(STEP_FRAMES):
        if world.outcome != Outcome.PLAYING:
            return end_episode(episode, world.outcome)
        play_keys(episode, episode.keys if number == 0 else keys & (Key.LEFT | Key.RIGHT) if number == 1 else keys)
    episode.keys = keys
    return step_reward(episode)


class Competition(Task):
    physics = INSTANCES[0].physics
    view = _WINDOW
    step_frames = idle_frames = limit_frames = STEP_FRAMES
    step = staticmethod(step)

    def arrange(self, level: Level, goal: Cell | None) -> tuple[Level, Cell | None]:
        if level.exit is None:
            raise InputError("the competition's task needs a level with an exit, and a maze has none")
        return level, None

    def limit_for(self, size: tuple[int, int], start: Cell, goal: Cell | None) -> int:
        return INSTANCES[0].max_steps

    def changes_for(self, instance: Instance) -> dict[str, Any]:
        return {"physics": instance.physics, "rewards": instance.rewards, "limit": instance.max_steps}
