"""A* over a graph whose steps are estimated only when it gets to them, and the costs to the goal that it leaves.

This is LSS-LRTA* (Koenig and Sun, 2009): a search may stop short of the goal, and what it learns guides the next.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mario_sim.jit import inlined, kernel
from mario_sim.search.distances import UNKNOWN, Distances, distance_at, distances_to_win
from mario_sim.search.frontier import Frontier, new_frontier, pop, push, size_of
from mario_sim.tiles import Cell, Grid
from svp_planner.estimator import Steps

_EDGE = np.dtype([("source", "i4"), ("target", "i4"), ("risk", "f8"), ("cost", "f8")])
_NODE = np.dtype(
    [
        ("learned", "f8"),  # its cost to the goal, or 0 if no search has closed it
        ("so_far", "f8"),  # the cost of getting to it, in the search that `opened` it
        ("correction", "f8"),
        ("opened", "i4"),
        ("closed", "i4"),
        ("first", "i4"),  # of its edges, or 0 if they have not been estimated
        ("last", "i4"),
        ("best", "i4"),  # the edge that its cheapest way begins with, or 0
    ],
    align=True,
)
_SEARCH = np.dtype(
    [("number", "i4"), ("closed", "i4"), ("relaxed", "i4"), ("near_enough", "i4"), ("bound", "f8")], align=True
)

MOST_CLOSED = 8000
_FRONTIER_ROOM = 1 << 18
HORIZON = 150
"""A search need not go on once it is so many tiles nearer the goal."""

_SOURCES_AT_ONCE = 6
_KNOWN_SLACK = 100  # cells that need no estimates are cheap to keep, and spare a search if Mario strays to them


class Graph(NamedTuple):
    """Cells are numbered row * width + column. Edge 0 is not used."""

    nodes: NDArray[np.void]
    edges: NDArray[np.void]
    width: int
    goal: int
    distances: Distances
    tile_cost: float
    """What each tile of the way is guessed to cost, where nothing has been learned."""
    search: NDArray[np.void]
    frontier: Frontier
    closed: NDArray[np.intp]


def new_graph(tiles: Grid, goal: Cell, tile_cost: float) -> Graph:
    width, distances = tiles.shape[1], distances_to_win(tiles, None, goal, goal)[0]
    return Graph(
        np.zeros(tiles.size, _NODE), np.empty(1, _EDGE), width, goal[1] * width + goal[0], distances, tile_cost,
        np.zeros(1, _SEARCH), new_frontier(_FRONTIER_ROOM), np.empty(MOST_CLOSED, np.intp),
    )  # fmt: skip


@inlined
def _distance(graph: Graph, cell: int) -> int:
    row, column = divmod(cell, graph.width)
    distance = distance_at(graph.distances, column, row)
    return distance if distance < UNKNOWN else abs(column - graph.goal % graph.width) + len(graph.nodes) // graph.width


@kernel
def cost_to_goal(graph: Graph, cell: int) -> float:
    learned = graph.nodes[cell].learned
    return learned if learned or cell == graph.goal else graph.tile_cost * _distance(graph, cell)


@kernel
def cheapest(graph: Graph, cells: NDArray[np.int32], costs: NDArray[np.float64]) -> tuple[int, float]:
    """Which of these first steps has the cheapest way to the goal, or -1, and the cost of that way."""
    best, least = -1, np.inf
    for index in range(len(cells)):
        total = costs[index] + cost_to_goal(graph, cells[index])
        if total < least:
            best, least = index, total
    return best, least


@kernel
def edge_from(graph: Graph, cell: int) -> int:
    """The first edge of the cheapest way on, or 0 if the latest search did not find that."""
    node = graph.nodes[cell]
    return node.best if node.closed == graph.search[0].number else 0


@kernel
def leads_far(graph: Graph, cell: int) -> bool:
    """Whether the way from a cell is known to the goal, or for most of a horizon."""
    end = cell
    while edge_from(graph, end):
        end = graph.edges[graph.nodes[end].best].target
    return end == graph.goal or 3 * (_distance(graph, cell) - _distance(graph, end)) >= 2 * HORIZON


@inlined
def _open(graph: Graph, cell: int, so_far: float) -> None:
    node, number = graph.nodes[cell], graph.search[0].number
    is_better = node.closed != number and (node.opened != number or so_far < node.so_far)
    if is_better and so_far < np.inf and size_of(graph.frontier) < _FRONTIER_ROOM:
        node.opened, node.so_far = number, so_far
        push(graph.frontier, so_far + min(cost_to_goal(graph, cell), UNKNOWN), cell)


@kernel
def begin_search(graph: Graph, cells: NDArray[np.int32], costs: NDArray[np.float64]) -> None:
    search = graph.search[0]
    search.number, search.closed, search.relaxed, search.bound = search.number + 1, 0, 0, np.inf
    graph.frontier[0].node, search.near_enough = 0, _distance(graph, cells[0]) - HORIZON
    for index in range(len(cells)):
        _open(graph, cells[index], costs[index])


@kernel
def advance_search(graph: Graph, slack: float, may_estimate: bool, wanted: NDArray[np.intp]) -> int:
    """Go on until some cells' edges must be estimated, and return how many, in `wanted`. With none, it is over.

    Once a way is found, only cells on ways that cost at most `slack` more are estimated.
    """
    search, count = graph.search[0], 0
    while True:
        while search.relaxed < search.closed and not count:
            node = graph.nodes[graph.closed[search.relaxed]]
            search.relaxed += 1
            for edge in graph.edges[node.first : node.last]:
                _open(graph, edge.target, node.so_far + node.correction + edge.cost)
        if not size_of(graph.frontier) or search.closed == MOST_CLOSED or count == _SOURCES_AT_ONCE:
            return count
        total, cell = graph.frontier[1].priority, pop(graph.frontier)
        node = graph.nodes[cell]
        if cell == graph.goal or _distance(graph, cell) <= search.near_enough:
            search.bound = min(search.bound, total + slack)
            continue
        is_worth_it = total <= search.bound + _KNOWN_SLACK if node.first else may_estimate and total <= search.bound
        if is_worth_it and node.closed != search.number:
            node.closed, graph.closed[search.closed], wanted[count] = search.number, cell, cell
            search.closed += 1
            count += node.first == 0


@kernel
def end_search(graph: Graph) -> None:
    """Learn the cost to the goal of each cell that it closed, by Bellman-Ford sweeps from its frontier."""
    closed, changed, backward = graph.closed[: graph.search[0].closed], True, True
    for cell in closed:
        graph.nodes[cell].learned, graph.nodes[cell].best = np.inf, 0
    while changed:
        changed = False
        for cell in closed[::-1] if backward else closed[::1]:
            node = graph.nodes[cell]
            for index in range(node.first, node.last):
                edge = graph.edges[index]
                total = node.correction + edge.cost + cost_to_goal(graph, edge.target)
                if total < node.learned:
                    node.learned, node.best, changed = total, index, True
        backward = not backward


@kernel
def add_edges(graph: Graph, first: int, sources: NDArray[np.intp], steps: Steps, costs: NDArray[np.float64]) -> None:
    """From edge `first` on. The steps are in the order of their sources."""
    index = 0
    for source in sources:
        graph.nodes[source].first = first + index
        while index < len(steps) and steps[index].source == source:
            edge, step = graph.edges[first + index], steps[index]
            edge.source, edge.target, edge.risk, edge.cost = source, step.target, step.risk, costs[index]
            index += 1
        graph.nodes[source].last = first + index


@kernel
def route(graph: Graph, cell: int, edges: NDArray[np.intp]) -> int:
    """Fill in the edges of the cheapest way from a cell, as far as it is known, and return how many they are."""
    count = 0
    while edge_from(graph, cell):
        edges[count] = graph.nodes[cell].best
        cell, count = graph.edges[edges[count]].target, count + 1
    return count
