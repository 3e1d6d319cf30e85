"""Following a sprite from one step to the next. The observation gives sprites no identity."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from hrl_agent.perception.objects import NO_OBJECT
from mario_sim.jit import inlined, internal
from mario_sim.tasks.competition_constants import STEP_FRAMES

_GATE = 40.0  # pixels; a sprite that is further from the prediction is another one
_HEIGHT_WEIGHT = 0.5  # falls and bounces are not predicted, so height counts for less


@inlined
def predicted_x(sprite: Any) -> float:
    """After one more step."""
    return sprite.x + STEP_FRAMES * sprite.vx


@internal
def track_sprite(sprites: NDArray[np.void], kind: int, x: float, y: float) -> int:
    """The index of the OBJECT or BODY record of a kind that is nearest to a predicted place, or NO_OBJECT."""
    best, least = NO_OBJECT, _GATE
    for index in range(len(sprites)):
        distance = abs(sprites[index].x - x) + _HEIGHT_WEIGHT * abs(sprites[index].y - y)
        if sprites[index].kind == kind and distance < least:
            best, least = index, distance
    return best
