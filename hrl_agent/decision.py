"""One decision of any of the five agents, and what it learns from the step before."""

import numpy as np

from hrl_agent.action_filter import EVERY_ACTION, allowed_actions
from hrl_agent.memory import FORGOTTEN_STEPS, Script, remembered_action
from hrl_agent.mind import Mind, Subtask
from hrl_agent.perception.objects import MOST_OBJECTS, find_objects
from hrl_agent.perception.view import View, seen_at
from hrl_agent.sarsa import (
    NO_ROW,
    blame_the_last_tackle,
    learn_action,
    learn_choice,
    pick_action,
    pick_object,
    trace_action,
)
from hrl_agent.settings import Design
from hrl_agent.states import NO_OBJECT, action_state, flat_state
from hrl_agent.subtasks import Ending, check_ending, note_any_bump, start_subtask, take_aim
from hrl_agent.table import Table, row_of
from mario_sim.bearings import cell_of, mirrored_action
from mario_sim.controls import IDLE
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind, Outcome
from mario_sim.tasks.competition_constants import Seen

ROWS_A_STEP = MOST_OBJECTS + 2
"""The most that one decision adds to the table."""

_STALL_STEPS = 6
_MOST_SETTLED, _RESTLESS_EPISODES = 8, 40
_EMPTIED_BLOCK = 0.5


@inlined
def _begin_episode(mind: Mind, view: View) -> None:
    tuning = mind.tuning
    restless = tuning.restlessness * (mind.losses % _RESTLESS_EPISODES)
    mind.epsilon = max(tuning.epsilon * tuning.epsilon_decay**mind.episodes, restless) if mind.learning else 0
    mind.begun, mind.since_tackle = True, np.inf
    mind.traced = mind.given_up = mind.stalled = 0
    mind.furthest = mind.no_chase_before = 0
    mind.choice_row, mind.kind = NO_ROW, view.bodies[0].kind
    start_subtask(mind, NO_OBJECT)
    take_aim(mind, view)


@inlined
def _end_episode(mind: Mind, table: Table, step: int, outcome: int) -> None:
    dead = outcome == Outcome.DEAD
    if dead:
        learn_action(mind, table, -mind.tuning.harm_cost)
        mind.earned -= mind.tuning.choice_harm_cost
        blame_the_last_tackle(mind, table)
        learn_choice(mind, table, NO_ROW)
    if mind.learning:
        # The game is deterministic, so a way that wins is worth keeping, and one that keeps losing must be left.
        won = outcome == Outcome.WON
        change = mind.tuning.settling * mind.episodes if won else -mind.tuning.unsettling
        mind.settled = min(max(mind.settled + change, 0), _MOST_SETTLED)
        mind.losses, mind.episodes = 0 if won else mind.losses + 1, mind.episodes + 1
    mind.replayable = step - FORGOTTEN_STEPS if mind.learning else 0


@inlined
def _size(kind: int) -> int:
    return 0 if kind == Kind.SMALL_MARIO else 1 + (kind == Kind.FIERY_MARIO)


@inlined
def _note_progress(mind: Mind, view: View) -> None:
    moving_on = mind.subtask == Subtask.MOVE_RIGHT and mind.design >= Design.HRL_PLAIN
    x = view.bodies[0].x
    mind.stalled = mind.stalled + 1 if moving_on and x < mind.furthest + 1 else 0
    mind.furthest = max(mind.furthest, x) if moving_on else x


@internal
def _review_step(mind: Mind, view: View, reward: float) -> tuple[float, Ending]:
    """The reward for the learner of actions, and whether the subtask has ended."""
    tuning = mind.tuning
    growth = _size(view.bodies[0].kind) - _size(mind.kind)
    mind.kind = view.bodies[0].kind
    gain = reward + max(growth, 0)
    mind.since_tackle += 1
    _note_progress(mind, view)
    note_any_bump(mind, view)
    ending, before = check_ending(mind, view, gain), mind.gap
    take_aim(mind, view)
    # Chance finds are not credited to MoveRight, or it would outbid the subtasks that make sure of them.
    mind.earned += (
        min(gain, 0) if mind.subtask == Subtask.MOVE_RIGHT else gain + min(growth, 0) * tuning.choice_harm_cost
    )
    if ending == Ending.DONE and mind.subtask == Subtask.SEARCH_QUESTION_BLOCK:
        mind.earned += _EMPTIED_BLOCK * (seen_at(view, cell_of(mind.target.x), cell_of(mind.target.y)) == Seen.WALL)
    progress = 1.0 if ending == Ending.DONE else gain + tuning.progress_reward * (before - mind.gap)
    return progress - tuning.step_cost + min(growth, 0) * tuning.harm_cost, ending


@inlined
def _choose_subtask(mind: Mind, table: Table, view: View) -> None:
    index, row = pick_object(mind, table, view)
    learn_choice(mind, table, row)
    start_subtask(mind, index)
    take_aim(mind, view)


@internal
def _act(mind: Mind, table: Table, view: View, reward: float) -> int:
    tuning = mind.tuning
    earned, ending = _review_step(mind, view, reward)
    subtask = mind.subtask
    if mind.design < Design.HRL_PLAIN:
        flat_state(mind, view, mind.design == Design.SINGLE_OBJECT)
    else:
        if ending != Ending.NOT_YET:
            _choose_subtask(mind, table, view)
        action_state(mind, view)
    row = row_of(table, mind.state, tuning.initial_value, tuning.similarity, mind.learning)
    allowed = allowed_actions(mind, view) if mind.design == Design.HRL else EVERY_ACTION
    stuck = mind.stalled > _STALL_STEPS * (1 + mind.settled)
    action = pick_action(mind, table, row, allowed, 0.3 if stuck else mind.epsilon)
    later = table.values[row, action]
    if ending == Ending.DONE:
        # A subtask does not gain from what follows it, but it is to blame for any danger that it leaves Mario in.
        learn_action(mind, table, earned + tuning.discount * min(later, 0))
    elif ending == Ending.NOT_YET or mind.subtask == subtask == Subtask.MOVE_RIGHT or later < -1:
        learn_action(mind, table, earned + tuning.discount * later)
    trace_action(mind, row, action)
    return mirrored_action(action, mind.way)


@internal
def decide(mind: Mind, table: Table, script: Script, step: int, reward: float, outcome: int) -> int:
    """On `mind.seen`. The table must have ROWS_A_STEP to spare, and the script more than `step` places."""
    view = mind.seen
    if outcome != Outcome.PLAYING:
        _end_episode(mind, table, step, outcome)
        return IDLE
    mind.object_count = find_objects(view, mind.ranges, mind.objects)
    if mind.design == Design.MEMORY:
        return remembered_action(mind, view, script, step)
    if step == 0 or not mind.begun:
        _begin_episode(mind, view)
    if mind.design != Design.HYBRID:
        return _act(mind, table, view, reward)
    if _review_step(mind, view, reward)[1] != Ending.NOT_YET:
        _choose_subtask(mind, table, view)
    return IDLE
