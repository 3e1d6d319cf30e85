"""The cheapest route from every place to stand to a destination, and the waypoints along one.

The planner and the skill's training both take their waypoints from here.
"""

import heapq
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hybrid_agent.platformer.moves import ROW_LENGTH, Moves
from mario_sim.bearings import cell_of
from mario_sim.jit import compiled, inlined, kernel

NOWHERE = -1

PLACE = np.dtype([("cost", "f4"), ("length", "f4"), ("next", "i4")])
"""Of the route from a cell: its cost, its length in tiles, and the cell that it leads to first."""
Routes = NDArray[np.void]
"""A PLACE for each cell."""

GUIDE = [("anchor", "i4"), ("waypoint", "i4")]
"""The fields of a record that follows Mario: the cell from which his waypoint was chosen, and that waypoint."""

FARTHEST_COLUMNS, FARTHEST_ROWS = 12, 6
_WALKING_COLUMNS, _JUMPING_COLUMNS = 6, 4
_HALF_WIDTH = 4
_FOOTHOLD_COLUMNS = 10


@inlined
def _distance(source: int, target: int, height: int) -> float:
    return abs(target // height - source // height) + ROW_LENGTH * abs(target % height - source % height)


@compiled
def search(moves: Moves, ends: NDArray[np.int64], width: int, height: int) -> Routes:
    """Dijkstra's algorithm, backward from the cells at which a route may end."""
    routes = np.empty(width * height, PLACE)
    routes["cost"][:], routes["length"][:], routes["next"][:] = np.inf, 0, NOWHERE
    last_into, earlier_into = np.full(len(routes), NOWHERE, np.int32), np.empty(len(moves), np.int32)
    for index in range(len(moves)):
        earlier_into[index], last_into[moves[index].target] = last_into[moves[index].target], index
    frontier = [(np.float32(0), end) for end in ends]
    for end in ends:
        routes[end].cost = 0
    while frontier:
        cost, target = heapq.heappop(frontier)
        index = last_into[target] if cost == routes[target].cost else NOWHERE
        while index != NOWHERE:
            source, total = int(moves[index].source), cost + moves[index].cost
            if total < routes[source].cost:
                routes[source].cost, routes[source].next = total, target
                routes[source].length = routes[target].length + _distance(source, target, height)
                heapq.heappush(frontier, (total, np.int64(source)))
            index = earlier_into[index]
    return routes


@kernel
def waypoint_after(routes: Routes, height: int, anchor: int) -> int:
    """A few tiles along the route: never round a corner, and never past a jump that climbs, drops or goes far."""
    (column, row), waypoint = divmod(anchor, height), anchor
    while routes[waypoint].next != NOWHERE:
        following = routes[waypoint].next
        across, down = following // height - column, following % height - row
        onward, gone = (following - waypoint) // abs(following - waypoint), waypoint // height - column
        turns = gone * onward < 0 or (gone != 0 and following // height == waypoint // height)
        if waypoint != anchor and (turns or abs(across) > FARTHEST_COLUMNS or abs(down) > FARTHEST_ROWS):
            break
        jumps, waypoint = abs(following - waypoint) != height, following
        if abs(across) >= (_JUMPING_COLUMNS if jumps else _WALKING_COLUMNS) or (jumps and abs(down) > 1):
            break
    return waypoint


@inlined
def _has_route(routes: Routes, height: int, column: int, row: int) -> bool:
    cell = column * height + row
    return 0 <= row < height and 0 <= cell < len(routes) and routes[cell].cost < np.inf


@inlined
def _foothold(routes: Routes, height: int, mario: Any) -> int:
    """The cell that he stands in, or that he stands on the edge of."""
    for offset in (0, -_HALF_WIDTH, _HALF_WIDTH):
        if _has_route(routes, height, cell_of(mario.x + offset), cell_of(mario.y)):
            return cell_of(mario.x + offset) * height + cell_of(mario.y)
    return NOWHERE


@inlined
def _place_to_fall_to(routes: Routes, height: int, mario: Any) -> int:
    for away in range(2 * _FOOTHOLD_COLUMNS):
        column = cell_of(mario.x) + (away + 1) // 2 * (1 if away % 2 else -1)
        for row in range(max(cell_of(mario.y), 0), height):
            if _has_route(routes, height, column, row):
                return column * height + row
    return NOWHERE


@kernel
def follow(guide: Any, routes: Routes, height: int, mario: Any) -> None:
    """Bring a GUIDE up to date. In the air Mario keeps his waypoint, until he passes over it and the route goes on."""
    if mario.on_ground and mario.y >= 0:
        guide.anchor = _foothold(routes, height, mario)
    elif guide.anchor == NOWHERE:
        guide.anchor = _place_to_fall_to(routes, height, mario)
    else:
        column, row = divmod(guide.waypoint, height)
        way = np.sign(column - guide.anchor // height)
        goes_on = way * (waypoint_after(routes, height, guide.waypoint) // height - column) > 0
        if not (goes_on and way * (cell_of(mario.x) - column) >= 0 and cell_of(mario.y) <= row):
            return
        guide.anchor = guide.waypoint
    guide.waypoint = NOWHERE if guide.anchor == NOWHERE else waypoint_after(routes, height, guide.anchor)


@kernel
def length_left(guide: Any, routes: Routes, height: int, x: float) -> float:
    """In tiles, by way of the waypoint. A climb counts once he has landed."""
    column, row = divmod(guide.waypoint, height)
    return routes[guide.waypoint].length + abs(x / 16 - column - 0.5) + ROW_LENGTH * abs(guide.anchor % height - row)
