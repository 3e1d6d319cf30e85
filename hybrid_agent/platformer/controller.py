"""The controller on the whole game."""

import numpy as np

from hybrid_agent.model import condition
from hybrid_agent.platformer.observation import adapted
from hybrid_agent.recipe import PLATFORMER_CAUTIONS
from mario_sim.controls import ACTIONS, IDLE
from mario_sim.snapshot import Snapshot
from mario_sim.tiles import Cell
from svp_planner.controller import WARM_UP, Controller
from svp_planner.model import Model

PATIENT_STEPS = 40
NOISE_AFTER, NOISE = 100, 1.0


class PlatformerController:
    """The longer Mario has stood nowhere new, the more risk it takes, since running out of time is as bad as dying.

    In the end it samples its policy, where always taking the likeliest action would repeat a mistake for ever.
    """

    def __init__(self, skill: Model, caution: float) -> None:
        self._skill, self._controller, self._caution = skill, Controller(skill), caution
        self._errand: tuple[int, Cell | None] | None = None

    def warm_up(self) -> None:
        self.act(WARM_UP, WARM_UP.goal, WARM_UP.goal)

    def act(self, snapshot: Snapshot, waypoint: Cell | None, objective: Cell | None) -> int:
        stalled = self._stalled_steps(snapshot)
        caution = max(self._caution * 0.5 ** max(stalled / PATIENT_STEPS - 1, 0), PLATFORMER_CAUTIONS[0])
        condition(self._skill, caution, IDLE)
        is_exit = waypoint and snapshot.exit is not None and waypoint[0] >= snapshot.exit
        seen = snapshot._replace(bodies=adapted(snapshot.bodies), goal=None if is_exit else objective)
        return self._controller.act(
            seen, waypoint, NOISE * self._random.gumbel(size=ACTIONS) if stalled > NOISE_AFTER else None
        )

    def _stalled_steps(self, snapshot: Snapshot) -> int:
        if snapshot.step == 0 or (snapshot.episode, snapshot.goal) != self._errand:
            self._errand, self._visited = (snapshot.episode, snapshot.goal), set[Cell]()
            self._since, self._random = snapshot.step, np.random.default_rng(0)
        if snapshot.bodies[0]["on_ground"] and snapshot.mario_cell not in self._visited:
            self._visited.add(snapshot.mario_cell)
            self._since = snapshot.step
        return snapshot.step - self._since
