"""How an action moves Mario in open space, under the episode's physics.

A step's first frame keeps the last action's keys and its second has only the direction, so a jump starts in the third.
"""

from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

from mario_sim.jit import inlined
from mario_sim.physics import Physics
from mario_sim.tasks.competition_constants import STEP_FRAMES

GRAVITY = 3.0
TAKE_OFF_FRAME = 2
LIFT_FRAMES = STEP_FRAMES + 1 - TAKE_OFF_FRAME
"""For how long one action holds the jump key."""

_FRICTION = 0.89
_LEAST_SPEED = 0.5  # anything slower stops
_LONGEST_JUMP = 60  # frames; no more of it is foreseen

KINEMATICS = np.dtype(
    [
        ("walk", "f8"),
        ("run", "f8"),
        ("fall_drag", "f8"),
        ("lift", "f8", (LIFT_FRAMES,)),  # the vertical speed in each frame for which jump is held
        ("landing_frames", "i8"),  # from a step's start until its jump is back on level ground
    ],
    align=True,
)
Kinematics: TypeAlias = Any


@lru_cache
def kinematics_of(physics: Physics) -> tuple:
    """The fields of a KINEMATICS record."""
    speeds = [physics.jump_frames * physics.jump]
    while len(speeds) < LIFT_FRAMES or (sum(speeds) < 0 and len(speeds) < _LONGEST_JUMP):
        counter = physics.jump_frames + 1 - len(speeds)
        lifted = len(speeds) < LIFT_FRAMES and counter > 0
        speeds.append(counter * physics.jump if lifted else speeds[-1] * physics.fall_drag + GRAVITY)
    return physics.walk, physics.run, physics.fall_drag, tuple(speeds[:LIFT_FRAMES]), TAKE_OFF_FRAME + len(speeds)


@inlined
def jumps(action: int) -> bool:
    return action & 2 != 0


@inlined
def next_speed(kinematics: Kinematics, speed: float, last_action: int, action: int, frame: int) -> float:
    """To the right, in a frame from 0 on, if Mario keeps to an action."""
    keys = last_action if frame == 0 else action
    running = keys & 1 != 0 and frame % STEP_FRAMES != 1
    speed = _FRICTION * speed + (keys // 4 - 1) * (kinematics.run if running else kinematics.walk)
    return speed if abs(speed) >= _LEAST_SPEED else 0.0


@inlined
def travel(kinematics: Kinematics, speed: float, last_action: int, action: int, frames: int) -> tuple[float, float]:
    """How many pixels he covers in so many frames, and his speed then."""
    distance = 0.0
    for frame in range(frames):
        speed = next_speed(kinematics, speed, last_action, action, frame)
        distance += speed
    return distance, speed
