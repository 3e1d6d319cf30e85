"""The subtasks: which objects they can be started on, where each one leads Mario, and when it ends."""

from enum import IntEnum

from hrl_agent.mind import MOST_GIVEN_UP, Mind, Subtask
from hrl_agent.perception.objects import Class, Object, can_be_stomped
from hrl_agent.perception.view import BEARS, BLOCKS, View, drop_below, mario_height, seen_at
from hrl_agent.states import NO_OBJECT, is_threat, nearest
from mario_sim.bearings import cell_of
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind
from mario_sim.tasks.competition_constants import STEP_FRAMES, Seen


class Ending(IntEnum):
    NOT_YET = 0
    DONE = 1
    GIVEN_UP = 2
    INTERRUPTED = 3


@inlined
def _give_up_cell(mind: Mind, column: int, row: int) -> None:
    at = mind.given_up % MOST_GIVEN_UP
    mind.given_up_cells[at, 0], mind.given_up_cells[at, 1] = column, row
    mind.given_up += 1


@internal
def _was_given_up(mind: Mind, column: int, row: int) -> bool:
    for at in range(min(mind.given_up, MOST_GIVEN_UP)):
        if mind.given_up_cells[at, 0] == column and mind.given_up_cells[at, 1] == row:
            return True
    return False


@internal
def note_any_bump(mind: Mind, view: View) -> None:
    """A plain brick looks the same after it has been hit, so Mario has to remember it."""
    mario = view.bodies[0]
    column, row = cell_of(mario.x), cell_of(mario.y - mario_height(view) - 4)
    if seen_at(view, column, row) == Seen.BRICK and not _was_given_up(mind, column, row):
        _give_up_cell(mind, column, row)


@internal
def is_in_danger(mind: Mind, view: View) -> bool:
    """Monsters and pits have priority: while one is near, coins and blocks are no candidates."""
    pit = nearest(mind, view, Class.PIT, 0, NO_OBJECT)
    near_pit = pit != NO_OBJECT and abs(mind.objects[pit].x - view.bodies[0].x) < 4
    return near_pit or nearest(mind, view, Class.MONSTER, 0, NO_OBJECT) != NO_OBJECT


@internal
def is_candidate(mind: Mind, view: View, found: Object, danger: bool) -> bool:
    mario = view.bodies[0]
    if found.group > Class.BLOCK or mind.hurrying:
        return False
    for way in (-1, 1):
        pit = nearest(mind, view, Class.PIT, way, NO_OBJECT)
        if pit != NO_OBJECT and way * (found.x - mind.objects[pit].x) > -8:
            return False
    if found.is_sprite and mario.x < mind.no_chase_before:
        return False
    if found.group == Class.MONSTER:
        prey = can_be_stomped(found) and found.type != Kind.SHELL
        return prey and (not danger or is_threat(mind, view, found))
    return not danger and (found.is_sprite or not _was_given_up(mind, cell_of(found.x), cell_of(found.y)))


@internal
def start_subtask(mind: Mind, index: int) -> None:
    mind.age, mind.earned, mind.subtask = 0, 0, Subtask.MOVE_RIGHT.value
    if index != NO_OBJECT:
        mind.target = found = mind.objects[index]
        mind.subtask = Subtask.TACKLE_MONSTER.value if found.group == Class.MONSTER else Subtask.GRAB_COIN.value
        if found.group == Class.BLOCK:
            mind.subtask = Subtask.SEARCH_QUESTION_BLOCK.value


@inlined
def _follow_sprite(mind: Mind) -> bool:
    """Sprites have no names, so the target is the one of its type that is nearest to where it should be by now."""
    best, least = NO_OBJECT, 40.0
    target = mind.target
    for index in range(mind.object_count):
        found = mind.objects[index]
        off = abs(found.x - target.x - STEP_FRAMES * target.vx) + abs(found.y - target.y) / 2
        if found.is_sprite and found.type == target.type and off < least:
            best, least = index, off
    if best != NO_OBJECT:
        mind.target = mind.objects[best]
    return best != NO_OBJECT


@internal
def check_ending(mind: Mind, view: View, gain: float) -> Ending:
    """After a step in which Mario gained this much."""
    target = mind.target
    column, row = cell_of(target.x), cell_of(target.y)
    mind.age += 1
    if mind.subtask == Subtask.MOVE_RIGHT:
        return Ending.INTERRUPTED
    if target.is_sprite:
        in_sight = _follow_sprite(mind)
        if gain > 0 and abs(mind.target.x - view.bodies[0].x) < 64 and (not in_sight or mind.target.vx == 0):
            return Ending.DONE
        if not in_sight:
            mind.no_chase_before = max(view.bodies[0].x, target.x) + 16
            return Ending.GIVEN_UP
    elif seen_at(view, column, row) != target.type or _was_given_up(mind, column, row):
        return Ending.DONE
    if mind.age >= mind.tuning.patience * (1 + target.is_sprite):
        if target.is_sprite:
            mind.no_chase_before = max(view.bodies[0].x + 96, target.x + 16)
        else:
            _give_up_cell(mind, column, row)
        return Ending.GIVEN_UP
    return Ending.INTERRUPTED if mind.subtask != Subtask.TACKLE_MONSTER and is_in_danger(mind, view) else Ending.NOT_YET


@inlined
def _way_down(view: View, x: float, floor: int) -> float:
    """The end of the floor in a row that makes for the shortest way to a point below it."""
    mario = view.bodies[0]
    best, least = x, 1e9
    for way in (1, -1):
        column = cell_of(x)
        while abs(column - cell_of(x)) < 9 and BEARS[seen_at(view, column, floor)]:
            column += way
        edge = 16.0 * column + 8 + 4 * way
        length = abs(edge - mario.x) + abs(edge - x)
        if length < least and not BEARS[seen_at(view, column, floor)] and not BLOCKS[seen_at(view, column, floor - 1)]:
            best, least = edge, length
    return best


@internal
def take_aim(mind: Mind, view: View) -> None:
    """Where the subtask leads, and how far that is."""
    mario, target = view.bodies[0], mind.target
    if mind.subtask == Subtask.MOVE_RIGHT:
        mind.way, mind.aim, mind.gap = 1, mario.x + 160, -mario.x / 16
        return
    beneath = target.y + (28 if mind.subtask == Subtask.SEARCH_QUESTION_BLOCK else 0)
    floor = cell_of(mario.y) + drop_below(view, cell_of(target.x), cell_of(mario.y)) + 1
    mind.aim = _way_down(view, target.x, floor) if floor <= cell_of(target.y) else target.x
    mind.way = 1 if mind.aim >= mario.x else -1
    mind.gap = (abs(mind.aim - mario.x) + abs(mind.aim - target.x) + abs(beneath - mario.y) / 2) / 16
