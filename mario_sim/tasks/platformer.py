"""The whole game, as a person plays it: enemies, cannon fire, and jumps that can be held."""

from mario_sim.physics import FRAMES_PER_SECOND
from mario_sim.tasks import competition_constants
from mario_sim.tasks.rewards import Rewards
from mario_sim.tasks.task import Task
from mario_sim.tasks.views.whole_game import WholeGame
from mario_sim.tiles import Cell

STEP_FRAMES = 2

_FIRST_FRAMES = 60 * FRAMES_PER_SECOND
_FRAMES_A_COLUMN = 10
_SCREEN_ROWS = 16


class Platformer(Task):
    rewards = Rewards(step=Rewards().step * STEP_FRAMES / competition_constants.STEP_FRAMES)
    view = WholeGame()
    step_frames = STEP_FRAMES
    takes_goals = True

    def limit_for(self, size: tuple[int, int], start: Cell, goal: Cell | None) -> int:
        """A minute, and 0.4 s for each column of each screen's height, since the way may wind through all of them."""
        width, height = size
        return _FIRST_FRAMES + _FRAMES_A_COLUMN * width * -(-height // _SCREEN_ROWS)
