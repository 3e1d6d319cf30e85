"""A task as a user would write it, outside our packages."""

from mario_sim.controls import Key
from mario_sim.jit import internal
from mario_sim.tasks.state import hold_keys
from mario_sim.tasks.task import Task
from mario_sim.tasks.views.window import Window


@internal
def step(episode, keys):
    before = episode.world.mario.x
    hold_keys(episode, keys)
    return float(episode.world.mario.x - before)


class Dash(Task):
    """Three seconds to get as far as he can."""

    view = Window(7, 9)
    action_keys = int(Key.LEFT), Key.RIGHT | Key.SPEED, Key.RIGHT | Key.JUMP
    step_frames = 3
    step = staticmethod(step)

    def limit_for(self, size, start, goal):
        return 75
