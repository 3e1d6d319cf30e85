"""The states that the learners see. Everything in one is relative to Mario."""

from hrl_agent.mind import Mind, Subtask
from hrl_agent.perception.objects import Class, Object
from hrl_agent.perception.view import View, drop_below, is_standing, seen_at
from hrl_agent.settings import Design
from hrl_agent.table import ENTITIES, State
from mario_sim.bearings import cell_of
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind

NO_OBJECT = -1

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
    return 1 + found.type + 16 * found.is_sprite + 32 * found.winged


@inlined
def _phase(view: View) -> int:
    """Standing, rising or falling."""
    return 0 if is_standing(view) else 1 if view.bodies[0].vy < 0 else 2


@inlined
def _place(state: State, at: int, mind: Mind, view: View, found: Object) -> None:
    mario = view.bodies[0]
    state[at] = _level(mind.way * (found.x - mario.x), 16 * mind.tuning.grain)
    state[at + 1] = _level(found.y - mario.y, 16)
    state[at + 2] = _level(mind.way * found.vx, 2.5) if found.is_sprite else found.extent


@inlined
def _remoteness(view: View, found: Object) -> float:
    return abs(found.x - view.bodies[0].x) + abs(found.y - view.bodies[0].y)


@inlined
def is_threat(mind: Mind, view: View, found: Object) -> bool:
    """A monster that is near, and that Mario could meet by walking, jumping or falling."""
    mario = view.bodies[0]
    reach = 16 * mind.tuning.threat_range + 5 * abs(found.vx)
    below = 16 * drop_below(view, cell_of(mario.x), cell_of(mario.y)) + 50
    return abs(found.x - mario.x) < reach and -60 < found.y - mario.y < below


@internal
def nearest(mind: Mind, view: View, group: Class, way: int, other_than: int) -> int:
    """The index of the nearest object of a class, on one side of Mario or, if `way` is 0, on either."""
    best = NO_OBJECT
    for index in range(mind.object_count):
        found = mind.objects[index]
        if found.group != group or index == other_than or way * (found.x - view.bodies[0].x) < 0:
            continue
        if group == Class.MONSTER and not is_threat(mind, view, found):
            continue
        if best == NO_OBJECT or _remoteness(view, found) < _remoteness(view, mind.objects[best]):
            best = index
    return best


@inlined
def _describe_mario(state: State, mind: Mind, view: View) -> None:
    state[-2], state[-1] = _level(mind.way * view.bodies[0].vx, 2.5), _level(view.bodies[0].vy, 6) * (_phase(view) > 0)


@internal
def action_state(mind: Mind, view: View) -> None:
    """For a subtask: its object, the two nearest threats, and the pit and the pipe that are in the way."""
    state, mario = mind.state, view.bodies[0]
    _clear(state)
    _describe_mario(state, mind, view)
    state[0], state[1] = mind.subtask, _phase(view) + 3 * (mario.kind != Kind.SMALL_MARIO)
    if mind.subtask != Subtask.MOVE_RIGHT:
        state[2] = mind.target.is_sprite
        _place(state, ENTITIES, mind, view, mind.target)
        state[ENTITIES] = _level(mind.way * (mind.aim - mario.x), 16 * mind.tuning.grain)
    threat = NO_OBJECT
    for slot in (3, 4):
        threat = nearest(mind, view, Class.MONSTER, 0, threat)
        if threat == NO_OBJECT:
            break
        state[slot] = _entity(mind.objects[threat])
        # With no object of its own, MoveRight puts its first threat where similar states are grouped by.
        first = slot == 3 and mind.subtask == Subtask.MOVE_RIGHT
        _place(state, ENTITIES if first else 3 * slot, mind, view, mind.objects[threat])
    for bit, group in ((1, Class.PIT), (2, Class.PIPE)):
        index = nearest(mind, view, group, mind.way, NO_OBJECT)
        if index != NO_OBJECT and (bit == 1 or abs(mind.objects[index].x - mario.x) < abs(mind.aim - mario.x)):
            state[5] += bit
            _place(state, 12 + 3 * bit, mind, view, mind.objects[index])


@internal
def choice_state(mind: Mind, view: View, index: int) -> None:
    """For an object that might be chosen, or for NO_OBJECT: what and where it is, rounded to whole tiles."""
    state, mario = mind.state, view.bodies[0]
    _clear(state)
    state[0] = _CHOICE
    if index == NO_OBJECT:
        return
    found = mind.objects[index]
    column, row = cell_of(found.x), cell_of(found.y)
    footing = cell_of(mario.y) + min(drop_below(view, cell_of(mario.x), cell_of(mario.y)), 4)
    state[1], state[2] = _entity(found), min(drop_below(view, column, row), 6)
    state[3] = max(footing - row - state[2], -1)  # how far he would have to climb to stand below it
    if mind.design == Design.HYBRID:
        # It plays each level once, so what matters is not which object this is, but how many monsters are about.
        for other in range(mind.object_count):
            state[4] += mind.objects[other].group == Class.MONSTER and state[4] < 4
        state[5] = mario.kind != Kind.SMALL_MARIO
        if found.group == Class.MONSTER:
            state[2], state[3] = 0, state[3] > 0
    elif found.group == Class.BLOCK:
        # Bricks that hold something look like any other, and only their neighbours tell them apart.
        for offset in range(-3, 4):
            state[ENTITIES + 5 + offset] = seen_at(view, column + offset, row)
        state[ENTITIES] = seen_at(view, column, row + 2)
    elif found.is_sprite:
        state[ENTITIES], state[ENTITIES + 1] = _level(found.x - mario.x, 32), _level(found.vx, 2.5)


@inlined
def _importance(view: View, found: Object) -> float:
    """The flat agents' rule: dangers, then what is in the way, then prizes, and the nearer first."""
    rank = 0 if found.group == Class.MONSTER or found.group == Class.PIT else 1 if found.group == Class.PIPE else 2
    return 1000 * (rank + (found.group == Class.PLATFORM)) + _remoteness(view, found)


@internal
def flat_state(mind: Mind, view: View, single: bool) -> None:
    """The most important object in range, or as many of them as a state holds."""
    state = mind.state
    _clear(state)
    _describe_mario(state, mind, view)
    state[0] = _phase(view)
    before = -1.0
    for slot in range(1 if single else _FLAT_SLOTS):
        best, least = NO_OBJECT, 1e9
        for index in range(mind.object_count):
            found = mind.objects[index]
            importance = _importance(view, found) + index / 64
            passed = found.x < view.bodies[0].x and found.group >= Class.PIT
            if before < importance < least and not passed:
                best, least = index, importance
        if best == NO_OBJECT:
            return
        before, state[1 + slot] = least, _entity(mind.objects[best])
        _place(state, ENTITIES + 3 * slot, mind, view, mind.objects[best])
