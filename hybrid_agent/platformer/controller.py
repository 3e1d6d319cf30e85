"""The controller on the whole game."""

from typing import Any

import numpy as np

from hybrid_agent.model import condition, load_model
from hybrid_agent.platformer.adapter import SpriteAdapter
from hybrid_agent.recipe import PLATFORMER_CAUTION, PLATFORMER_CAUTIONS, caution_field
from mario_sim.controls import ACTIONS, IDLE
from mario_sim.snapshot import Snapshot
from mario_sim.tiles import Cell
from svp_planner.controller import WARM_UP, Controller
from svp_planner.stages import Networks

_PATIENT_STEPS = 40  # after so many, and again after each as many more, caution is halved
_SAMPLING_STEPS = 100


class PlatformerController:
    """The longer Mario has stood nowhere new, the more risk it takes, since running out of time is as bad as dying.

    In the end it samples its policy, where always taking the likeliest action would repeat a mistake for ever.
    """

    class Settings(Networks):
        caution: float = caution_field(PLATFORMER_CAUTION, *PLATFORMER_CAUTIONS)

    def __init__(self, **changes: Any) -> None:
        self.settings = self.Settings(**changes)
        self._skill = load_model(self.settings.weights, "skill", "platformer")
        self._adapter, self._controller = SpriteAdapter(), Controller(self._skill)
        self._quest: tuple[int, Cell | None] | None = None

    def warm_up(self) -> None:
        self.act(WARM_UP, WARM_UP.goal, WARM_UP.goal)

    def act(self, snapshot: Snapshot, waypoint: Cell | None, objective: Cell | None) -> int:
        stalled = self._stalled_steps(snapshot)
        caution = max(self.settings.caution * 0.5 ** max(stalled / _PATIENT_STEPS - 1, 0), PLATFORMER_CAUTIONS[0])
        condition(self._skill, caution, IDLE)
        is_exit = waypoint and snapshot.exit is not None and waypoint[0] >= snapshot.exit
        seen = self._adapter.adapt(snapshot)._replace(goal=None if is_exit else objective)
        noise = self._random.gumbel(size=ACTIONS) if stalled > _SAMPLING_STEPS else None
        return self._controller.act(seen, waypoint, noise)

    def _stalled_steps(self, snapshot: Snapshot) -> int:
        if snapshot.step == 0 or (snapshot.episode, snapshot.goal) != self._quest:
            self._quest, self._visited = (snapshot.episode, snapshot.goal), set[Cell]()
            self._since, self._random = snapshot.step, np.random.default_rng(0)
        if snapshot.bodies[0]["on_ground"] and snapshot.mario_cell not in self._visited:
            self._visited.add(snapshot.mario_cell)
            self._since = snapshot.step
        return snapshot.step - self._since
