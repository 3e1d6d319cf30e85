"""Pictures as Gymnasium observations: `pixels=`."""

import operator
from typing import Any

import numpy as np
from gymnasium import spaces

from mario_sim.drawing.atlas import ATLAS, FLAG_FIGURE, Format, atlas_for
from mario_sim.drawing.palette import greys_of, rgb_of
from mario_sim.drawing.renderer import Goal, draw_mario, draw_world
from mario_sim.drawing.stamping import PICTURE
from mario_sim.engine.state import Buffer, World, record_at
from mario_sim.errors import InputError
from mario_sim.jit import inlined
from mario_sim.levels.level import Level
from mario_sim.tasks.state import EpisodeState

SIDES = range(32, 1025)

_SMALLEST_WHOLE = 2  # pixels to a tile


def _checked_shape(pixels: Any) -> tuple[int, ...]:
    try:
        shape = tuple(map(operator.index, pixels)) if isinstance(pixels, tuple | list | np.ndarray) else ()
    except TypeError:
        shape = ()
    shown = " ".join(repr(pixels)[:60].split())
    if len(shape) < 2 or shape[2:] not in ((), (1,), (3,)):
        raise InputError(f"pixels = {shown} is not (height, width) for grey or (height, width, 3) for colour")
    if shape[0] not in SIDES or shape[1] not in SIDES:
        raise InputError(f"pixels = {shown}: the height and the width must be from {SIDES[0]} to {SIDES[-1]:,}")
    return shape


def _scale_for(height: int, width: int, level: Level | None) -> int:
    """The shorter side shows the 15 or 16 rows of a course. A maze that fits is shown whole, but for a wall's width."""
    side = min(height, width)
    scale = side // 16 if side % 15 else side // 15
    if level is not None and level.exit is None:
        whole = min(height // max(level.height - 1, 1), width // max(level.width - 1, 1))
        if whole >= _SMALLEST_WHOLE:
            return min(whole, scale)
    return scale


def pixel_observation(pixels: Any, level: Level | None = None) -> tuple[spaces.Box, Buffer]:
    """The space, and the atlas for `encode_pixels`. `level` stands for those that will be played."""
    height, width, *channels = shape = _checked_shape(pixels)
    format = Format(height, width, _scale_for(height, width, level), rgb_of if channels == [3] else greys_of)
    return spaces.Box(0, 255, shape, np.uint8), atlas_for(format)


@inlined
def draw_observation(world: World, theme: int, goal: Goal, index: int, arrays: Any) -> None:
    """`arrays` are the pictures of a batch, and the atlas."""
    pictures, atlas = arrays[0], record_at(arrays[1], 0, ATLAS)
    picture = record_at(pictures, index * pictures.strides[0], PICTURE)
    draw_mario(atlas, picture, world, draw_world(atlas, picture, world, theme, goal))


@inlined
def encode_pixels(episode: EpisodeState, index: int, arrays: Any) -> None:
    goal = np.int64(episode.goal_column), np.int64(episode.goal_row), np.int64(FLAG_FIGURE)
    draw_observation(episode.world, episode.theme, goal, index, arrays)
