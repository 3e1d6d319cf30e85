"""SMDP SARSA on subtasks: the policy over options, which chooses an object to go for or else MoveRight."""

from hrl_agent.agent_state import AgentState, Subtask, bernoulli
from hrl_agent.perception.objects import NO_OBJECT
from hrl_agent.perception.view import View
from hrl_agent.q_table import QTable, row_of
from hrl_agent.states import encode_move_right_state
from hrl_agent.subtasks import start_subtask, take_aim
from mario_sim.jit import inlined, internal

NO_ROW = -1

_VALUE, _UPDATES = 0, 1  # the columns that a choice's row of the Q-table uses
_PRIOR_WEIGHT = 20  # the initial value counts as this many updates
_MOST_ADVANTAGE = 0.3  # objects that are all well worth having differ only in their order


@inlined
def evaluate_candidate(agent: AgentState, table: QTable, number: int) -> None:
    """Look up one of `agent.candidates`, whose state is in `agent.encoded`."""
    row = row_of(table, agent.encoded, agent.settings.initial_choice_value, 0.0, agent.learning)
    agent.candidates[number].row, agent.candidates[number].value = row, table.values[row, _VALUE]


@internal
def choose_subtask(agent: AgentState, table: QTable, view: View, candidates: int) -> None:
    """Learn from the subtask that has terminated, and start the next on one of so many evaluated candidates.

    Of those that are worth more than moving right, the ones that would be left behind first are preferred.
    """
    encode_move_right_state(agent)
    chosen, chosen_row = NO_OBJECT, row_of(table, agent.encoded, 0.0, 0.0, agent.learning)
    onward, best = table.values[chosen_row, _VALUE], 0.0
    exploring = bernoulli(agent, agent.epsilon)
    for number in range(candidates):
        candidate = agent.candidates[number]
        worth = 1 if exploring else min(candidate.value - onward, _MOST_ADVANTAGE)
        worth *= agent.settings.order ** ((agent.objects[candidate.object].x - view.bodies[0].x) / 16)
        if worth > best:
            chosen, chosen_row, best = candidate.object, candidate.row, worth
    smdp_update(agent, table, chosen_row)
    start_subtask(agent, chosen)
    take_aim(agent, view)


@inlined
def _step_size(agent: AgentState, table: QTable, row: int) -> float:
    """The first few returns are averaged with the initial value."""
    return max(agent.settings.choice_step_size, 1 / (table.values[row, _UPDATES] + _PRIOR_WEIGHT)) * 0.5**agent.settled


@internal
def blame_the_last_tackle(agent: AgentState, table: QTable) -> None:
    """For a death soon after it, since a koopa's shell outlasts the subtask that made it."""
    settings, row = agent.settings, agent.tackle_row
    if agent.learning and agent.subtask != Subtask.TACKLE_MONSTER and agent.since_tackle < settings.aftermath:
        table.values[row, _VALUE] -= _step_size(agent, table, row) * settings.choice_harm_cost


@internal
def smdp_update(agent: AgentState, table: QTable, next_row: int) -> None:
    """The subtask has terminated, with its return. `next_row` is the next choice's, or NO_ROW."""
    values, row = table.values, agent.choice_row
    if agent.learning and row != NO_ROW:
        later = 0 if next_row == NO_ROW else agent.settings.choice_discount * values[next_row, _VALUE]
        values[row, _UPDATES] += 1
        td_error = agent.subtask_return + later - values[row, _VALUE]
        values[row, _VALUE] += _step_size(agent, table, row) * td_error
    if agent.subtask == Subtask.TACKLE_MONSTER:
        agent.tackle_row, agent.since_tackle = row, 0
    agent.choice_row = next_row
