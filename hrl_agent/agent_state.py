"""The agent state: all but its Q-table that an agent keeps from one step to the next, as a record for compiled code."""

from enum import IntEnum
from typing import Any, TypeAlias

import numpy as np

from hrl_agent.collisions import PATH
from hrl_agent.kinematics import KINEMATICS
from hrl_agent.perception.objects import MOST_OBJECTS, OBJECT, ObjectClass
from hrl_agent.perception.view import VIEW
from hrl_agent.q_table import STATE_SIZE
from hrl_agent.settings import HYPERPARAMETERS
from mario_sim.jit import inlined
from mario_sim.levels.java_random import draw


class Subtask(IntEnum):
    """The options of the hierarchy."""

    MOVE_RIGHT = 0
    GRAB_COIN = 1
    TACKLE_MONSTER = 2
    SEARCH_QUESTION_BLOCK = 3


SUBTASK_NAMES = ("MoveRight", "GrabCoin", "TackleMonster", "SearchQuestionBlock")

TRACE_STEPS = 8
MOST_GIVEN_UP = 64

_CANDIDATE = np.dtype([("object", "i4"), ("row", "i4"), ("value", "f4")])
_FORECAST = np.dtype([("object", "i4"), ("path", PATH)], align=True)

AGENT_STATE = np.dtype(
    [
        ("settings", HYPERPARAMETERS),
        ("algorithm", "i8"),
        ("learning", "?"),
        ("episodes", "i8"),  # that it has learned from
        ("epsilon", "f8"),
        ("settled", "f8"),  # each unit halves the step sizes
        ("losses", "i8"),  # in a row
        ("begun", "?"),  # false in a node that was started in the middle of an episode
        ("random", "i8", (1,)),
        ("ranges", "f4", (len(ObjectClass), 4)),
        ("observation", VIEW),
        ("objects", OBJECT, (MOST_OBJECTS,)),
        ("object_count", "i8"),
        ("encoded", "i1", (STATE_SIZE,)),  # the state that is being looked up in the Q-table
        ("mario_kind", "i8"),
        # The objects that a subtask could be started on.
        ("candidates", _CANDIDATE, (MOST_OBJECTS,)),
        # The subtask that is under way.
        ("subtask", "i8"),
        ("target", OBJECT),
        ("way", "i8"),  # which way is ahead in a state
        ("aim", "f8"),  # the x to make for
        ("gap", "f8"),  # how far there is to go, in tiles
        ("age", "i8"),
        ("subtask_return", "f8"),
        ("choice_row", "i8"),
        ("tackle_row", "i8"),
        ("since_tackle", "f8"),  # in steps
        ("stalled", "i8"),
        ("furthest", "f8"),
        # Things not to try again in this episode. They filter the candidates, and are no part of any state.
        ("given_up", "i8"),
        ("given_up_cells", "i8", (MOST_GIVEN_UP,)),
        ("no_chase_before", "f8"),
        # The latest steps, for SARSA's eligibility trace.
        ("trace_length", "i8"),
        ("trace_rows", "i4", (TRACE_STEPS,)),
        ("trace_actions", "i4", (TRACE_STEPS,)),
        # For the action filter.
        ("kinematics", KINEMATICS),
        ("last_action", "i8"),
        ("path", PATH),  # Mario's
        ("target_path", PATH),
        ("forecasts", _FORECAST, (MOST_OBJECTS,)),  # of the monsters that he could meet
        # For `memory`.
        ("replayable", "i8"),
    ],
    align=True,
)
AgentState: TypeAlias = Any
"""An AGENT_STATE record, which compiled code passes as one pointer."""


@inlined
def bernoulli(agent: AgentState, chance: float) -> bool:
    return draw(agent.random, 1 << 24) < chance * (1 << 24)
