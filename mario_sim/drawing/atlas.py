"""All the art that pictures of one format need, at their scale and in their colours, in one buffer.

| ATLAS record | the tiles of each theme | figures | the backdrop of each theme |

Each row of a tile or a figure has clear bytes on both sides, so the renderer may read a whole vector past its edges.
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from mario_sim.drawing.palette import INDEX, Pixels, indices_of
from mario_sim.drawing.small_art import SMALL_FLAG, SMALL_MARKER, SMALL_TILE_PIXELS, SMALL_TILES, small_sprite_pixels
from mario_sim.drawing.sprite_art import FLAG, MARKER, Look, sprite_pixels
from mario_sim.drawing.tile_art import BACKDROP_PERIOD, FORMS, backdrop
from mario_sim.engine.state import Buffer
from mario_sim.kinds import Kind
from mario_sim.levels.generator import THEMES
from mario_sim.tiles import TILE_PIXELS

Atlas: TypeAlias = Any
"""A record of this dtype. Sizes are in the picture's pixels, and the parts' offsets in bytes."""
ATLAS = np.dtype(
    [
        *((size, "i8") for size in ("height", "width", "channels", "scale", "sky_height", "sky_width")),
        *((offset, "i8") for offset in ("tiles", "figures", "backdrops")),
    ]
)

VECTOR_BYTES = 16
FIGURE_TILES = 2
"""A figure stands at the middle of the bottom edge of a square of so many tiles a side."""
FLAG_FIGURE, MARKER_FIGURE, FIRST_SPRITE = range(3)
"""The sprites follow by kind, look, pose, and whether they face left."""

LARGE_SCALE = 8
"""With fewer pixels to a tile, a picture has the small art and a plain sky."""

# When several colours fall into one pixel, the one with the most votes is kept: an average would blur the kinds.
_VOTES = {".": 0.7, "k": 0.35, "w": 1.3, "y": 1.2}
_TINY_VOTES = _VOTES | {".": 0.3}  # so that nothing vanishes


class Format(NamedTuple):
    height: int
    width: int
    scale: int = TILE_PIXELS
    """Pixels to a tile."""
    colours: Callable[[str], Pixels] = indices_of
    """For a theme: the bytes of a pixel, by its index."""
    sky_height: int = 0
    """Of a larger picture, where this is one of its bands."""


def _rescaled(squares: Pixels, old_scale: int, scale: int) -> Pixels:
    before, weights = squares.shape[-1], _TINY_VOTES if scale < SMALL_TILE_PIXELS else _VOTES
    side = before * scale // old_scale
    if side % before == 0:
        return squares.repeat(side // before, 1).repeat(side // before, 2)
    overlap = np.eye(before, dtype=np.float32).repeat(side, 0).reshape(side, before, before).sum(1)
    chosen, most = np.zeros((len(squares), side, side), np.uint8), np.zeros((len(squares), side, side), np.float32)
    for letter, index in INDEX.items():
        votes = weights.get(letter, 1) * overlap @ (squares == index).astype(np.float32) @ overlap.T
        chosen[votes > most], most = index, np.maximum(votes, most)
    return chosen


def _in_square(art: Pixels, scale: int) -> Pixels:
    side, (height, width) = FIGURE_TILES * scale, art.shape
    square = np.zeros((side, side), np.uint8)
    square[side - height :, (side - width) // 2 : (side + width) // 2] = art
    return square


def figures_at(scale: int) -> Pixels:
    """By figure, row and column."""
    drawn_at, goals, art_of = TILE_PIXELS, (FLAG, MARKER), sprite_pixels
    if scale < LARGE_SCALE:
        drawn_at, goals, art_of = SMALL_TILE_PIXELS, (SMALL_FLAG, SMALL_MARKER), small_sprite_pixels
    sprites = (art_of(*each) for each in product(Kind, Look, (0, 1)))
    figures = [*goals, *(art[:, ::facing] for art in sprites for facing in (1, -1))]
    # While it is rescaled a figure lies on a tile, so that at an odd scale its edges do not fall in mid-pixel.
    squares = np.roll([_in_square(art, drawn_at) for art in figures], drawn_at // 2, 2)
    return np.roll(_rescaled(squares, drawn_at, scale), -(scale // 2), 2)


def tiles_at(scale: int) -> Pixels:
    """By form, row and column."""
    if scale >= LARGE_SCALE:
        return _rescaled(FORMS, TILE_PIXELS, scale)
    forms = _rescaled(FORMS, TILE_PIXELS, SMALL_TILE_PIXELS)
    forms[list(SMALL_TILES)] = list(SMALL_TILES.values())
    return _rescaled(forms, SMALL_TILE_PIXELS, scale)


def _backdrop_of(format: Format, theme: str) -> Pixels:
    height, scale = format.sky_height or format.height, format.scale
    if scale < LARGE_SCALE:
        return np.full((height, min(format.width, BACKDROP_PERIOD)), INDEX["1"], np.uint8)
    art = backdrop(-(-height * TILE_PIXELS // scale), theme == "overground")
    rows, columns = np.arange(height), np.arange(BACKDROP_PERIOD * scale // TILE_PIXELS)
    return art[rows * TILE_PIXELS // scale][:, columns * TILE_PIXELS // scale]


def _stamps(squares: Pixels, colours: Pixels) -> Pixels:
    rows = colours[squares].reshape(squares.shape[0] * squares.shape[1], -1)
    return np.pad(rows, ((0, 0), (0, VECTOR_BYTES))).ravel()


@lru_cache(maxsize=8)
def atlas_for(format: Format) -> Buffer:
    """It is shared, and nothing writes to it."""
    height, width, scale, colours_of, _ = format
    assert width >= VECTOR_BYTES
    forms, backdrops = tiles_at(scale), [colours_of(theme)[_backdrop_of(format, theme)] for theme in THEMES]
    parts = [
        np.zeros(ATLAS.itemsize + VECTOR_BYTES, np.uint8),
        np.concatenate([_stamps(forms, colours_of(theme)) for theme in THEMES]),
        _stamps(figures_at(scale), colours_of(THEMES[0])),
        np.ravel(backdrops),
    ]
    buffer, (*sky, channels) = np.concatenate(parts), backdrops[0].shape
    np.frombuffer(buffer, ATLAS, 1)[0] = height, width, channels, scale, *sky, *np.cumsum([*map(len, parts[:-1])])
    return buffer
