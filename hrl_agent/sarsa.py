"""The two learners: SARSA on actions, and SMDP SARSA on the choice of an object."""

from hrl_agent.mind import TRACE, Mind, Subtask, happens
from hrl_agent.perception.view import View
from hrl_agent.states import NO_OBJECT, choice_state
from hrl_agent.subtasks import is_candidate, is_in_danger
from hrl_agent.table import Table, row_of
from mario_sim.controls import ACTIONS
from mario_sim.jit import inlined, internal
from mario_sim.levels.java_random import draw

NO_ROW = -1

_PRIOR_WEIGHT = 20


@internal
def pick_action(mind: Mind, table: Table, row: int, allowed: int, epsilon: float) -> int:
    """Epsilon-greedy among the allowed actions. Ties are broken at random."""
    exploring = happens(mind, epsilon)
    chosen, best, ties = 0, -1e30, 0
    for action in range(ACTIONS):
        value = 0 if exploring else table.values[row, action]
        if allowed >> action & 1 and value >= best:
            ties = ties + 1 if value == best else 1
            best = value
            if ties == 1 or draw(mind.random, ties) == 0:
                chosen = action
    return chosen


@internal
def learn_action(mind: Mind, table: Table, target: float) -> None:
    """Move the latest action's value toward `target`, and those before it by less."""
    values = table.values
    if not mind.learning or not mind.traced:
        return
    latest = (mind.traced - 1) % TRACE
    error = target - values[mind.trace_rows[latest], mind.trace_actions[latest]]
    change = mind.tuning.step_size * 0.5**mind.settled * error
    for back in range(min(mind.traced, TRACE)):
        at = (latest - back) % TRACE
        values[mind.trace_rows[at], mind.trace_actions[at]] += change
        change *= mind.tuning.discount * mind.tuning.trace_decay


@inlined
def trace_action(mind: Mind, row: int, action: int) -> None:
    mind.trace_rows[mind.traced % TRACE], mind.trace_actions[mind.traced % TRACE] = row, action
    mind.traced += 1


@inlined
def _choice_row(mind: Mind, table: Table, view: View, index: int) -> int:
    choice_state(mind, view, index)
    initial = 0 if index == NO_OBJECT else mind.tuning.initial_choice_value
    return row_of(table, mind.state, initial, 0.0, mind.learning)


@internal
def pick_object(mind: Mind, table: Table, view: View) -> tuple[int, int]:
    """The index of an object that is worth more than moving right, or NO_OBJECT, and the row of its value.

    Of several, the ones that would be left behind first are preferred.
    """
    values, danger = table.values, is_in_danger(mind, view)
    chosen, chosen_row = NO_OBJECT, _choice_row(mind, table, view, NO_OBJECT)
    onward, best = values[chosen_row, 0], 0.0
    exploring = happens(mind, mind.epsilon)
    for index in range(mind.object_count):
        found = mind.objects[index]
        if is_candidate(mind, view, found, danger):
            row = _choice_row(mind, table, view, index)
            worth = 1 if exploring else min(values[row, 0] - onward, 0.3)
            worth *= mind.tuning.order ** ((found.x - view.bodies[0].x) / 16)
            if worth > best:
                chosen, chosen_row, best = index, row, worth
    return chosen, chosen_row


@inlined
def _choice_step_size(mind: Mind, table: Table, row: int) -> float:
    """A choice's second value counts its updates, so that the first few are averaged with the initial value."""
    return max(mind.tuning.choice_step_size, 1 / (table.values[row, 1] + _PRIOR_WEIGHT)) * 0.5**mind.settled


@internal
def blame_the_last_tackle(mind: Mind, table: Table) -> None:
    """For a death soon after it, since a koopa's shell outlasts the subtask that made it."""
    if mind.learning and mind.subtask != Subtask.TACKLE_MONSTER and mind.since_tackle < mind.tuning.aftermath:
        table.values[mind.tackle_row, 0] -= (
            _choice_step_size(mind, table, mind.tackle_row) * mind.tuning.choice_harm_cost
        )


@internal
def learn_choice(mind: Mind, table: Table, next_row: int) -> None:
    """The subtask has ended, with all that it earned. `next_row` is the next choice's, or NO_ROW."""
    values = table.values
    if mind.learning and mind.choice_row != NO_ROW:
        later = 0 if next_row == NO_ROW else mind.tuning.choice_discount * values[next_row, 0]
        values[mind.choice_row, 1] += 1
        error = mind.earned + later - values[mind.choice_row, 0]
        values[mind.choice_row, 0] += _choice_step_size(mind, table, mind.choice_row) * error
    if mind.subtask == Subtask.TACKLE_MONSTER:
        mind.tackle_row, mind.since_tackle = mind.choice_row, 0
    mind.choice_row = next_row
