"""The observation adapter: the competition's window as SVP takes it, in `Tile` codes and from its own corner."""

import numpy as np
from numpy.typing import NDArray

from hrl_agent.perception.objects import is_in_play
from hrl_agent.perception.view import MOST_BODIES, VIEW, View, fill_view, is_standing, seen_at
from mario_sim.jit import internal, kernel
from mario_sim.snapshot import BODY, Bodies, Snapshot
from mario_sim.tasks.competition_constants import VIEW_COLUMNS, VIEW_ROWS, Seen
from mario_sim.tiles import Cell, Grid, Tile

_TILE_OF = np.zeros(len(Seen), np.uint8)
_TILE_OF[[Seen.COIN, Seen.PLATFORM]] = Tile.COIN, Tile.PLATFORM
_TILE_OF[[Seen.BRICK, Seen.QUESTION]] = Tile.BRICK
_TILE_OF[[Seen.PIPE, Seen.WALL]] = Tile.STONE


@internal
def adapt_view(view: View, tiles: Grid, bodies: Bodies) -> int:
    """Fill the tiles and the bodies, and return how many bodies there are."""
    for row in range(VIEW_ROWS):
        for column in range(VIEW_COLUMNS):
            seen = view.tiles[row, column]
            tiles[row, column] = _TILE_OF[
                seen_at(view, view.left + column, view.top + row) if seen == Seen.EXIT else seen
            ]
    count = 0
    for index in range(view.count):
        if index == 0 or is_in_play(view, index):
            bodies[count] = view.bodies[index]
            bodies[count].x -= 16 * view.left
            bodies[count].y -= 16 * view.top
            count += 1
    bodies[0].on_ground = bodies[0].may_jump = is_standing(view)
    return count


class ObservationAdapter:
    def __init__(self) -> None:
        self._views = np.zeros(1, VIEW)

    def adapt(self, snapshot: Snapshot) -> Snapshot:
        tiles, bodies = np.empty((VIEW_ROWS, VIEW_COLUMNS), np.uint8), np.empty(MOST_BODIES, BODY)
        seen = snapshot.tiles, snapshot.bodies, snapshot.origin, snapshot.height
        count = _adapt(self._views, *seen, tiles, bodies)
        return snapshot._replace(tiles=tiles, bodies=bodies[:count])


@kernel
def _adapt(
    views: NDArray[np.void], window: Grid, seen: Bodies, origin: Cell, height: int, tiles: Grid, bodies: Bodies
) -> int:
    fill_view(views[0], window, seen, origin, height)
    return adapt_view(views[0], tiles, bodies)
