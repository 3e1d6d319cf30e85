"""The collision model: Mario and the monsters are extrapolated along lines, and along arcs that end on a floor.

It knows nothing of walls and ceilings. Frames are counted from 1, the first of the coming step.
"""

from typing import Any, TypeAlias

import numpy as np

from hrl_agent.kinematics import GRAVITY, LIFT_FRAMES, TAKE_OFF_FRAME, Kinematics, jumps, next_speed
from hrl_agent.perception.objects import Object, can_be_stomped
from hrl_agent.perception.view import View, floor_under, mario_height
from mario_sim.bearings import cell_of
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind

HORIZON = 15
"""The most frames that are foreseen: about a whole jump."""
NARROWLY_MISSED, NEVER = HORIZON + 1, HORIZON + 2
"""In the place of the frame of a contact, so that later is always safer."""

PATH = np.dtype([("x", "f4", (HORIZON,)), ("y", "f4", (HORIZON,)), ("descending", "u1", (HORIZON,))], align=True)
"""Where a body is after each frame."""
Path: TypeAlias = Any

_MARGIN = 2.0  # pixels; a miss that is narrower may be the model's error
_HALF_WIDTH = 4  # of what a floor supports
_ENEMY_REACH, _PIRANHA_REACH, _SHELL_REACH = 12, 8, 16  # how near Mario's middle comes before it touches
_KOOPA_HEIGHT, _ENEMY_HEIGHT = 24, 12
_PRIZE_REACH, _PRIZE_HEIGHT = 12, 16
_BLOCK_REACH = 8  # any further out, and his head strikes the next block
_WALKER_DRAG, _WALKER_GRAVITY = 0.85, 2.0
_WINGED_DRAG, _WINGED_GRAVITY, _WINGED_BOUNCE = 0.95, 0.6, -10.0
_PIRANHA_DRAG, _PIRANHA_GRAVITY = 0.9, 0.1
_SAME_SPEED = 0.01


@inlined
def _fallen(view: View, x: float, y: float, fall: float) -> tuple[float, bool]:
    """The y of feet that fall so far, and whether a floor stopped them."""
    if fall < 0:
        return y + fall, False
    floor = floor_under(view, cell_of(x - _HALF_WIDTH), cell_of(x + _HALF_WIDTH), cell_of(y))
    return min(y + fall, floor), y + fall >= floor


@internal
def predict_mario(
    view: View, kinematics: Kinematics, standing: bool, last_action: int, action: int, frames: int, path: Path
) -> None:
    """For so many frames, if he keeps to an action and jumps once at most."""
    mario, grounded, was_grounded = view.bodies[0], standing, standing
    x, y, vx = float(mario.x), float(mario.y), float(mario.vx)
    vy = 0.0 if standing else mario.vy * kinematics.fall_drag + GRAVITY
    still_lifted = jumps(last_action) and abs(mario.vy - kinematics.lift[LIFT_FRAMES - 2]) < _SAME_SPEED
    lifts_had = LIFT_FRAMES - still_lifted
    for frame in range(frames):
        if frame == TAKE_OFF_FRAME and grounded and was_grounded and jumps(action):  # not straight from landing
            lifts_had = 0
        if lifts_had < LIFT_FRAMES:
            vy, lifts_had = kinematics.lift[lifts_had], lifts_had + 1
        vx = next_speed(kinematics, vx, last_action, action, frame)
        x, was_grounded = x + vx, grounded
        y, grounded = _fallen(view, x, y, vy)
        vy = vy * kinematics.fall_drag + (0 if grounded else GRAVITY)
        path.x[frame], path.y[frame], path.descending[frame] = x, y, vy > 0 and not (grounded and was_grounded)


@internal
def predict_monster(view: View, monster: Object, frames: int, path: Path) -> None:
    y, vy, grounded = float(monster.y), float(monster.vy), monster.vy == 0
    for frame in range(frames):
        x = monster.x + (frame + 1) * monster.vx
        if monster.kind == Kind.PIRANHA:
            vy = vy * _PIRANHA_DRAG + _PIRANHA_GRAVITY if monster.vy else 0.0
            y += vy
        else:
            if monster.winged:
                vy = _WINGED_BOUNCE if grounded else vy * _WINGED_DRAG + _WINGED_GRAVITY
            else:
                vy = 0.0 if grounded else vy * _WALKER_DRAG + _WALKER_GRAVITY
            y, grounded = _fallen(view, x, y, vy)
        path.x[frame], path.y[frame] = x, y


@inlined
def reach_of(monster: Object) -> float:
    """Sideways, with the margin."""
    kind = monster.kind
    return _MARGIN + (_SHELL_REACH if kind == Kind.SHELL else _PIRANHA_REACH if kind == Kind.PIRANHA else _ENEMY_REACH)


@inlined
def first_contact(view: View, mario: Path, monster: Object, path: Path, frames: int) -> tuple[int, bool]:
    """The frame, up to `frames`, in which Mario meets a monster; and whether he stomps it, or is hurt."""
    reach, height = reach_of(monster), _KOOPA_HEIGHT if monster.kind <= Kind.GREEN_KOOPA else _ENEMY_HEIGHT
    missed = NEVER
    for frame in range(frames):
        apart, above = abs(path.x[frame] - mario.x[frame]), path.y[frame] - mario.y[frame]
        if apart >= reach:
            continue
        gap = max(apart - reach + _MARGIN, above - height, -above - mario_height(view))
        stomps = mario.descending[frame] != 0 and above >= 0 and can_be_stomped(monster)
        if gap < 0:
            return frame + 1, stomps
        if gap < _MARGIN and not stomps:
            missed = NARROWLY_MISSED
    return missed, False


@inlined
def takes(view: View, mario: Path, prize: Object, frames: int) -> bool:
    """A coin or a power-up, within so many frames."""
    for frame in range(frames):
        apart = abs(mario.x[frame] - prize.x - (frame + 1) * prize.vx)
        if apart < _PRIZE_REACH and -_PRIZE_HEIGHT < mario.y[frame] - prize.y < mario_height(view):
            return True
    return False


@inlined
def bumps(view: View, mario: Path, block: Object, frames: int) -> bool:
    """From below, within so many frames."""
    touching = block.y + 1 + mario_height(view)
    if view.bodies[0].y >= touching:
        for frame in range(frames):
            if mario.y[frame] < touching:
                return abs(mario.x[frame] - block.x) < _BLOCK_REACH
    return False
