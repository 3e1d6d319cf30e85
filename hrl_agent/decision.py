"""One decision of any of the five agents, and what it learns from the step before."""

from hrl_agent.action_filter import EVERY_ACTION, action_mask
from hrl_agent.agent_state import AgentState, Subtask
from hrl_agent.disguised_blocks import find_disguised_blocks, note_emptied_blocks
from hrl_agent.memory import FORGOTTEN_STEPS, Actions, remembered_action
from hrl_agent.perception.view import View
from hrl_agent.q_table import QTable, row_of
from hrl_agent.sarsa import epsilon_greedy, extend_trace, sarsa_update
from hrl_agent.settings import Algorithm
from hrl_agent.smdp import choose_subtask, evaluate_candidate
from hrl_agent.states import encode_flat_state, encode_object_state, encode_subtask_state
from hrl_agent.subtasks import Termination, find_candidates
from hrl_agent.transitions import perceive, review_step
from mario_sim.bearings import mirrored_action
from mario_sim.controls import IDLE
from mario_sim.jit import inlined, internal

_STALL_STEPS, _STALLED_EPSILON = 6, 0.3


@inlined
def _start_next_subtask(agent: AgentState, table: QTable, view: View) -> None:
    find_disguised_blocks(agent, view)
    count = find_candidates(agent, view)
    for number in range(count):
        encode_object_state(agent, view, agent.objects[agent.candidates[number].object])
        evaluate_candidate(agent, table, number)
    choose_subtask(agent, table, view, count)


@internal
def _act(agent: AgentState, table: QTable, view: View, reward: float) -> int:
    settings = agent.settings
    earned, termination = review_step(agent, view, reward)
    subtask, flat = agent.subtask, agent.algorithm < Algorithm.HRL_PLAIN
    if flat:
        encode_flat_state(agent, view, agent.algorithm == Algorithm.SINGLE_OBJECT)
    else:
        if termination != Termination.NOT_YET:
            _start_next_subtask(agent, table, view)
        encode_subtask_state(agent, view)
    row = row_of(table, agent.encoded, settings.initial_value, settings.similarity, agent.learning)
    mask = action_mask(agent, view) if agent.algorithm == Algorithm.HRL else EVERY_ACTION
    stuck = not flat and agent.stalled > _STALL_STEPS * (1 + agent.settled)
    action = epsilon_greedy(agent, table, row, mask, _STALLED_EPSILON if stuck else agent.epsilon)
    later = table.values[row, action]
    if termination == Termination.DONE:
        # A subtask does not gain from what follows it, but it is to blame for any danger that it leaves Mario in.
        sarsa_update(agent, table, earned + settings.discount * min(later, 0))
    elif termination == Termination.NOT_YET or agent.subtask == subtask == Subtask.MOVE_RIGHT or later < -1:
        sarsa_update(agent, table, earned + settings.discount * later)
    extend_trace(agent, row, action)
    return mirrored_action(action, agent.way)


@internal
def decide(agent: AgentState, table: QTable, last_episode: Actions, step: int, reward: float, outcome: int) -> int:
    """On `agent.observation`. The Q-table and `last_episode` must have room: see `Learner.make_room`."""
    view = agent.observation
    if step == 0 or not agent.begun:
        agent.last_action = IDLE
    elif agent.algorithm >= Algorithm.HRL_PLAIN:
        note_emptied_blocks(agent, view)
    if not perceive(agent, table, step, outcome):
        if agent.learning:
            agent.replayable = step - FORGOTTEN_STEPS
        return IDLE
    if agent.algorithm == Algorithm.MEMORY:
        return remembered_action(agent, view, last_episode, step)
    agent.last_action = _act(agent, table, view, reward)
    return agent.last_action
