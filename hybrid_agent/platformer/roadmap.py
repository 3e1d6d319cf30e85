"""A level's moves, the routes over them to one destination, and Mario's place on those routes.

A long level is surveyed only out to a horizon, which moves with Mario, and is widened if no route lies within it.
"""

from itertools import pairwise
from typing import Any

import numpy as np

from hybrid_agent.platformer.moves import ANY_ROW, moves_in
from hybrid_agent.platformer.routes import GUIDE, NOWHERE, follow, search, waypoint_after
from mario_sim.tiles import CEILING, FLOOR, TILE_PIXELS, Cell, Grid

Step = tuple[Cell, Cell]
"""From an anchor or a waypoint to the next waypoint."""

_PASSABILITY = FLOOR + 2 * CEILING.astype(np.uint8)
_FIRST_HORIZON = 400  # columns
_NEAR_COLUMNS = 32  # tiles change only where there are sprites, or Mario
_ALIKE = 4  # a surcharge fades out over so many columns, or a third as many rows


class Roadmap:
    def __init__(self, destination: Cell) -> None:
        self.destination = destination
        self._guide = np.zeros(1, GUIDE)[0]
        self._surcharges: list[tuple[Cell, Cell, float]] = []
        self._horizon, self._left = _FIRST_HORIZON, 0
        self._big: bool | None = None
        self.charged: set[Step] = set()
        """The steps that have had a surcharge."""
        self.version = 0
        """It changes when costs do."""
        self.search_reason = ""
        """Why they last did."""

    def locate(self, tiles: Grid, mario: Any, big: bool) -> bool:
        """Bring the routes and Mario's step up to date. False if no route leads on from where he is."""
        column = int(mario["x"]) // TILE_PIXELS
        if reason := self._reason_to_survey(tiles, column, big):
            self._survey(tiles, column, big, reason)
        while not self._follow(mario) and mario["on_ground"] and self._tiles.shape != tiles.shape:
            self._horizon *= 2
            self._survey(tiles, column, big, "horizon_widened")
        return bool(self._guide["anchor"] != NOWHERE)

    @property
    def cost(self) -> float:
        """Of the route from Mario's anchor."""
        return float(self._routes[self._guide["anchor"]]["cost"])

    def costs_in(self, columns: range) -> dict[Cell, float]:
        """Of the route from each place that has one."""
        first, last = (max(column - self._left, 0) * self._height for column in (columns.start, columns.stop))
        costs = self._routes["cost"][first:last]
        places = np.flatnonzero(costs < np.inf)
        return dict(zip(map(self._cell, (first + places).tolist()), costs[places].tolist(), strict=True))

    def steps(self, most: int) -> list[Step]:
        """Mario's, and those after it."""
        numbers = list(self._guide.item())
        while len(numbers) <= most and self._routes[numbers[-1]]["next"] != NOWHERE:
            numbers.append(waypoint_after(self._routes, self._height, numbers[-1]))
        cells = [*map(self._cell, numbers)]
        return list(pairwise(cells))

    def surcharge(self, step: Step, cost: float, reason: str) -> None:
        """The dearest move of a step, and those like it, cost more for the rest of the episode."""
        self.charged.add(step)
        (place, waypoint), moves = map(self._number, step), []
        while 0 <= place < len(self._routes) and place != waypoint and self._routes[place]["next"] != NOWHERE:
            following = int(self._routes[place]["next"])
            moves.append((self._routes[place]["cost"] - self._routes[following]["cost"], place, following))
            place = following
        if moves:
            _, source, target = max(moves)
            self._surcharges.append((self._cell(source), self._cell(target), cost))
            self._charge(*self._surcharges[-1])
            self._search(reason)

    def _number(self, cell: Cell) -> int:
        return (cell[0] - self._left) * self._height + cell[1]

    def _cell(self, number: int) -> Cell:
        return self._left + int(number) // self._height, int(number) % self._height

    def _follow(self, mario: Any) -> bool:
        if self._left:
            mario = mario.copy()
            mario["x"] -= TILE_PIXELS * self._left
        follow(self._guide, self._routes, self._height, mario)
        return bool(self._guide["anchor"] != NOWHERE)

    def _reason_to_survey(self, tiles: Grid, column: int, big: bool) -> str:
        if big != self._big:
            return "size_changed"
        if self._is_near_the_horizon(column, tiles.shape[1]):
            return "horizon_moved"
        return "map_changed" if self._has_changed(tiles, column) else ""

    def _is_near_the_horizon(self, column: int, width: int) -> bool:
        right, margin = self._left + self._tiles.shape[1], self._horizon // 4
        return (self._left > 0 and column < self._left + margin) or (right < width and column > right - margin)

    def _has_changed(self, tiles: Grid, column: int) -> bool:
        """Whether a tile has opened or closed."""
        first = max(column - self._left - _NEAR_COLUMNS, 0)
        then = self._tiles[:, first : first + 2 * _NEAR_COLUMNS]
        now = tiles[:, self._left + first :][:, : then.shape[1]]
        if now.tobytes() == then.tobytes():
            return False
        changed, then[:] = not np.array_equal(_PASSABILITY[now], _PASSABILITY[then]), now
        return changed

    def _survey(self, tiles: Grid, column: int, big: bool, reason: str) -> None:
        """A destination beyond the horizon is stood in for by the horizon's whole column."""
        step = None if self._big is None or self._guide["anchor"] == NOWHERE else [*map(self._cell, self._guide.item())]
        self._left = max(min(column - self._horizon, self.destination[0] - _NEAR_COLUMNS), 0)
        self._tiles, self._big = tiles[:, self._left : column + self._horizon].copy(), big
        self._height, width = self._tiles.shape
        across, row = self.destination[0] - self._left, self.destination[1]
        self._moves, self._ends = moves_in(self._tiles, (across, row) if across < width else (width - 1, ANY_ROW), big)
        for surcharge in self._surcharges:
            self._charge(*surcharge)
        self._search(reason)
        # In the air he keeps his step, if it still leads anywhere.
        numbers = [*map(self._number, step)] if step else [NOWHERE]
        kept = all(0 <= number < len(self._routes) and self._routes[number]["cost"] < np.inf for number in numbers)
        self._guide["anchor"], self._guide["waypoint"] = numbers if kept else (NOWHERE, NOWHERE)

    def _charge(self, source: Cell, target: Cell, cost: float) -> None:
        """Moves are in the order of their sources, so those from nearby are one slice."""
        nearby = self._number(source) + self._height * np.array([-_ALIKE, _ALIKE])
        moves, apart = self._moves[slice(*np.searchsorted(self._moves["source"], nearby))], 0
        for name, (column, row) in (("source", source), ("target", target)):
            columns, rows = np.divmod(moves[name], self._height)
            apart += abs(self._left + columns - column) + 3 * abs(rows - row)
        moves["cost"] += cost * np.maximum(1 - apart / _ALIKE, 0)

    def _search(self, reason: str) -> None:
        self._routes = search(self._moves, self._ends, self._tiles.shape[1], self._height)
        self.version, self.search_reason = self.version + 1, reason
