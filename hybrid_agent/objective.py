"""What to go for next. The choice among objects is the hierarchical agent's, learned with `hybrid`'s own skill."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from hrl_agent.agent_state import AgentState, Subtask
from hrl_agent.learner import Learner
from hrl_agent.perception.objects import Object, ObjectClass
from hrl_agent.perception.view import BEARS, BLOCKS, View, drop_below, seen_at
from hrl_agent.q_table import QTable
from hrl_agent.smdp import choose_subtask, evaluate_candidate
from hrl_agent.states import FIRST_FREE_ENTITY, OBJECT_CLIMB, OBJECT_HEIGHT, encode_object_outline
from hrl_agent.subtasks import Termination, find_candidates
from hrl_agent.transitions import perceive, review_step
from hybrid_agent.model import folder_for
from hybrid_agent.observation import ONWARD_COLUMNS
from mario_sim.agent import Overlay
from mario_sim.bearings import cell_of
from mario_sim.jit import inlined, kernel
from mario_sim.kinds import Kind
from mario_sim.levels.java_random import draw
from mario_sim.snapshot import Snapshot
from mario_sim.tasks.competition_constants import VIEW_ROWS
from mario_sim.tiles import Cell
from svp_planner.stages import Networks

_SPARE_STEPS, _STEPS_A_COLUMN = 120, 1.9  # a pace that crosses a course well within its 1,000 steps
_STUCK_STEPS, _WANDER_STEPS = 40, 10
_MOST_MONSTERS_COUNTED = 4
_NO_OBJECT = -1000, -1000


class Objective:
    Settings = Networks
    task = "competition"

    def __init__(self, learner: Learner | None = None, /, **changes: Any) -> None:
        """A training gives its own learner."""
        self.settings = Networks(**changes)
        folder = folder_for(self.settings.weights, self.task)
        self.learner = learner or Learner.load("hybrid", folder, {}, learning=False)[0]
        self._wander = np.zeros(2, np.int64)

    @property
    def overlay(self) -> Overlay:
        return self.learner.overlay()

    def decide(self, snapshot: Snapshot) -> Cell | None:
        """The cell of a coin or a sprite, the cell under a block, or a place further on."""
        if snapshot.step == 0 and not self.learner.state["learning"]:
            self.learner.reseed(0)
        step, reward, outcome = self.learner.observe(self.in_window(snapshot))
        records = self.learner.records
        cell = _update_subtask(records, self.learner.table, step, reward, outcome, self.is_hurrying(snapshot))
        return None if snapshot.outcome != "playing" else self.onward(snapshot) if cell == _NO_OBJECT else cell

    def is_hurrying(self, snapshot: Snapshot) -> bool:
        """There is no time for anything but moving on."""
        return snapshot.step > _SPARE_STEPS + _STEPS_A_COLUMN * snapshot.mario_cell[0]

    def in_window(self, snapshot: Snapshot) -> Snapshot:
        """As the competition shows it."""
        return snapshot

    def onward(self, snapshot: Snapshot) -> Cell | None:
        """The objective while no object is chosen."""
        return _onward(self.learner.records, self._wander)


@inlined
def _encode_candidate(agent: AgentState, view: View, found: Object) -> None:
    """Each level is played once, so what matters is not which object this is, but how many monsters are about."""
    state, monsters = agent.encoded, 0
    encode_object_outline(agent, view, found)
    for other in range(agent.object_count):
        monsters += agent.objects[other].group == ObjectClass.MONSTER
    state[FIRST_FREE_ENTITY] = min(monsters, _MOST_MONSTERS_COUNTED)
    state[FIRST_FREE_ENTITY + 1] = view.bodies[0].kind != Kind.SMALL_MARIO
    if found.group == ObjectClass.MONSTER:
        state[OBJECT_HEIGHT], state[OBJECT_CLIMB] = 0, state[OBJECT_CLIMB] > 0


@kernel
def _update_subtask(
    records: NDArray[np.void], table: QTable, step: int, reward: float, outcome: int, hurrying: bool
) -> Cell:
    """Returns the chosen object's cell, or _NO_OBJECT."""
    agent = records[0]
    view = agent.observation
    if perceive(agent, table, step, outcome) and review_step(agent, view, reward)[1] != Termination.NOT_YET:
        count = 0 if hurrying else find_candidates(agent, view)
        for number in range(count):
            _encode_candidate(agent, view, agent.objects[agent.candidates[number].object])
            evaluate_candidate(agent, table, number)
        choose_subtask(agent, table, view, count)
    if agent.subtask == Subtask.MOVE_RIGHT:
        return _NO_OBJECT
    return cell_of(agent.target.x), cell_of(agent.target.y) + (agent.subtask == Subtask.SEARCH_QUESTION_BLOCK)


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


@kernel
def _onward(records: NDArray[np.void], wander: NDArray[np.int64]) -> Cell:
    agent = records[0]
    view = agent.observation
    column, row = cell_of(view.bodies[0].x), cell_of(view.bodies[0].y)
    turn, moment = divmod(agent.stalled, _STUCK_STEPS)
    if turn and moment < _WANDER_STEPS:
        # The way on may start from higher up, or with a run-up.
        if moment == 0:
            wander[0] = column + draw(agent.random, 2 * ONWARD_COLUMNS) - ONWARD_COLUMNS
            wander[1] = _place_to_stand(view, wander[0], row - draw(agent.random, 6))
        if wander[1] >= 0:
            return wander[0], wander[1]
    footing = row + min(drop_below(view, column, row), 3)
    place = _place_to_stand(view, column + ONWARD_COLUMNS, footing)
    return column + ONWARD_COLUMNS, place if place >= 0 else row
