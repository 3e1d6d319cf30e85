from mario_sim.tasks.rewards import Rewards
from mario_sim.tasks.task import Task
from mario_sim.tasks.views.whole_game import WholeGame
from mario_sim.tiles import Cell


class Sprint(Task):
    """As many coins as he can take in ten seconds."""

    view = WholeGame()
    step_frames = 3
    rewards = Rewards(step=0, kill=0, goal=0, death=0)

    def limit_for(self, size: tuple[int, int], start: Cell, goal: Cell | None) -> int:
        return 250
