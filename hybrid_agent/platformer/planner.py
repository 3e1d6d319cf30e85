"""The planner on the whole game: a route over the level, whose next steps the estimator rates among the sprites."""

from typing import Any

import numpy as np
from pydantic import Field

from hybrid_agent.model import load_model
from hybrid_agent.observation import ONWARD_COLUMNS, ObjectiveType
from hybrid_agent.platformer.adapter import SpriteAdapter
from hybrid_agent.platformer.moves import ANY_ROW
from hybrid_agent.platformer.observation import object_type_at
from hybrid_agent.platformer.roadmap import Roadmap, Step
from mario_sim.agent import Overlay
from mario_sim.kinds import Kind
from mario_sim.snapshot import Bodies, Snapshot
from mario_sim.tiles import Cell, feet_in
from svp_planner.controller import WARM_UP
from svp_planner.estimator import Estimate, Estimator
from svp_planner.planner import NO_GOAL, NO_PATH, NO_PROGRESS, TOO_MANY_FAILURES
from svp_planner.stages import Networks

_HARMFUL = 0.15  # below this, the sprites will have moved on by the time that he gets there


class PlatformerPlanning(Networks):
    """Costs are in tiles."""

    lookahead: int = Field(default=4, ge=1, le=100, description="how many waypoints are estimated, and published")
    harm_weight: float = Field(default=200, ge=0, le=1e5, description="of a high chance of harm in a step's cost")
    failure_cost: float = Field(default=6, ge=0, le=1000, description="added to steps like one that failed or overran")
    failure_growth: float = Field(default=0.5, ge=0, le=10, description="of that cost, with each earlier failure")
    stall_steps: int = Field(
        default=60, ge=1, le=10_000, description="a step has failed after so many with no progress"
    )
    object_chance: float = Field(default=0.7, ge=0, le=1, description="the least chance at which an object is gone for")
    object_harm: float = Field(default=0.002, ge=0, le=1, description="the most chance of harm at which one is")


class PlatformerPlanner:
    """After `decide`, `overlay` holds the next waypoints, each with its chances of arriving and of harm."""

    Settings = PlatformerPlanning

    def __init__(self, **changes: Any) -> None:
        self.settings = PlatformerPlanning(**changes)
        self._estimator = Estimator(load_model(self.settings.weights, "estimator", "platformer"))
        self._adapter, self.overlay = SpriteAdapter(), Overlay()
        self._episode: int | None = None
        self._roadmap: Roadmap | None = None
        """The one that he follows, or else the last that was tried."""
        self.replan_reason = ""

    def warm_up(self) -> None:
        self.decide(WARM_UP, WARM_UP.goal)

    def decide(self, snapshot: Snapshot, objective: Cell | None) -> Cell | None:
        """An objective is an object, to be gone for if that is safe, or else a place to find a route to."""
        if snapshot.step == 0 or snapshot.episode != self._episode:
            self._episode, self._roadmaps, self._failures = snapshot.episode, dict[Cell, Roadmap](), 0
            self._measured: tuple[Roadmap, int] | None = None
            self._roadmap = None
        before, version = self._roadmap, self._roadmap and self._roadmap.version
        waypoint, roadmap = self._plan(snapshot, objective), self._roadmap
        if roadmap is not before:
            self.replan_reason = "goal_moved" if before else "start"
        else:
            self.replan_reason = roadmap.search_reason if roadmap and roadmap.version != version else ""
        return waypoint

    def costs_to_goal(self, columns: range) -> dict[Cell, float]:
        """In tiles. On a level that is longer than the horizon, they are costs to the horizon."""
        return self._roadmap.costs_in(columns) if self._roadmap else {}

    def _plan(self, snapshot: Snapshot, objective: Cell | None) -> Cell | None:
        seen = self._adapter.adapt(snapshot)
        if objective is None or snapshot.outcome != "playing":
            self.overlay = Overlay(label=NO_GOAL if snapshot.outcome == "playing" else "")
            return None
        is_object = objective != seen.goal and object_type_at(seen.tiles, seen.bodies, *objective) >= ObjectiveType.TAKE
        if not (roadmap := self._roadmap_to(seen, None if is_object else objective)):
            self.overlay = Overlay(label=NO_PATH if seen.bodies[0]["on_ground"] else "")
            return None
        self._watch_progress(seen, roadmap)
        plan = self._rated_plan(seen, roadmap)
        if is_object and (estimate := self._worth_going_for(seen, objective)):
            plan.insert(0, (objective, estimate))
        chances, harms = zip(*(estimate for _, estimate in plan), strict=True)
        label = NO_PROGRESS if self._failures >= TOO_MANY_FAILURES else ""
        self.overlay = Overlay(tuple(cell for cell, _ in plan), chances, label=label, harms=harms)
        return plan[0][0]

    def _roadmap_to(self, seen: Snapshot, place: Cell | None) -> Roadmap | None:
        """To a place if there is a route to it, and otherwise to the goal or the exit."""
        exit = None if seen.exit is None else (min(seen.exit, seen.tiles.shape[1] - 1), ANY_ROW)
        is_exit = place and exit and place[0] >= exit[0]
        destinations = filter(None, (exit if is_exit else place, seen.goal or exit))
        self._roadmaps = {cell: self._roadmaps.get(cell) or Roadmap(cell) for cell in destinations}
        for roadmap in self._roadmaps.values():
            self._roadmap = roadmap
            if self._locate(seen, roadmap):
                return roadmap
        return None

    def _locate(self, seen: Snapshot, roadmap: Roadmap) -> bool:
        return roadmap.locate(seen.tiles, seen.bodies[0], bool(seen.bodies[0]["kind"] != Kind.SMALL_MARIO))

    def _watch_progress(self, seen: Snapshot, roadmap: Roadmap) -> None:
        """The furthest step that he has begun has failed, if he does not get past it in time."""
        planning = self.settings
        if self._measured != (roadmap, roadmap.version):
            self._measured, self._least_cost = (roadmap, roadmap.version), np.inf
        if roadmap.cost < self._least_cost:
            self._least_cost, self._progressed, self._furthest = roadmap.cost, seen.step, roadmap.steps(1)[0]
        elif seen.step - self._progressed > planning.stall_steps and seen.bodies[0]["on_ground"]:
            cost = planning.failure_cost * (1 + planning.failure_growth * self._failures)
            roadmap.surcharge(self._furthest, cost, "stalled")
            self._failures, self._progressed = self._failures + 1, seen.step
            self._locate(seen, roadmap)

    def _rated_plan(self, seen: Snapshot, roadmap: Roadmap) -> list[tuple[Cell, Estimate]]:
        """A lazy search: only the cheapest route's next steps are estimated. If one is harmful, it is sought again."""
        while True:
            first, *later = roadmap.steps(self.settings.lookahead)
            plan = [(first[1], self._estimator.estimate(seen.tiles, seen.bodies, first[1], roadmap.destination))]
            plan += [(step[1], self._imagine(seen, step, roadmap.destination)) for step in later]
            harms = {step: estimate.harm for step, (_, estimate) in zip(later, plan[1:], strict=True)}
            harmful = [step for step, harm in harms.items() if harm > _HARMFUL and step not in roadmap.charged]
            if not harmful or not seen.bodies[0]["on_ground"]:
                return plan
            roadmap.surcharge(harmful[0], self.settings.harm_weight * harms[harmful[0]], "harm_ahead")
            self._locate(seen, roadmap)

    def _imagine(self, seen: Snapshot, step: Step, destination: Cell) -> Estimate:
        """With Mario at rest where the step begins, and the sprites as they are now."""
        bodies: Bodies = seen.bodies.copy()
        bodies[0] = (*feet_in(step[0]), 0, 0, bodies[0]["kind"], False, 1, True, False, True, 0)
        return self._estimator.estimate(seen.tiles, bodies, step[1], destination)

    def _worth_going_for(self, seen: Snapshot, cell: Cell) -> Estimate | None:
        if abs(cell[0] - seen.mario_cell[0]) >= ONWARD_COLUMNS:
            return None
        estimate, planning = self._estimator.estimate(seen.tiles, seen.bodies, cell, cell), self.settings
        return estimate if estimate.chance >= planning.object_chance and estimate.harm <= planning.object_harm else None
