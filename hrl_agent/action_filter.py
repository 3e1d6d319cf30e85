"""The first level of the action hierarchy: qualitative rules that reject useless actions before learning chooses.

Actions are as a state shows them, with the subtask's object ahead. A set of actions is a bit for each.
"""

from hrl_agent.agent_state import AgentState, Subtask
from hrl_agent.collisions import NEVER, moment_of_harm, travel
from hrl_agent.perception.objects import NO_OBJECT, Object, ObjectClass
from hrl_agent.perception.view import View, drop_below, is_pit, is_standing, mario_height
from hrl_agent.states import nearest
from mario_sim.bearings import cell_of
from mario_sim.controls import ACTIONS, action_index
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind
from mario_sim.tasks.competition_constants import STEP_FRAMES

EVERY_ACTION = (1 << ACTIONS) - 1


def _set_of(
    ways: tuple[int, ...] = (-1, 0, 1), jumps: tuple[int, ...] = (0, 1), speeds: tuple[int, ...] = (0, 1)
) -> int:
    return sum(1 << action_index(way, bool(jump), bool(speed)) for way in ways for jump in jumps for speed in speeds)


_JUMPS = _set_of(jumps=(1,))
_AHEAD = _set_of(ways=(1,))
_RUNNING = _set_of(speeds=(1,))
_RUNNING_ON_THE_SPOT = _set_of(ways=(0,), speeds=(1,))
_RUNNING_BACK = _set_of(ways=(-1,), speeds=(1,))


@inlined
def _narrowed(allowed: int, to: int) -> int:
    """No rule rejects the last action."""
    return allowed & to or allowed


@inlined
def _travel(speed: float, action: int) -> float:
    return travel(speed, action, STEP_FRAMES)


@inlined
def _towards(speed: float, distance: float) -> int:
    """The moves that would stop him nearly as close to a point as the best one would."""
    least, actions = 1e9, 0
    for action in range(ACTIONS):
        least = min(least, abs(distance - 2.2 * _travel(speed, action) + 3 * speed))
    for action in range(ACTIONS):
        actions |= (abs(distance - 2.2 * _travel(speed, action) + 3 * speed) < least + 13) << action
    return actions


@internal
def _clear_of_monsters(agent: AgentState, view: View, allowed: int, standing: bool) -> int:
    """The actions that run Mario into no monster or, if there are none, those that do so latest."""
    actions, latest = 0, 0
    for action in range(ACTIONS):
        if not allowed >> action & 1:
            continue
        soonest = NEVER
        for index in range(agent.object_count):
            found = agent.objects[index]
            if found.group == ObjectClass.MONSTER:
                soonest = min(soonest, moment_of_harm(view, found, agent.way, action, standing))
        if soonest >= latest:
            actions, latest = (actions if soonest == latest else 0) | 1 << action, soonest
    return actions


@inlined
def _clear_of_pits(view: View, pit: Object, way: int, standing: bool) -> int:
    """He neither walks into a pit, nor jumps so early that he lands in it, nor turns back over it."""
    mario, actions = view.bodies[0], 0
    speed = way * mario.vx
    if pit.x == mario.x:
        return _AHEAD & _RUNNING if speed >= 0 else _RUNNING_BACK
    for action in range(ACTIONS):
        ahead = _travel(speed, action)
        jumps = standing and action & 2
        falls = is_pit(view, cell_of(mario.x + way * (0.4 if jumps else 1.2) * ahead))
        short = jumps and is_pit(view, cell_of(mario.x + way * (ahead + 2.2 * _travel(ahead / 4.5, action))))
        actions |= (not (standing and (falls or short))) << action
    return actions


@inlined
def _has_reason_to_jump(agent: AgentState, view: View, speed: float, distance: float) -> bool:
    mario = view.bodies[0]
    for group in (ObjectClass.PIT, ObjectClass.PIPE):
        index = nearest(agent, view, group, agent.way, NO_OBJECT)
        if index != NO_OBJECT and abs(agent.objects[index].x - mario.x) < min(24 + 6 * abs(speed), distance):
            return True
    if agent.subtask == Subtask.MOVE_RIGHT or agent.aim != agent.target.x:
        return False
    reach = 14 if agent.subtask == Subtask.SEARCH_QUESTION_BLOCK else 40
    return agent.target.y < mario.y - mario_height(view) + 2 and abs(distance - 4 * speed) < reach + 3 * abs(speed)


@internal
def action_mask(agent: AgentState, view: View) -> int:
    mario = view.bodies[0]
    way, standing = agent.way, is_standing(view)
    speed, distance = way * mario.vx, way * (agent.aim - mario.x)
    threatened = nearest(agent, view, ObjectClass.MONSTER, 0, NO_OBJECT) != NO_OBJECT
    allowed = EVERY_ACTION if threatened and mario.kind == Kind.FIERY_MARIO else EVERY_ACTION & ~_RUNNING_ON_THE_SPOT
    landing = mario.vy > 0 and drop_below(view, cell_of(mario.x), cell_of(mario.y)) < 3
    over_pit = is_pit(view, cell_of(mario.x))
    if not (standing or landing or over_pit or agent.stalled > 2):
        allowed &= ~_JUMPS
    for index in range(agent.object_count):
        found = agent.objects[index]
        if found.group == ObjectClass.PIT:
            allowed = _narrowed(allowed, _clear_of_pits(view, found, way, standing))
    allowed = _clear_of_monsters(agent, view, allowed, standing)
    if threatened or over_pit or agent.stalled > 6:
        return allowed
    if not _has_reason_to_jump(agent, view, speed, distance):
        allowed = _narrowed(allowed, ~_JUMPS)
    return _narrowed(allowed, _towards(speed, distance))
