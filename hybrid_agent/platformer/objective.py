"""The objective on the whole game: the same choice among objects, in a window around Mario, and otherwise the end."""

from typing import Any

import numpy as np

from hrl_agent.learner import Learner
from hybrid_agent.objective import Objective
from hybrid_agent.platformer.adapter import SpriteAdapter
from mario_sim.kinds import Kind
from mario_sim.physics import FRAMES_PER_SECOND
from mario_sim.snapshot import Snapshot
from mario_sim.tasks.competition_constants import SEEN_AS, VIEW_COLUMNS, VIEW_ROWS
from mario_sim.tiles import Cell, standing_cells

# Half of the task's time limit on a level of the usual height, so that objects never cost him the level.
_SPARE_FRAMES, _FRAMES_A_COLUMN = 30 * FRAMES_PER_SECOND, 5


class PlatformerObjective(Objective):
    task = "platformer"

    def __init__(self, learner: Learner | None = None, /, **changes: Any) -> None:
        super().__init__(learner, **changes)
        self._adapter = SpriteAdapter()
        self._exit: Cell | None = None

    def is_hurrying(self, snapshot: Snapshot) -> bool:
        """With a goal, he goes straight for it."""
        return bool(snapshot.goal) or snapshot.frame > _SPARE_FRAMES + _FRAMES_A_COLUMN * snapshot.mario_cell[0]

    def in_window(self, snapshot: Snapshot) -> Snapshot:
        (column, row), (height, width) = snapshot.mario_cell, snapshot.tiles.shape
        left, top = max(column - VIEW_COLUMNS // 2, 0), max(min(row - VIEW_ROWS // 2, height - VIEW_ROWS), 0)
        tiles = SEEN_AS[snapshot.tiles[top : top + VIEW_ROWS, min(left, width - 1) : left + VIEW_COLUMNS]]
        if tiles.shape != (VIEW_ROWS, VIEW_COLUMNS):
            tiles = tiles.take(range(VIEW_ROWS), 0, mode="clip").take(range(VIEW_COLUMNS), 1, mode="clip")
        bodies = self._adapter.adapt(snapshot).bodies
        bodies["kind"][bodies["kind"] == Kind.BULLET] = Kind.SPIKY  # a threat, and never prey
        return snapshot._replace(tiles=tiles, origin=(left, top), bodies=bodies)

    def onward(self, snapshot: Snapshot) -> Cell | None:
        """The goal, or the lowest place to stand in the exit's column."""
        if snapshot.goal or snapshot.exit is None:
            return snapshot.goal
        column = min(snapshot.exit, snapshot.tiles.shape[1] - 1)
        if snapshot.step == 0 or self._exit is None or self._exit[0] != column:
            rows = np.flatnonzero(standing_cells(snapshot.tiles[:, column : column + 1]))
            self._exit = column, int(rows[-1]) if len(rows) else snapshot.height // 2
        return self._exit
