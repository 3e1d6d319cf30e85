"""State abstraction: the states that key the Q-table. Everything in one is relative to Mario."""

from hrl_agent.agent_state import AgentState, Subtask
from hrl_agent.perception.objects import NO_OBJECT, Object, ObjectClass
from hrl_agent.perception.view import View, drop_below, is_standing, seen_at
from hrl_agent.q_table import ENTITIES, State
from mario_sim.bearings import cell_of
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind

OBJECT_HEIGHT, OBJECT_CLIMB, FIRST_FREE_ENTITY = 2, 3, 4
"""Places in an object's outline: its height above its floor, how far Mario would climb to that floor, and the rest."""

_CHOICE = 8  # the first entity of an object's state; an action's state has its subtask there
_FLAT_SLOTS = 5


@inlined
def _level(value: float, grain: float) -> int:
    return min(max(round(value / grain), -60), 60)


@inlined
def _clear(state: State) -> None:
    for index in range(len(state)):
        state[index] = 0


@inlined
def _entity(found: Object) -> int:
    return 1 + (16 + found.kind if found.is_sprite else found.tile) + 32 * found.winged


@inlined
def _phase(view: View) -> int:
    """Standing, rising or falling."""
    return 0 if is_standing(view) else 1 if view.bodies[0].vy < 0 else 2


@inlined
def _place(state: State, at: int, agent: AgentState, view: View, found: Object) -> None:
    mario = view.bodies[0]
    state[at] = _level(agent.way * (found.x - mario.x), 16 * agent.settings.grain)
    state[at + 1] = _level(found.y - mario.y, 16)
    state[at + 2] = _level(agent.way * found.vx, 2.5) if found.is_sprite else found.extent


@inlined
def _remoteness(view: View, found: Object) -> float:
    return abs(found.x - view.bodies[0].x) + abs(found.y - view.bodies[0].y)


@inlined
def is_threat(agent: AgentState, view: View, found: Object) -> bool:
    """A monster that is near, and that Mario could meet by walking, jumping or falling."""
    mario = view.bodies[0]
    reach = 16 * agent.settings.threat_range + 5 * abs(found.vx)
    below = 16 * drop_below(view, cell_of(mario.x), cell_of(mario.y)) + 50
    return abs(found.x - mario.x) < reach and -60 < found.y - mario.y < below


@internal
def nearest(agent: AgentState, view: View, group: ObjectClass, way: int, other_than: int) -> int:
    """The index of the nearest object of a class, on one side of Mario or, if `way` is 0, on either."""
    best = NO_OBJECT
    for index in range(agent.object_count):
        found = agent.objects[index]
        if found.group != group or index == other_than or way * (found.x - view.bodies[0].x) < 0:
            continue
        if group == ObjectClass.MONSTER and not is_threat(agent, view, found):
            continue
        if best == NO_OBJECT or _remoteness(view, found) < _remoteness(view, agent.objects[best]):
            best = index
    return best


@inlined
def _describe_mario(state: State, agent: AgentState, view: View) -> None:
    state[-2], state[-1] = _level(agent.way * view.bodies[0].vx, 2.5), _level(view.bodies[0].vy, 6) * (_phase(view) > 0)


@internal
def encode_subtask_state(agent: AgentState, view: View) -> None:
    """For a subtask: its object, the two nearest threats, and the pit and the pipe that are in the way."""
    state, mario = agent.encoded, view.bodies[0]
    _clear(state)
    _describe_mario(state, agent, view)
    state[0], state[1] = agent.subtask, _phase(view) + 3 * (mario.kind != Kind.SMALL_MARIO)
    if agent.subtask != Subtask.MOVE_RIGHT:
        state[2] = agent.target.is_sprite
        _place(state, ENTITIES, agent, view, agent.target)
        state[ENTITIES] = _level(agent.way * (agent.aim - mario.x), 16 * agent.settings.grain)
    threat = NO_OBJECT
    for slot in (3, 4):
        threat = nearest(agent, view, ObjectClass.MONSTER, 0, threat)
        if threat == NO_OBJECT:
            break
        state[slot] = _entity(agent.objects[threat])
        # With no object of its own, MoveRight puts its first threat where similar states are grouped by.
        first = slot == 3 and agent.subtask == Subtask.MOVE_RIGHT
        _place(state, ENTITIES if first else 3 * slot, agent, view, agent.objects[threat])
    for bit, group in ((1, ObjectClass.PIT), (2, ObjectClass.PIPE)):
        index = nearest(agent, view, group, agent.way, NO_OBJECT)
        if index != NO_OBJECT and (bit == 1 or abs(agent.objects[index].x - mario.x) < abs(agent.aim - mario.x)):
            state[5] += bit
            _place(state, 12 + 3 * bit, agent, view, agent.objects[index])


@inlined
def encode_move_right_state(agent: AgentState) -> None:
    """For the choice of no object."""
    _clear(agent.encoded)
    agent.encoded[0] = _CHOICE


@internal
def encode_object_outline(agent: AgentState, view: View, found: Object) -> None:
    """For an object that might be chosen: what it is and how high, in whole tiles."""
    state, mario = agent.encoded, view.bodies[0]
    encode_move_right_state(agent)
    column, row = cell_of(found.x), cell_of(found.y)
    footing = cell_of(mario.y) + min(drop_below(view, cell_of(mario.x), cell_of(mario.y)), 4)
    state[1], state[OBJECT_HEIGHT] = _entity(found), min(drop_below(view, column, row), 6)
    state[OBJECT_CLIMB] = max(footing - row - state[OBJECT_HEIGHT], -1)


@internal
def encode_object_state(agent: AgentState, view: View, found: Object) -> None:
    """Its outline, and what tells it from others like it."""
    state, column, row = agent.encoded, cell_of(found.x), cell_of(found.y)
    encode_object_outline(agent, view, found)
    if found.group == ObjectClass.BLOCK:
        # Bricks that hold something look like any other, and only their neighbours tell them apart.
        for offset in range(-3, 4):
            state[ENTITIES + 5 + offset] = seen_at(view, column + offset, row)
        state[ENTITIES] = seen_at(view, column, row + 2)
    elif found.is_sprite:
        state[ENTITIES], state[ENTITIES + 1] = _level(found.x - view.bodies[0].x, 32), _level(found.vx, 2.5)


@inlined
def _importance(view: View, found: Object) -> float:
    """The flat agents' rule: dangers, then what is in the way, then prizes, and the nearer first."""
    rank = (
        0
        if found.group == ObjectClass.MONSTER or found.group == ObjectClass.PIT
        else 1
        if found.group == ObjectClass.PIPE
        else 2
    )
    return 1000 * (rank + (found.group == ObjectClass.PLATFORM)) + _remoteness(view, found)


@internal
def encode_flat_state(agent: AgentState, view: View, single: bool) -> None:
    """The most important object in range, or as many of them as a state holds."""
    state = agent.encoded
    _clear(state)
    _describe_mario(state, agent, view)
    state[0] = _phase(view)
    before = -1.0
    for slot in range(1 if single else _FLAT_SLOTS):
        best, least = NO_OBJECT, 1e9
        for index in range(agent.object_count):
            found = agent.objects[index]
            importance = _importance(view, found) + index / 64
            passed = found.x < view.bodies[0].x and found.group >= ObjectClass.PIT
            if before < importance < least and not passed:
                best, least = index, importance
        if best == NO_OBJECT:
            return
        before, state[1 + slot] = least, _entity(agent.objects[best])
        _place(state, ENTITIES + 3 * slot, agent, view, agent.objects[best])
