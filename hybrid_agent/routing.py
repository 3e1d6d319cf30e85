"""`hybrid`'s planner and controller: SVP's, given the competition's window as their level."""

import math
from typing import Any

import numpy as np

from hybrid_agent.adapter import ObservationAdapter
from hybrid_agent.model import condition, load_model
from hybrid_agent.recipe import CAUTION, LEAST_CAUTION, MOST_CAUTION, PLANNING, caution_field
from mario_sim.agent import Overlay
from mario_sim.controls import IDLE
from mario_sim.snapshot import Snapshot
from mario_sim.tasks.competition_constants import VIEW_COLUMNS, VIEW_ROWS
from mario_sim.tiles import TILE_PIXELS, Cell
from mario_sim.training import refuse_without_effect
from svp_planner.controller import Controller
from svp_planner.planner import Planner
from svp_planner.stages import Networks, PlannerSettings

_GOOD_CHANCE = 0.15
_DETOUR_STEPS = 12
_PATIENT_STEPS = 15
_LAST_CAUTION = 1.0


def _moved(cell: Cell, by: Cell, sign: int = 1) -> Cell:
    return cell[0] + sign * by[0], cell[1] + sign * by[1]


def _in_window(cell: Cell, origin: Cell) -> Cell:
    column, row = _moved(cell, origin, -1)
    return min(max(column, 0), VIEW_COLUMNS - 1), min(max(row, 0), VIEW_ROWS - 1)


class CoursePlanner:
    """Heads straight for the objective while that is likely to work, as it mostly is. Otherwise it plans a detour.

    A detour is planned on the window as it was when the detour began, with the sprites as they are now.
    """

    Settings = PlannerSettings

    def __init__(self, **changes: Any) -> None:
        self.settings = PlannerSettings(**dict(PLANNING) | changes)
        self._planner = Planner(load_model(self.settings.weights, "estimator"), self.settings)
        self._adapter, self.estimator = ObservationAdapter(), self._planner.estimator
        refuse_without_effect(changes, self.settings.without_effect(self.estimator.predicts_harm))
        self._detour: Snapshot | None = None
        self._objective: Cell | None = None
        self.overlay, self.replan_reason = Overlay(), ""

    def warm_up(self) -> None:
        self._planner.warm_up()

    def decide(self, snapshot: Snapshot, objective: Cell | None) -> Cell | None:
        self.replan_reason = ""
        if objective is None or snapshot.outcome != "playing":
            self._detour, self.overlay = None, Overlay()
            return None
        window, goal = self._adapter.adapt(snapshot), _in_window(objective, snapshot.origin)
        chance = math.exp(-self.estimator.toward(window.tiles, window.bodies, goal, goal)[0])
        steady, self._objective = objective == self._objective, objective
        if not steady or (self._detour and not 0 < snapshot.step - self._detour.step < _DETOUR_STEPS):
            self.replan_reason = "detour_ended" if self._detour else ""
            self._detour = None
        self.overlay = Overlay((objective,), (chance,))
        if steady and chance < _GOOD_CHANCE and (self._detour or window.bodies[0]["on_ground"]):
            begins, self._detour = not self._detour, self._detour or window._replace(goal=goal)
            self._follow(self._detour, window, objective)
            self.replan_reason = "detour" if begins else self._planner.replan_reason
        return self.overlay.plan[0]

    def costs_to_goal(self, columns: range) -> dict[Cell, float]:
        """To the objective, during a detour: otherwise it has made no map."""
        if not self._detour:
            return {}
        costs = self._planner.costs_to_goal(range(VIEW_COLUMNS))
        return {_moved(cell, self._detour.origin): cost for cell, cost in costs.items()}

    def _follow(self, detour: Snapshot, window: Snapshot, objective: Cell) -> None:
        bodies = window.bodies.copy()
        bodies["x"] += TILE_PIXELS * (window.origin[0] - detour.origin[0])
        bodies["y"] += TILE_PIXELS * (window.origin[1] - detour.origin[1])
        if self._planner.decide(detour._replace(step=window.step - detour.step, bodies=bodies)):
            found = self._planner.overlay
            if np.prod(found.chances) > self.overlay.chances[0]:
                self.overlay = Overlay(
                    (*(_moved(cell, detour.origin) for cell in found.plan[:-1]), objective), found.chances
                )


class CourseController:
    """It takes more risk the longer Mario has got no further, since running out of time is as bad as dying."""

    class Settings(Networks):
        caution: float = caution_field(CAUTION, LEAST_CAUTION, MOST_CAUTION)

    def __init__(self, **changes: Any) -> None:
        self.settings = self.Settings(**changes)
        self._skill = load_model(self.settings.weights, "skill")
        self._adapter, self._controller = ObservationAdapter(), Controller(self._skill)
        self._previous_action, self._furthest, self._since = IDLE, 0.0, 0

    def warm_up(self) -> None:
        self._controller.warm_up()

    def act(self, snapshot: Snapshot, waypoint: Cell | None, objective: Cell | None) -> int:
        x = float(snapshot.bodies[0]["x"])
        if snapshot.step == 0:
            self._previous_action, self._furthest = IDLE, 0.0
        if x > self._furthest:
            self._furthest, self._since = x + TILE_PIXELS, snapshot.step
        caution = self.settings.caution * 0.5 ** max((snapshot.step - self._since) / _PATIENT_STEPS - 1, 0)
        condition(self._skill, max(caution, _LAST_CAUTION), self._previous_action)
        target = waypoint and _moved(waypoint, snapshot.origin, -1)
        window = self._adapter.adapt(snapshot)._replace(goal=target if waypoint == objective else None)
        self._previous_action = self._controller.act(window, target)
        return self._previous_action
