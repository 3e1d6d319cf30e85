"""Synoptic Vision Planning: which waypoint Mario should head for now."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mario_sim.agent import Overlay
from mario_sim.kinds import Kind
from mario_sim.snapshot import Snapshot
from mario_sim.tiles import TILE_PIXELS, Cell
from svp_planner.arrival import STRICT, has_arrived
from svp_planner.controller import WARM_UP
from svp_planner.estimator import Estimator
from svp_planner.model import Model
from svp_planner.observation import is_in_range, waypoint_type
from svp_planner.recipes import Planning
from svp_planner.roadmap import Roadmap

NO_GOAL, NO_PATH, NO_PROGRESS = "no_goal", "no_path", "no_progress"

_HOPELESS_CHANCE = 0.02
TOO_MANY_FAILURES = 12
_RESTING_SPEED = 1  # pixels a frame
_MOST_WAITS = 2


class _Option(NamedTuple):
    """A step from Mario's real state."""

    waypoint: int
    risk: float
    duration: float
    cost: float
    """Of the whole way to the goal."""


@dataclass
class _Step:
    """The move that is under way."""

    waypoint: int
    origin: int
    risk: float
    deadline: float


class Planner:
    """After `decide`, `overlay` holds the plan, and its label names the failure if there is one.

    With `no_path` or `no_progress` there may still be a plan: an unlikely one, which is tried.
    """

    def __init__(self, estimator: Model, planning: Planning) -> None:
        self.planning = planning
        self.overlay, self.replan_reason = Overlay(), ""
        self.estimator = Estimator(estimator)
        self._episode: int | None = None

    def warm_up(self) -> None:
        """Load the compiled code now, so that the first real decision is as quick as any."""
        for _ in range(2):
            self.decide(WARM_UP)

    def decide(self, snapshot: Snapshot) -> Cell | None:
        """The waypoint for this step."""
        self.replan_reason = ""
        if snapshot.goal is None:
            self.overlay = Overlay(label=NO_GOAL)
            return None
        if snapshot.outcome != "playing":
            self.overlay = Overlay()
            return None
        change = self._look(snapshot, snapshot.goal)
        if self._step is None:
            self._replan(snapshot)
            self.replan_reason = change or ("no_plan" if self._step else "")
        elif self._has_arrived(snapshot, self._map.cell(self._step.waypoint)):
            self._move_on(snapshot, self._step)
        elif failure := self._failure_of(snapshot, self._step):
            self.replan_reason = failure
            self._blame({self._step.origin, self._foothold}, self._step.waypoint)
            self._replan(snapshot)
        elif self.planning.shortcuts:
            self._take_any_shortcut(snapshot, self._step)
        return self.overlay.plan[0] if self.overlay.plan else None

    def costs_to_goal(self, columns: range) -> dict[Cell, float]:
        """Of the waypoints that it has had to consider."""
        return self._map.known_costs(columns) if self.overlay.plan else {}

    def _look(self, snapshot: Snapshot, goal: Cell) -> str:
        """Returns what has changed that ends the step under way, if anything has."""
        mario, change = snapshot.bodies[0], ""
        big, position = mario["kind"] != Kind.SMALL_MARIO, (float(mario["x"]), float(mario["y"]))
        is_new = (
            snapshot.step == 0 or snapshot.episode != self._episode or snapshot.tiles.shape != self._map.tiles.shape
        )
        if fresh := is_new or big != self._map.big:
            self._episode, self._position, change = snapshot.episode, position, "start" if is_new else "size_changed"
            self._map: Roadmap = Roadmap(self.estimator, self.planning, snapshot.tiles, goal, bool(big))
        else:
            cause = "map_changed" if goal == self._map.goal else "goal_moved"
            change = cause if self._map.update(snapshot.tiles, goal) else ""
        if change:
            self._step: _Step | None = None
            self._failures = self._waits = 0
        if fresh or mario["on_ground"]:
            self._foothold = self._map.number(snapshot.mario_cell)
        self._before, self._position = self._position, position
        return change

    def _has_arrived(self, snapshot: Snapshot, waypoint: Cell) -> bool:
        if waypoint == snapshot.goal:
            return False  # or the episode would be over
        mario, goal_type = snapshot.bodies[0], waypoint_type(self.estimator.spec, snapshot.tiles, *waypoint)
        motion = self._before, self._position, float(mario["vx"]), bool(mario["on_ground"])
        return has_arrived(goal_type, waypoint, *motion, STRICT)

    def _is_in_range(self, snapshot: Snapshot, waypoint: Cell) -> bool:
        column, row = (math.floor(pixels / TILE_PIXELS) for pixels in self._position)
        return is_in_range(self.estimator.spec, waypoint[0] - column, waypoint[1] - row)

    def _estimate(self, snapshot: Snapshot, waypoint: int) -> tuple[float, float]:
        return self.estimator.toward(snapshot.tiles, snapshot.bodies, self._map.cell(waypoint), self._map.goal)

    def _failure_of(self, snapshot: Snapshot, step: _Step) -> str:
        """The paper's replanning rule, and a deadline where failures are remembered."""
        if not self._is_in_range(snapshot, self._map.cell(step.waypoint)):
            return "out_of_range"
        if snapshot.step > step.deadline:
            return "overdue"
        risk, _ = self._estimate(snapshot, step.waypoint)
        return "chance_fell" if 0 < math.exp(min(step.risk - risk, 0)) <= self.planning.k else ""

    def _blame(self, sources: set[int], target: int) -> None:
        self._failures += 1
        if self.planning.failure_cost:
            self._map.blame(sources, target)

    def _best_step(self, snapshot: Snapshot) -> _Option | None:
        """The first step of the cheapest plan."""
        steps = self.estimator.from_state(snapshot.tiles, snapshot.bodies, self._map.places, self._map.goal)
        steps["source"] = self._foothold
        costs = self._map.costs_of(steps)
        if self._must_leave(snapshot):
            costs[steps["target"] == self._foothold] = np.inf
        if not (best := self._map.cheapest(steps["target"].copy(), costs)):
            return None
        _, waypoint, risk, duration, _ = steps[best[0]].item()
        return _Option(waypoint, risk, duration, best[1])

    def _must_leave(self, snapshot: Snapshot) -> bool:
        """A step to where he stands is sure and short, so it is often the cheapest, but it only brings him to rest."""
        mario = snapshot.bodies[0]
        at_rest = abs(mario["vx"]) <= _RESTING_SPEED and mario["may_jump"]
        return bool(mario["on_ground"] and (at_rest or self._waits >= _MOST_WAITS))

    def _replan(self, snapshot: Snapshot) -> _Option | None:
        if best := self._best_step(snapshot):
            self._begin(snapshot, best.waypoint, best.risk, best.duration)
        else:
            self._step, self.overlay = None, Overlay(label=NO_PATH if snapshot.bodies[0]["on_ground"] else "")
        return best

    def _move_on(self, snapshot: Snapshot, step: _Step) -> None:
        following = self._map.after(step.waypoint)
        if following is not None and self.planning.shortcuts:
            self._choose_the_way_on(snapshot, step.waypoint)
        elif following is not None and self._is_in_range(snapshot, self._map.cell(following)):
            self._begin(snapshot, following, *self._estimate(snapshot, following))
        else:
            self.replan_reason = "arrived"
            self._replan(snapshot)

    def _choose_the_way_on(self, snapshot: Snapshot, reached: int) -> None:
        """If the best step leads back, the map was too hopeful about this waypoint, and would send him here again."""
        best, self.replan_reason = self._replan(snapshot), "arrived"
        self._waits = self._waits + 1 if best and best.waypoint == reached else 0
        if best and not self._waits and not self._is_further(best.waypoint, reached) and self.planning.failure_cost:
            self._map.correct(reached, best.cost)

    def _is_further(self, waypoint: int, than: int) -> bool:
        return self._map.cost_to_goal(waypoint) < self._map.cost_to_goal(than)

    def _take_any_shortcut(self, snapshot: Snapshot, step: _Step) -> None:
        """Only to a waypoint that is nearer the goal, so that changes of mind cannot go round in circles."""
        best = self._best_step(snapshot)
        if best and self._is_further(best.waypoint, step.waypoint):
            self.replan_reason = "shortcut"
            self._begin(snapshot, best.waypoint, best.risk, best.duration)

    def _begin(self, snapshot: Snapshot, waypoint: int, risk: float, duration: float) -> None:
        patience = self.planning.patience * duration + 3 if self.planning.failure_cost else math.inf
        self._step = _Step(waypoint, self._foothold, risk, snapshot.step + patience)
        cells, chances = self._map.route_from(waypoint)
        chances.insert(0, math.exp(-risk))
        label = NO_PROGRESS if self._failures >= TOO_MANY_FAILURES else ""
        label = NO_PATH if min(chances) < _HOPELESS_CHANCE else label
        self.overlay = Overlay((self._map.cell(waypoint), *cells), tuple(chances), label=label)
