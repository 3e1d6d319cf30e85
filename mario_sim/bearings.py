"""Cells and directions, for the compiled code of agents."""

import numpy as np

from mario_sim.jit import inlined


@inlined
def cell_of(pixels: float) -> int:
    return int(np.floor(pixels / 16))


@inlined
def mirrored_action(action: int, way: int) -> int:
    """With left and right swapped if `way` is -1."""
    return action if way > 0 else action + 8 * (1 - action // 4)
