"""The subtasks, as options: which objects they can be initiated on, where each leads Mario, and when it terminates."""

from enum import IntEnum

from hrl_agent.agent_state import MOST_GIVEN_UP, AgentState, Subtask
from hrl_agent.perception.objects import NO_OBJECT, Object, ObjectClass, can_be_stomped
from hrl_agent.perception.tracking import predicted_x, track_sprite
from hrl_agent.perception.view import BEARS, BLOCKS, View, drop_below, mario_height, seen_at
from hrl_agent.states import is_threat, nearest
from mario_sim.bearings import cell_of
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind
from mario_sim.tasks.competition_constants import Seen
from mario_sim.tiles import Cell


class Termination(IntEnum):
    NOT_YET = 0
    DONE = 1
    GIVEN_UP = 2
    INTERRUPTED = 3


@inlined
def _packed(column: int, row: int) -> int:
    return (column << 32) + row


@inlined
def give_up_cell(agent: AgentState, column: int, row: int) -> None:
    agent.given_up_cells[agent.given_up % MOST_GIVEN_UP] = _packed(column, row)
    agent.given_up += 1


@internal
def was_given_up(agent: AgentState, column: int, row: int) -> bool:
    matches = 0
    for at in range(min(agent.given_up, MOST_GIVEN_UP)):  # with no early exit, so that it is vectorised
        matches += agent.given_up_cells[at] == _packed(column, row)
    return matches > 0


@inlined
def cell_overhead(view: View) -> Cell:
    mario = view.bodies[0]
    return cell_of(mario.x), cell_of(mario.y - mario_height(view) - 4)


@internal
def note_any_bump(agent: AgentState, view: View) -> None:
    """A plain brick looks the same after it has been hit, so Mario has to remember it."""
    column, row = cell_overhead(view)
    if seen_at(view, column, row) == Seen.BRICK and not was_given_up(agent, column, row):
        give_up_cell(agent, column, row)


@internal
def _is_in_danger(agent: AgentState, view: View) -> bool:
    """Monsters and pits have priority: while one is near, coins and blocks are no candidates."""
    pit = nearest(agent, view, ObjectClass.PIT, 0, NO_OBJECT)
    near_pit = pit != NO_OBJECT and abs(agent.objects[pit].x - view.bodies[0].x) < 4
    return near_pit or nearest(agent, view, ObjectClass.MONSTER, 0, NO_OBJECT) != NO_OBJECT


@inlined
def _is_beyond(agent: AgentState, found: Object, pit: int, way: int) -> bool:
    return pit != NO_OBJECT and way * (found.x - agent.objects[pit].x) > -8


@inlined
def _is_candidate(agent: AgentState, view: View, found: Object, danger: bool) -> bool:
    mario = view.bodies[0]
    if found.group > ObjectClass.BLOCK:
        return False
    if found.is_sprite and mario.x < agent.no_chase_before:
        return False
    if found.group == ObjectClass.MONSTER:
        prey = can_be_stomped(found) and found.kind != Kind.SHELL
        return prey and (not danger or is_threat(agent, view, found))
    return not danger and (found.is_sprite or not was_given_up(agent, cell_of(found.x), cell_of(found.y)))


@internal
def find_candidates(agent: AgentState, view: View) -> int:
    """List the objects that a subtask could be initiated on in `agent.candidates`, and return how many there are."""
    count, danger = 0, _is_in_danger(agent, view)
    left, right = (
        nearest(agent, view, ObjectClass.PIT, -1, NO_OBJECT),
        nearest(agent, view, ObjectClass.PIT, 1, NO_OBJECT),
    )
    for index in range(agent.object_count):
        found = agent.objects[index]
        across_a_pit = _is_beyond(agent, found, left, -1) or _is_beyond(agent, found, right, 1)
        if not across_a_pit and _is_candidate(agent, view, found, danger):
            agent.candidates[count].object = index
            count += 1
    return count


@internal
def start_subtask(agent: AgentState, index: int) -> None:
    agent.age, agent.subtask_return, agent.subtask = 0, 0, Subtask.MOVE_RIGHT.value
    if index != NO_OBJECT:
        agent.target = found = agent.objects[index]
        agent.subtask = Subtask.TACKLE_MONSTER.value if found.group == ObjectClass.MONSTER else Subtask.GRAB_COIN.value
        if found.group == ObjectClass.BLOCK:
            agent.subtask = Subtask.SEARCH_QUESTION_BLOCK.value


@internal
def check_termination(agent: AgentState, view: View, gain: float) -> Termination:
    """After a step in which Mario gained this much."""
    target = agent.target
    column, row = cell_of(target.x), cell_of(target.y)
    agent.age += 1
    if agent.subtask == Subtask.MOVE_RIGHT:
        return Termination.INTERRUPTED
    if target.is_sprite:
        index = track_sprite(agent.objects[: agent.object_count], target.kind, predicted_x(target), target.y)
        in_sight = index != NO_OBJECT
        if in_sight:
            agent.target = agent.objects[index]
        if gain > 0 and abs(agent.target.x - view.bodies[0].x) < 64 and (not in_sight or agent.target.vx == 0):
            return Termination.DONE
        if not in_sight:
            agent.no_chase_before = max(view.bodies[0].x, target.x) + 16
            return Termination.GIVEN_UP
    elif seen_at(view, column, row) != target.tile or was_given_up(agent, column, row):
        return Termination.DONE
    if agent.age >= agent.settings.patience * (1 + target.is_sprite):
        if target.is_sprite:
            agent.no_chase_before = max(view.bodies[0].x + 96, target.x + 16)
        else:
            give_up_cell(agent, column, row)
        return Termination.GIVEN_UP
    return (
        Termination.INTERRUPTED
        if agent.subtask != Subtask.TACKLE_MONSTER and _is_in_danger(agent, view)
        else Termination.NOT_YET
    )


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
def take_aim(agent: AgentState, view: View) -> None:
    """Where the subtask leads, and how far that is."""
    mario, target = view.bodies[0], agent.target
    if agent.subtask == Subtask.MOVE_RIGHT:
        agent.way, agent.aim, agent.gap = 1, mario.x + 160, -mario.x / 16
        return
    beneath = target.y + (28 if agent.subtask == Subtask.SEARCH_QUESTION_BLOCK else 0)
    floor = cell_of(mario.y) + drop_below(view, cell_of(target.x), cell_of(mario.y)) + 1
    agent.aim = _way_down(view, target.x, floor) if floor <= cell_of(target.y) else target.x
    agent.way = 1 if agent.aim >= mario.x else -1
    agent.gap = (abs(agent.aim - mario.x) + abs(agent.aim - target.x) + abs(beneath - mario.y) / 2) / 16
