"""The graph of estimated steps between waypoints, which grows only where a plan may go, and what each step costs."""

import numpy as np
from numpy.typing import NDArray

from mario_sim.jit import kernel
from mario_sim.tiles import FLOOR, SOLID, Cell, Grid, changed_cells
from svp_planner import graph_search
from svp_planner.estimator import Estimator, Steps
from svp_planner.graph_search import MOST_CLOSED
from svp_planner.recipes import Planning
from svp_planner.waypoints import Place, mark_places

Costs = NDArray[np.float64]

_FAILURE = np.dtype([("source", "i4"), ("target", "i4"), ("cost", "f8")])
_WEIGHTS = "duration_weight", "long_step_weight", "risk_weight", "harm_weight", "air_cost", "pit_cost"
_PASSABILITY = SOLID.astype(np.uint8) + FLOOR
_LEAST_COST = 1e-6  # so that no cheapest way goes round in a circle
_SHORT_STEP = 5  # decisions
_CORRECTION_MARGIN = 1  # so that the waypoint does not tie with the step that leaves it
_BLAME_REACH = 6
_DECISIONS_A_TILE = 0.5  # at top speed it is 0.41
_FIRST_ESTIMATES, _LATER_ESTIMATES = 12_000, 2_000  # steps, for one decision


class Roadmap:
    """Cells are numbered row * width + column."""

    def __init__(self, estimator: Estimator, planning: Planning, tiles: Grid, goal: Cell, big: bool) -> None:
        self._estimator, self._planning = estimator, planning
        self.tiles, self.big, self._width = tiles, big, tiles.shape[1]
        self._weights = (*(float(getattr(planning, name)) for name in _WEIGHTS), -np.log(planning.surest_chance))
        self.places = np.empty(tiles.shape, np.uint8)
        self._wanted = np.empty(MOST_CLOSED, np.intp)
        self._aim_at(goal)

    def _aim_at(self, goal: Cell) -> None:
        self.goal, planning = goal, self._planning
        self._failures: NDArray[np.void] = np.empty(0, _FAILURE)
        self._sources: list[int] = []
        self._edge_count, self._allowance, self._is_stale = 1, _FIRST_ESTIMATES, True
        self._mark(0, self._width)
        surest_step = planning.risk_weight * self._weights[-1] / self._estimator.spec.ahead
        tile_cost = _DECISIONS_A_TILE * planning.duration_weight + surest_step
        self._graph = graph_search.new_graph(self.tiles, goal, tile_cost)

    def number(self, cell: Cell) -> int:
        return cell[1] * self._width + cell[0]

    def cell(self, number: int) -> Cell:
        return int(number % self._width), int(number // self._width)

    def update(self, tiles: Grid, goal: Cell) -> bool:
        """Forget the steps near tiles that have changed, or all of them if the goal has. True if anything had."""
        before, self.tiles = self.tiles, tiles
        if goal != self.goal:
            self._aim_at(goal)
            return True
        if not len(changed := changed_cells(before, tiles)):
            return False
        columns = changed[_PASSABILITY[tiles.flat[changed]] != _PASSABILITY[before.flat[changed]]] % self._width
        if not len(columns):
            return False
        self._mark(columns.min() - 1, columns.max() + 1)
        reach, sources = max(self._estimator.spec.ahead, self._estimator.spec.behind) + 1, np.array(self._sources)
        near = abs(sources[:, None] % self._width - columns).min(1, initial=self._width) <= reach
        nodes = self._graph.nodes
        nodes["first"][sources[near].astype(np.intp)] = 0
        nodes["learned"][self._sources] = nodes["correction"][self._sources] = 0
        self._sources, self._is_stale = sources[~near].tolist(), True
        return True

    def blame(self, sources: set[int], target: int) -> None:
        """Steps like these cost more from now on, and more again with each failure of the episode."""
        cost = self._planning.failure_cost * (1 + self._planning.failure_growth * len(self._failures))
        failures = np.array([(source, target, cost) for source in sorted(sources)], _FAILURE)
        self._failures, self._is_stale = np.concatenate([self._failures, failures]), True
        edges = self._graph.edges[1 : self._edge_count]
        _surcharge(edges, failures, self._width, edges["cost"])

    def correct(self, source: int, cost: float) -> None:
        """The way on from this waypoint has proved to cost so much. That holds until the map changes."""
        self._graph.nodes["correction"][source] += max(cost - self.cost_to_goal(source), 0) + _CORRECTION_MARGIN
        self._is_stale = True

    def costs_of(self, steps: Steps) -> Costs:
        costs = np.empty(len(steps))
        _price(steps, self.places, self._weights, costs)
        _surcharge(steps, self._failures, self._width, costs)
        return costs

    def cheapest(self, waypoints: NDArray[np.int32], costs: Costs) -> tuple[int, float] | None:
        """Which of these first steps begins the cheapest way to the goal, and what that way costs."""
        best, total = graph_search.cheapest(self._graph, waypoints, costs)
        if len(waypoints) and (
            self._is_stale or (best >= 0 and not graph_search.leads_far(self._graph, waypoints[best]))
        ):
            self._search(waypoints, costs)
            best, total = graph_search.cheapest(self._graph, waypoints, costs)
        return None if best < 0 else (best, total)

    def cost_to_goal(self, waypoint: int) -> float:
        return graph_search.cost_to_goal(self._graph, waypoint)

    def known_costs(self, columns: range) -> dict[Cell, float]:
        """To the goal, from each waypoint of the latest search."""
        cells = np.append(self._graph.closed[: self._graph.search["closed"][0]], self._graph.goal)
        cells = cells[(cells % self._width >= columns.start) & (cells % self._width < columns.stop)]
        return dict(zip(map(self.cell, cells.tolist()), self._graph.nodes["learned"][cells].tolist(), strict=True))

    def after(self, waypoint: int) -> int | None:
        """The next waypoint on the way to the goal."""
        edge = graph_search.edge_from(self._graph, waypoint)
        return int(self._graph.edges["target"][edge]) if edge else None

    def route_from(self, waypoint: int) -> tuple[list[Cell], list[float]]:
        """The waypoints after this one, as far as they are known, and the chance of the step to each."""
        edges = self._graph.edges[self._wanted[: graph_search.route(self._graph, waypoint, self._wanted)]]
        return [*map(self.cell, edges["target"].tolist())], np.exp(-edges["risk"]).tolist()

    def _mark(self, first: int, last: int) -> None:
        planning = self._planning
        mark_places(
            self.tiles, first, last, planning.spacing, planning.air_spacing * planning.air_waypoints, self.places
        )
        self.places[self.goal[1], self.goal[0]] = Place.SURE

    def _search(self, waypoints: NDArray[np.int32], costs: Costs) -> None:
        """It estimates only so many steps. If those do not reach far, the next decision goes on with it."""
        most, self._allowance = self._edge_count + self._allowance, _LATER_ESTIMATES
        graph_search.begin_search(self._graph, waypoints, costs)
        while count := graph_search.advance_search(
            self._graph, self._planning.slack, self._edge_count < most, self._wanted
        ):
            self._estimate(self._wanted[:count])
        graph_search.end_search(self._graph)
        self._is_stale = False

    def _estimate(self, sources: NDArray[np.intp]) -> None:
        steps = self._estimator.from_cells(self.tiles, sources, self.places, self.goal, self.big)
        first, self._edge_count = self._edge_count, self._edge_count + len(steps)
        if self._edge_count > len(self._graph.edges):
            self._graph = self._graph._replace(edges=np.resize(self._graph.edges, 2 * self._edge_count))
        graph_search.add_edges(self._graph, first, sources, steps, self.costs_of(steps))
        self._sources += sources.tolist()


@kernel
def _price(steps: Steps, places: Grid, weights: tuple[float, ...], costs: Costs) -> None:
    duration_weight, long_step_weight, risk_weight, harm_weight, air_cost, pit_cost, least_risk = weights
    for index in range(len(steps)):
        step = steps[index]
        cost = duration_weight * step.duration + risk_weight * max(step.risk, least_risk) + _LEAST_COST
        cost += harm_weight * step.harm + long_step_weight * max(step.duration - _SHORT_STEP, 0) ** 2
        place = places[divmod(step.target, places.shape[1])]
        costs[index] = cost + (air_cost if place == Place.AIR else pit_cost if place == Place.OVER_A_PIT else 0)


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
                costs[index] += failure.cost * max(1 - apart / _BLAME_REACH, 0)
