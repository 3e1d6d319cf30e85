"""What to go for next. The choice among objects is the hierarchical agent's, learned with `hybrid`'s own skill."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hrl_agent.brain import Brain
from hrl_agent.mind import Mind, Subtask
from hrl_agent.perception.view import BEARS, BLOCKS, View, drop_below, seen_at
from mario_sim.agent import Overlay
from mario_sim.bearings import cell_of
from mario_sim.jit import inlined, kernel
from mario_sim.levels.java_random import draw
from mario_sim.snapshot import Snapshot
from mario_sim.tasks.competition_constants import VIEW_ROWS
from mario_sim.tiles import Cell
from svp_planner.senses import ONWARD_COLUMNS

_SPARE_STEPS, _STEPS_A_COLUMN = 120, 1.9  # a pace that crosses a course well within its 1,000 steps
_STUCK_STEPS, _WANDER_STEPS = 40, 10


class Objective:
    def __init__(self, brain: Brain) -> None:
        self.brain = brain
        self._wander = np.zeros(2, np.int64)

    @classmethod
    def load(cls, folder: Path) -> "Objective":
        return cls(Brain.load("hybrid", folder, {}, learning=False)[0])

    @property
    def overlay(self) -> Overlay:
        return self.brain.overlay()

    def decide(self, snapshot: Snapshot) -> Cell | None:
        """The cell of a coin or a sprite, the cell under a block, or a place further on."""
        if snapshot.step == 0 and not self.brain.mind["learning"]:
            self.brain.reseed(0)
        self.brain.mind["hurrying"] = snapshot.step > _SPARE_STEPS + _STEPS_A_COLUMN * snapshot.mario_cell[0]
        self.brain.decide(snapshot)
        return _objective_cell(self.brain.minds, self._wander) if snapshot.outcome == "playing" else None


@inlined
def _place_to_stand(view: View, column: int, near_row: int) -> int:
    """The row of the one in a column that is nearest to a row, or -1. One with no headroom may be inside the earth."""
    best = -1
    for row in range(view.top, min(view.top + VIEW_ROWS, view.height) - 1):
        is_open = not BLOCKS[seen_at(view, column, row)] and not BLOCKS[seen_at(view, column, row - 1)]
        if (
            is_open
            and BEARS[seen_at(view, column, row + 1)]
            and (best < 0 or abs(row - near_row) <= abs(best - near_row))
        ):
            best = row
    return best


@inlined
def _onward(mind: Mind, wander: NDArray[np.int64]) -> Cell:
    view = mind.seen
    column, row = cell_of(view.bodies[0].x), cell_of(view.bodies[0].y)
    turn, moment = divmod(mind.stalled, _STUCK_STEPS)
    if turn and moment < _WANDER_STEPS:
        # The way on may start from higher up, or with a run-up.
        if moment == 0:
            wander[0] = column + draw(mind.random, 2 * ONWARD_COLUMNS) - ONWARD_COLUMNS
            wander[1] = _place_to_stand(view, wander[0], row - draw(mind.random, 6))
        if wander[1] >= 0:
            return wander[0], wander[1]
    footing = row + min(drop_below(view, column, row), 3)
    place = _place_to_stand(view, column + ONWARD_COLUMNS, footing)
    return column + ONWARD_COLUMNS, place if place >= 0 else row


@kernel
def _objective_cell(minds: NDArray[np.void], wander: NDArray[np.int64]) -> Cell:
    mind = minds[0]
    if mind.subtask == Subtask.MOVE_RIGHT:
        return _onward(mind, wander)
    return cell_of(mind.target.x), cell_of(mind.target.y) + (mind.subtask == Subtask.SEARCH_QUESTION_BLOCK)
