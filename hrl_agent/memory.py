"""The competition's sample agent: it repeats its last episode but for the end, and goes on from there by chance."""

import numpy as np
from numpy.typing import NDArray

from hrl_agent.agent_state import AgentState, bernoulli
from hrl_agent.perception.objects import ObjectClass
from hrl_agent.perception.view import View
from mario_sim.jit import internal

Actions = NDArray[np.uint8]
"""The actions of the latest episode."""

FORGOTTEN_STEPS = 7

_TEMPTS = np.zeros(len(ObjectClass))
"""From how many pixels away an object above Mario's feet tempts him to jump."""
_TEMPTS[[ObjectClass.COIN, ObjectClass.BLOCK, ObjectClass.PIPE]] = 64, 40, 40


@internal
def _improvise(agent: AgentState, view: View) -> int:
    mario = view.bodies[0]
    jump, monster_near = 0.05 + 0.5 * (mario.vy < 0), False
    for index in range(agent.object_count):
        found = agent.objects[index]
        ahead, above = found.x - mario.x, mario.y - found.y
        if found.group == ObjectClass.PIT and 0 <= ahead < 48:
            jump = 1
        elif found.group == ObjectClass.MONSTER and -16 < ahead < 64 and abs(above) < 48:
            jump, monster_near = jump + 0.5, True
        elif _TEMPTS[found.group] and above > 0 and -8 < ahead < _TEMPTS[found.group]:
            jump += 0.5
    hesitates = bernoulli(agent, 0.3 if monster_near else 0.2)
    return 4 * (2 - hesitates) + 2 * bernoulli(agent, jump) + (not monster_near)


@internal
def remembered_action(agent: AgentState, view: View, last_episode: Actions, step: int) -> int:
    if step >= agent.replayable:
        last_episode[step] = _improvise(agent, view)
    return last_episode[step]
