"""Bricks that hold a power-up. The observation shows them as walls, just like blocks that have been emptied."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from hrl_agent.agent_state import AgentState
from hrl_agent.perception.objects import ObjectClass, add_object
from hrl_agent.perception.view import View, drop_below, seen_at
from hrl_agent.subtasks import cell_overhead, give_up_cell, was_given_up
from mario_sim.bearings import cell_of
from mario_sim.jit import inlined, internal
from mario_sim.tasks.competition_constants import VIEW_COLUMNS, Seen

# Tiles of air under a block. Buried earth looks like air too, but has no floor below it.
_LEAST_DROP, _MOST_DROP = 2, 6


@inlined
def _rule_out(agent: AgentState, view: View, column: int, row: int) -> None:
    if seen_at(view, column, row) == Seen.WALL and not was_given_up(agent, column, row):
        give_up_cell(agent, column, row)


@internal
def note_emptied_blocks(agent: AgentState, view: View) -> None:
    """A wall that Mario's head touches, or that was a block in `agent.objects`, which are still the last step's."""
    column, row = cell_overhead(view)
    _rule_out(agent, view, column, row)
    for index in range(agent.object_count):
        found = agent.objects[index]
        if found.group == ObjectClass.BLOCK and found.tile != Seen.WALL:
            _rule_out(agent, view, cell_of(found.x), cell_of(found.y))


@internal
def find_disguised_blocks(agent: AgentState, view: View) -> None:
    """Add to `agent.objects` the walls that float above a floor, unless Mario knows them to be empty."""
    for across in range(VIEW_COLUMNS):
        floors = np.int64(view.floors[across])
        floating = view.walls[across] & ~(floors << 1 | floors >> 1)
        while floating:
            column, row = view.left + across, view.top + trailing_zeros(floating)
            floating &= floating - 1
            if _LEAST_DROP <= drop_below(view, column, row) <= _MOST_DROP and not was_given_up(agent, column, row):
                x, y = 16.0 * column + 8, 16.0 * row + 15
                agent.object_count = add_object(
                    view, agent.ranges, agent.objects, agent.object_count, ObjectClass.BLOCK, Seen.WALL.value, x, y, 1
                )
