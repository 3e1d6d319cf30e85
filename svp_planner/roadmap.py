"""The graph of estimated steps between waypoints, and the cheapest way from each one to the goal."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from mario_sim.jit import kernel
from mario_sim.tiles import FLOOR, SOLID, Cell, Grid, Tile, standing_cells
from svp_planner.estimator import STEP, Estimator, Mask, Steps
from svp_planner.recipes import Planning

Costs = NDArray[np.float64]

_FAILURE = np.dtype([("source", "i4"), ("target", "i4"), ("cost", "f8")])
_PASSABILITY = SOLID.astype(np.uint8) + FLOOR
_LEAST_COST = 1e-6  # Dijkstra takes a cost of 0 for a missing edge
_SHORT_STEP = 5  # decisions
_CORRECTION_MARGIN = 1  # so that the waypoint does not tie with the step that leaves it


def _air_lattice(tiles: Grid) -> Mask:
    """A sparse grid of cells that are high above any floor, with one in every shaft however narrow."""
    open_air = ~FLOOR[tiles] & (tiles != Tile.BURIED)
    high = np.zeros_like(open_air)
    high[:-3] = open_air[:-3] & open_air[1:-2] & open_air[2:-1] & open_air[3:]
    high[np.arange(len(high)) % 3 != 0] = False
    high[:, 1::2] &= ~high[:, :-1:2]
    return high


class Roadmap:
    """Cells are numbered row * width + column."""

    def __init__(self, estimator: Estimator, planning: Planning, tiles: Grid, goal: Cell, big: bool) -> None:
        self._estimator, self._planning = estimator, planning
        self.tiles, self.goal, self.big = tiles, goal, big
        self._width = tiles.shape[1]
        self._steps: Steps = np.empty(0, STEP)
        self._failures: NDArray[np.void] = np.empty(0, _FAILURE)
        self._estimate_columns(np.ones(self._width, bool))

    def number(self, cell: Cell) -> int:
        return cell[1] * self._width + cell[0]

    def cell(self, number: int) -> Cell:
        return int(number % self._width), int(number // self._width)

    def update(self, tiles: Grid, goal: Cell) -> bool:
        """Estimate again near whatever has changed. True if anything had."""
        if goal == self.goal and tiles.tobytes() == self.tiles.tobytes():
            return False
        changed = (_PASSABILITY[tiles] != _PASSABILITY[self.tiles]).any(0)
        if goal != self.goal:
            changed[[goal[0], self.goal[0]]] = True
            self._failures = self._failures[:0]
        self.tiles, self.goal = tiles, goal
        if not changed.any():
            return False
        reach = max(self._estimator.spec.ahead, self._estimator.spec.behind) + 1
        self._estimate_columns(np.convolve(changed, np.ones(2 * reach + 1))[reach:-reach] > 0)
        return True

    def blame(self, sources: set[int], target: int) -> None:
        """Steps like these cost more from now on, and more again with each failure of the episode."""
        cost = self._planning.failure_cost * (1 + self._planning.failure_growth * len(self._failures))
        failures = np.array([(source, target, cost) for source in sorted(sources)], _FAILURE)
        self._failures = np.concatenate([self._failures, failures])
        _surcharge(self._steps, failures, self._width, self._backward.data)
        self._search()

    def correct(self, source: int, cost: float) -> None:
        """The way on from this waypoint has proved to cost so much. That holds until the map changes."""
        shortfall = max(cost - self.cost_to_goal[source], 0)
        self._backward.data[self._steps["source"] == source] += shortfall + _CORRECTION_MARGIN
        self._search()

    def costs_of(self, steps: Steps) -> Costs:
        planning = self._planning
        costs = planning.duration_weight * steps["duration"] + planning.risk_weight * steps["risk"] + _LEAST_COST
        costs += planning.harm_weight * steps["harm"]
        costs += planning.long_step_weight * np.maximum(steps["duration"] - _SHORT_STEP, 0) ** 2
        if planning.air_waypoints:
            costs += self._air_costs[steps["target"]]
        _surcharge(steps, self._failures, self._width, costs)
        return costs

    def after(self, waypoint: int) -> int | None:
        """The next waypoint on the way to the goal."""
        return None if self._next[waypoint] < 0 else int(self._next[waypoint])

    def route_from(self, waypoint: int) -> tuple[list[Cell], list[float]]:
        """The waypoints after this one, and the chance of the step to each."""
        cells, chances = [], []
        while (following := self.after(waypoint)) is not None:
            cells.append(self.cell(following))
            chances.append(float(self._chance_of_next[waypoint]))
            waypoint = following
        return cells, chances

    def _estimate_columns(self, columns: Mask) -> None:
        standing = standing_cells(self.tiles)
        inner = standing[:, :-2] & standing[:, 2:] & (np.arange(1, self._width - 1) % self._planning.spacing != 0)
        standing[:, 1:-1] &= ~inner
        air = _air_lattice(self.tiles) & self._planning.air_waypoints
        air[self.goal[1], self.goal[0]] = False
        over_a_pit = ~np.logical_or.accumulate(FLOOR[self.tiles[::-1]])[::-1]
        self._air_costs = (air * np.where(over_a_pit, self._planning.pit_cost, self._planning.air_cost)).ravel()
        self.waypoints = standing | air
        self.waypoints[self.goal[1], self.goal[0]] = True
        sources = np.flatnonzero(self.waypoints & columns)
        fresh = self._estimator.from_cells(self.tiles, sources, self.waypoints, self.goal, self.big)
        kept = self._steps[~columns[self._steps["source"] % self._width]]
        self._steps = np.concatenate([kept, fresh]) if len(kept) else fresh
        # In order of their targets, the steps are the rows of the backward graph as they stand.
        self._steps = self._steps.take(np.argsort(self._steps["target"], kind="stable"))
        rows = np.searchsorted(self._steps["target"], np.arange(self.tiles.size + 1)).astype(np.int32)
        self._backward = csr_array(
            (self.costs_of(self._steps), self._steps["source"].copy(), rows), (self.tiles.size,) * 2
        )
        self._search()

    def _search(self) -> None:
        """One search backward from the goal serves every replan."""
        steps, cells = self._steps, self.tiles.size
        self.cost_to_goal, self._next = dijkstra(
            self._backward, indices=self.number(self.goal), return_predecessors=True
        )
        taken = steps.compress(self._next[steps["source"]] == steps["target"])
        self._chance_of_next = np.zeros(cells)
        self._chance_of_next[taken["source"]] = np.exp(-taken["risk"])


@kernel
def _surcharge(steps: Steps, failures: NDArray[np.void], width: int, costs: Costs) -> None:
    """A failure's whole cost falls on the step itself, and less of it on steps that start and end near it."""
    for failure in failures:
        for index in range(len(steps)):
            step = steps[index]
            apart = abs(step.target - failure.target)
            if apart <= 2:
                rise = abs(step.source // width - failure.source // width)
                apart += abs(step.source % width - failure.source % width) + 2 * rise
                costs[index] += failure.cost * max(1 - apart / 6, 0)
