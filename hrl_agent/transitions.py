"""What a step means to the learners: their rewards, a subtask's termination, and the ends of an episode."""

import numpy as np

from hrl_agent.agent_state import AgentState, Subtask
from hrl_agent.perception.objects import NO_OBJECT, find_objects
from hrl_agent.perception.view import View, seen_at
from hrl_agent.q_table import QTable
from hrl_agent.sarsa import sarsa_update
from hrl_agent.smdp import NO_ROW, blame_the_last_tackle, smdp_update
from hrl_agent.subtasks import Termination, check_termination, note_any_bump, start_subtask, take_aim
from mario_sim.bearings import cell_of
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind, Outcome
from mario_sim.tasks.competition_constants import Seen

_MOST_SETTLED, _RESTLESS_EPISODES = 8, 40
_EMPTIED_BLOCK = 0.5


@inlined
def _begin_episode(agent: AgentState, view: View) -> None:
    settings = agent.settings
    restless = settings.restlessness * (agent.losses % _RESTLESS_EPISODES)
    agent.epsilon = max(settings.epsilon * settings.epsilon_decay**agent.episodes, restless) if agent.learning else 0
    agent.begun, agent.since_tackle = True, np.inf
    agent.trace_length = agent.given_up = agent.stalled = 0
    agent.furthest = agent.no_chase_before = 0
    agent.choice_row, agent.mario_kind = NO_ROW, view.bodies[0].kind
    start_subtask(agent, NO_OBJECT)
    take_aim(agent, view)


@inlined
def _end_episode(agent: AgentState, table: QTable, outcome: int) -> None:
    dead = outcome == Outcome.DEAD
    if dead:
        sarsa_update(agent, table, -agent.settings.harm_cost)
        agent.subtask_return -= agent.settings.choice_harm_cost
        blame_the_last_tackle(agent, table)
        smdp_update(agent, table, NO_ROW)
    if agent.learning:
        # The game is deterministic, so a way that wins is worth keeping, and one that keeps losing must be left.
        won = outcome == Outcome.WON
        change = agent.settings.settling * agent.episodes if won else -agent.settings.unsettling
        agent.settled = min(max(agent.settled + change, 0), _MOST_SETTLED)
        agent.losses, agent.episodes = 0 if won else agent.losses + 1, agent.episodes + 1


@internal
def perceive(agent: AgentState, table: QTable, step: int, outcome: int) -> bool:
    """Find the objects in `agent.observation`, and begin or end the episode. Returns whether it goes on."""
    if outcome != Outcome.PLAYING:
        _end_episode(agent, table, outcome)
        return False
    agent.object_count = find_objects(agent.observation, agent.ranges, agent.objects)
    if step == 0 or not agent.begun:
        _begin_episode(agent, agent.observation)
    return True


@inlined
def _size(kind: int) -> int:
    return 0 if kind == Kind.SMALL_MARIO else 1 + (kind == Kind.FIERY_MARIO)


@inlined
def _note_progress(agent: AgentState, view: View) -> None:
    moving_on = agent.subtask == Subtask.MOVE_RIGHT
    x = view.bodies[0].x
    agent.stalled = agent.stalled + 1 if moving_on and x < agent.furthest + 1 else 0
    agent.furthest = max(agent.furthest, x) if moving_on else x


@internal
def review_step(agent: AgentState, view: View, reward: float) -> tuple[float, Termination]:
    """The reward for the learner of actions, and whether the subtask has terminated."""
    settings = agent.settings
    growth = _size(view.bodies[0].kind) - _size(agent.mario_kind)
    agent.mario_kind = view.bodies[0].kind
    gain = reward + max(growth, 0)
    agent.since_tackle += 1
    _note_progress(agent, view)
    note_any_bump(agent, view)
    termination, before = check_termination(agent, view, gain), agent.gap
    take_aim(agent, view)
    # Chance finds are not credited to MoveRight, or it would outbid the subtasks that make sure of them.
    agent.subtask_return += (
        min(gain, 0) if agent.subtask == Subtask.MOVE_RIGHT else gain + min(growth, 0) * settings.choice_harm_cost
    )
    if termination == Termination.DONE and agent.subtask == Subtask.SEARCH_QUESTION_BLOCK:
        agent.subtask_return += _EMPTIED_BLOCK * (
            seen_at(view, cell_of(agent.target.x), cell_of(agent.target.y)) == Seen.WALL
        )
    progress = 1.0 if termination == Termination.DONE else gain + settings.progress_reward * (before - agent.gap)
    return progress - settings.step_cost + min(growth, 0) * settings.harm_cost, termination
