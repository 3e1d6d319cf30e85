"""What the solver tries from a node, in order. A node gives one move each time that it leaves the frontier."""

import numpy as np

from mario_sim.controls import Key
from mario_sim.engine.state import World
from mario_sim.jit import inlined
from mario_sim.search.checkpoints import saved_sprite
from mario_sim.search.state import Node, Search
from mario_sim.tasks.platformer import STEP_FRAMES

POINTLESS = -1

_FORWARD, _STILL, _BACK = 1, 0, -1
_SHORT, _LONG, _WAIT = STEP_FRAMES, 4 * STEP_FRAMES, 8 * STEP_FRAMES
_STOMP_ACROSS, _STOMP_ABOVE, _STOMP_BELOW = 50, 10, 64  # pixels from Mario to a sprite that he might land on

MOVES = np.array(
    [
        (_FORWARD, True, True, _LONG, 0),
        (_FORWARD, False, True, _LONG, 4),
        (_FORWARD, False, True, _SHORT, 48),
        (_BACK, True, True, _LONG, 48),
        (_BACK, False, True, _LONG, 48),
        (_STILL, False, False, _WAIT, 48),
        (_STILL, True, False, _LONG, 256),
        (_STILL, False, False, _LONG, 256),
        (_FORWARD, True, True, _SHORT, 256),
        # Last, the rest of the twelve actions, for a single step.
        *((_BACK, toggles, True, _SHORT, 2048) for toggles in (False, True)),
        *((_STILL, toggles, True, _SHORT, 2048) for toggles in (False, True)),
        *((way, toggles, False, _SHORT, 4096) for way in (_STILL, _FORWARD, _BACK) for toggles in (False, True)),
    ],
    np.dtype([("way", "i1"), ("toggles_jump", "?"), ("speed", "?"), ("frames", "u1"), ("delay", "f4")], align=True),
)
"""`toggles_jump` starts a jump, or cuts one short. `delay` is added to the node's priority until the move is tried."""
MOVE_COUNT = len(MOVES)


@inlined
def _can_jump_matter(saved: World) -> bool:
    """It starts a jump, holds one, or makes a bounce higher."""
    mario = saved.mario
    if mario.may_jump or mario.jump_counter > 0:
        return True
    for index in range(saved.listed):
        sprite = saved_sprite(saved, index)
        if abs(sprite.x - mario.x) < _STOMP_ACROSS and -_STOMP_ABOVE < sprite.y - mario.y < _STOMP_BELOW:
            return True
    return False


@inlined
def presses_on(saved: World, number: int) -> bool:
    """Whether a move is a long one forward that cuts no jump short."""
    move = MOVES[number]
    return move.way == _FORWARD and move.frames == _LONG and not (move.toggles_jump and saved.mario.jump_counter > 0)


@inlined
def keys_of(search: Search, node: Node, saved: World, number: int) -> int:
    """Those of a move from this node, or POINTLESS if another move does all that it would."""
    move, mario = MOVES[number], saved.mario
    way, jump = move.way * node.heading, move.toggles_jump != (mario.jump_counter > 0)
    if jump and not _can_jump_matter(saved):
        return POINTLESS
    if move.frames == _WAIT and not (mario.on_ground and (saved.listed or search.time_matters)):
        return POINTLESS
    if way == _STILL and move.speed and not saved.listed:
        return POINTLESS
    return (
        (way < 0) * Key.LEFT.value | (way > 0) * Key.RIGHT.value | jump * Key.JUMP.value | move.speed * Key.SPEED.value
    )
