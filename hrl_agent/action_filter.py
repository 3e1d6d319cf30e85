"""The first level of the action hierarchy: qualitative rules that mask useless actions before learning chooses.

Actions are as a state shows them, with the subtask's object ahead. A mask has a bit for each action that it allows.
Distances are in pixels, and speeds in pixels a frame.
"""

from hrl_agent.agent_state import AgentState, Subtask
from hrl_agent.collisions import HORIZON, NEVER, bumps, first_contact, predict_mario, predict_monster, reach_of, takes
from hrl_agent.kinematics import TAKE_OFF_FRAME, jumps, travel
from hrl_agent.perception.objects import NO_OBJECT, Object, ObjectClass
from hrl_agent.perception.view import View, drop_below, is_pit, is_standing, mario_height
from hrl_agent.states import nearest
from mario_sim.bearings import cell_of, mirrored_action
from mario_sim.controls import ACTIONS, action_index
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind
from mario_sim.tasks.competition_constants import STEP_FRAMES

EVERY_ACTION = (1 << ACTIONS) - 1

# Harm that is further off than this can still be dodged by the next action, which does more from the ground.
_HARM_FRAMES_STANDING, _HARM_FRAMES_AIRBORNE = 7, 10
_PRIZE_FRAMES = 10  # how far ahead taking a coin or bumping a block is looked for

_COASTING_FRAMES = 2.5  # after a step, he is taken to go on for so long at its last speed
_STOPPING_TOLERANCE = 14.0  # times the acceleration of running: how much worse than the best move another may be

_OBSTACLE_REACH, _OBSTACLE_FRAMES = 28, 6  # a pit or a pipe is worth a jump from this distance, plus this much travel
_BLOCK_REACH, _PRIZE_REACH = 6, 24  # and so is an object overhead, from this distance
_RISING_FRAMES, _RISING_FRAMES_SPREAD = 4, 3  # he is level with that object after so many frames, give or take
_HEAD_SLACK = 2  # an object is overhead unless its foot is this far below the top of his head

_LANDING_TILES = 3  # a fall from no higher may end in time for the action's jump
_WALL_JUMP_STALL, _UNFILTERED_STALL = 2, 6  # steps without progress, after which he may jump in the air; go any way


def _mask_of(
    ways: tuple[int, ...] = (-1, 0, 1), jumping: tuple[int, ...] = (0, 1), speeds: tuple[int, ...] = (0, 1)
) -> int:
    return sum(1 << action_index(way, bool(jump), bool(speed)) for way in ways for jump in jumping for speed in speeds)


_JUMPS = _mask_of(jumping=(1,))
_RUNNING_AHEAD = _mask_of(ways=(1,), speeds=(1,))
_RUNNING_ON_THE_SPOT = _mask_of(ways=(0,), speeds=(1,))
_RUNNING_BACK = _mask_of(ways=(-1,), speeds=(1,))

# The five ways to move sideways: an action of each, and the mask of all the actions that move so.
_BACK, _RUN_BACK, _STAY, _WALK, _RUN = (
    action_index(way, speed=speed) for way, speed in ((-1, False), (-1, True), (0, False), (1, False), (1, True))
)
_MOVES = _mask_of((-1,), speeds=(0,)), _RUNNING_BACK, _mask_of((0,)), _mask_of((1,), speeds=(0,)), _RUNNING_AHEAD


@inlined
def _narrowed(mask: int, to: int) -> int:
    """No rule rejects the last action."""
    return mask & to or mask


@inlined
def _travel(agent: AgentState, view: View, action: int, frames: int) -> tuple[float, float]:
    """The distance ahead and the speed, after so many frames of an action."""
    last_action = mirrored_action(agent.last_action, agent.way)
    return travel(agent.kinematics, agent.way * view.bodies[0].vx, last_action, action, frames)


@inlined
def _miss(agent: AgentState, view: View, action: int) -> float:
    covered, speed = _travel(agent, view, action, STEP_FRAMES)
    return abs(agent.way * (agent.aim - view.bodies[0].x) - covered - _COASTING_FRAMES * speed)


@inlined
def _towards_the_aim(agent: AgentState, view: View) -> int:
    """The moves that would stop him nearly as close to it as the best one would."""
    misses = (
        _miss(agent, view, _BACK),
        _miss(agent, view, _RUN_BACK),
        _miss(agent, view, _STAY),
        _miss(agent, view, _WALK),
        _miss(agent, view, _RUN),
    )
    most, mask = min(misses) + _STOPPING_TOLERANCE * agent.kinematics.run, 0
    for move in range(len(_MOVES)):
        mask |= _MOVES[move] * (misses[move] <= most)
    return mask


@inlined
def _span(agent: AgentState, view: View, frames: int) -> tuple[float, float]:
    """How far behind and ahead any action could take him within so many frames."""
    return min(_travel(agent, view, _RUN_BACK, frames)[0], 0), max(_travel(agent, view, _RUN, frames)[0], 0)


@inlined
def _could_meet(agent: AgentState, view: View, found: Object, frames: int, span: tuple[float, float]) -> bool:
    now = agent.way * (found.x - view.bodies[0].x)
    then = now + agent.way * frames * found.vx
    return span[0] - reach_of(found) < max(now, then) and min(now, then) < span[1] + reach_of(found)


@inlined
def _predict_monsters(agent: AgentState, view: View, frames: int) -> int:
    """Fill `agent.forecasts` with those that he could meet, and return how many there are."""
    count, span = 0, (0.0, 0.0)
    for index in range(agent.object_count):
        found = agent.objects[index]
        if found.group == ObjectClass.MONSTER:
            span = span if span[0] < span[1] else _span(agent, view, frames)
            if _could_meet(agent, view, found, frames, span):
                agent.forecasts[count].object = index
                predict_monster(view, found, frames, agent.forecasts[count].path)
                count += 1
    return count


@inlined
def _frame_of_harm(agent: AgentState, view: View, forecasts: int, frames: int) -> int:
    """On `agent.path`."""
    soonest = NEVER
    for number in range(forecasts):
        forecast = agent.forecasts[number]
        frame, stomps = first_contact(view, agent.path, agent.objects[forecast.object], forecast.path, frames)
        soonest = soonest if stomps else min(soonest, frame)
    return soonest


@inlined
def _completes_the_subtask(agent: AgentState, view: View) -> bool:
    """On `agent.path`."""
    if agent.subtask == Subtask.TACKLE_MONSTER:
        return first_contact(view, agent.path, agent.target, agent.target_path, HORIZON)[1]
    if agent.subtask == Subtask.GRAB_COIN:
        return takes(view, agent.path, agent.target, _PRIZE_FRAMES)
    return agent.subtask == Subtask.SEARCH_QUESTION_BLOCK and bumps(view, agent.path, agent.target, _PRIZE_FRAMES)


@internal
def _foresee(agent: AgentState, view: View, mask: int, standing: bool) -> tuple[int, int]:
    """Of a mask's actions, those that meet no harm or else meet it latest, and those that complete the subtask."""
    harm_frames = _HARM_FRAMES_STANDING if standing else _HARM_FRAMES_AIRBORNE
    count, tackling = _predict_monsters(agent, view, harm_frames), agent.subtask == Subtask.TACKLE_MONSTER
    frames = HORIZON if tackling else _PRIZE_FRAMES
    hopeful = 0  # predicting is the dearest part of a decision, so it is spared where it could show nothing
    if agent.subtask != Subtask.MOVE_RIGHT and _could_meet(
        agent, view, agent.target, frames, _span(agent, view, frames)
    ):
        needs_a_jump = agent.subtask == Subtask.SEARCH_QUESTION_BLOCK and view.bodies[0].vy >= 0
        hopeful = _JUMPS if needs_a_jump else EVERY_ACTION
        if tackling:
            predict_monster(view, agent.target, frames, agent.target_path)
    safest, latest, completing = 0, 0, 0
    for action in range(ACTIONS):
        if mask >> action & 1:
            may_complete = hopeful >> action & 1
            needed = max(frames * may_complete, harm_frames * (count > 0))
            if needed:
                played = mirrored_action(action, agent.way)
                predict_mario(view, agent.kinematics, standing, agent.last_action, played, needed, agent.path)
            harm = _frame_of_harm(agent, view, count, harm_frames)
            if harm >= latest:
                safest, latest = (safest if harm == latest else 0) | 1 << action, harm
            if may_complete:
                completing |= _completes_the_subtask(agent, view) << action
    return safest, completing


@inlined
def _is_over_a_pit_after(agent: AgentState, view: View, action: int, frames: int) -> bool:
    return is_pit(view, cell_of(view.bodies[0].x + agent.way * _travel(agent, view, action, frames)[0]))


@internal
def _clear_of_pits(agent: AgentState, view: View, pit: Object, standing: bool) -> int:
    """He neither walks into a pit, nor jumps so early that he lands in it, nor turns back over it."""
    mario, mask = view.bodies[0], 0
    if pit.x == mario.x:
        return _RUNNING_AHEAD if agent.way * mario.vx >= 0 else _RUNNING_BACK
    if not standing:
        return EVERY_ACTION
    for action in range(ACTIONS):
        falls = _is_over_a_pit_after(agent, view, action, TAKE_OFF_FRAME if jumps(action) else STEP_FRAMES + 1)
        short = jumps(action) and _is_over_a_pit_after(agent, view, action, agent.kinematics.landing_frames)
        mask |= (not (falls or short)) << action
    return mask


@inlined
def _has_reason_to_jump(agent: AgentState, view: View) -> bool:
    mario = view.bodies[0]
    speed, distance = agent.way * mario.vx, agent.way * (agent.aim - mario.x)
    near = min(_OBSTACLE_REACH + _OBSTACLE_FRAMES * abs(speed), distance)
    for group in (ObjectClass.PIT, ObjectClass.PIPE):
        index = nearest(agent, view, group, agent.way, NO_OBJECT)
        if index != NO_OBJECT and abs(agent.objects[index].x - mario.x) < near:
            return True
    if agent.subtask == Subtask.MOVE_RIGHT or agent.aim != agent.target.x:
        return False
    reach = _BLOCK_REACH if agent.subtask == Subtask.SEARCH_QUESTION_BLOCK else _PRIZE_REACH
    overhead = agent.target.y < mario.y - mario_height(view) + _HEAD_SLACK
    return overhead and abs(distance - _RISING_FRAMES * speed) < reach + _RISING_FRAMES_SPREAD * abs(speed)


@internal
def action_mask(agent: AgentState, view: View) -> int:
    """It always allows some action."""
    mario, standing = view.bodies[0], is_standing(view)
    threatened = nearest(agent, view, ObjectClass.MONSTER, 0, NO_OBJECT) != NO_OBJECT
    mask = EVERY_ACTION if threatened and mario.kind == Kind.FIERY_MARIO else EVERY_ACTION & ~_RUNNING_ON_THE_SPOT
    landing = mario.vy > 0 and drop_below(view, cell_of(mario.x), cell_of(mario.y)) < _LANDING_TILES
    over_pit = is_pit(view, cell_of(mario.x))
    if not (standing or landing or over_pit or agent.stalled > _WALL_JUMP_STALL):
        mask &= ~_JUMPS
    for index in range(agent.object_count):
        if agent.objects[index].group == ObjectClass.PIT:
            mask = _narrowed(mask, _clear_of_pits(agent, view, agent.objects[index], standing))
    mask, completing = _foresee(agent, view, mask, standing)
    if mask & completing or threatened or over_pit or agent.stalled > _UNFILTERED_STALL:
        return _narrowed(mask, completing)
    if not _has_reason_to_jump(agent, view):
        mask = _narrowed(mask, ~_JUMPS)
    return _narrowed(mask, _towards_the_aim(agent, view))
