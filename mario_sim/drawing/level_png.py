"""A picture of a whole level, with what the solver found."""

from collections.abc import Iterator
from math import isqrt
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from mario_sim.drawing.atlas import Format, atlas_for
from mario_sim.drawing.palette import INDEX, Pixels, rgb_of
from mario_sim.drawing.picture import flag_at
from mario_sim.drawing.png import write_png
from mario_sim.drawing.renderer import draw_level
from mario_sim.game import Game
from mario_sim.levels.generator import THEMES
from mario_sim.levels.level import Level
from mario_sim.levels.limits import MAX_WIDTH
from mario_sim.storage import replacing
from mario_sim.tiles import TILE_PIXELS

if TYPE_CHECKING:
    from mario_sim.search.solver import Solution

MOST_PIXELS = MAX_WIDTH * 16 * TILE_PIXELS**2
"""Those of the longest level of the usual height. A larger level has fewer to a tile."""

_BAND_PIXELS = 2_000_000
_TINT = np.array([255, 40, 130])
_TINT_SHARE = 0.4


def _palette_with_tints(theme: str) -> bytes:
    """Each colour's tinted form lies len(INDEX) further on."""
    colours = rgb_of(theme)
    return np.concatenate([colours, colours + _TINT_SHARE * (_TINT - colours)]).astype(np.uint8).tobytes()


def _way_of(solution: "Solution", scale: int) -> NDArray[np.int64]:
    """Mario's middle in each frame. Where he is above the level, it runs along the top."""
    game = Game(solution.spec.level, solution.spec.physics)
    feet = [game.mario[:2]]
    for keys in solution.keys:
        game.frame(int(keys, 16))
        feet.append(game.mario[:2])
    return (np.array([(x, max(y - 6, 1)) for x, y in feet]) * scale / TILE_PIXELS).astype(np.int64)


def _with_way(band: Pixels, way: NDArray[np.int64], scale: int) -> Pixels:
    image, points = Image.fromarray(band).copy(), way.ravel().tolist()
    for letter, share in (("w", 4), ("r", 8)):
        ImageDraw.Draw(image).line(points, INDEX[letter], max(scale // share, 1))
    return np.asarray(image)


def _bands(level: Level, solution: "Solution | None", scale: int) -> Iterator[Pixels]:
    goal = solution.spec.goal if solution is not None else level.goal
    way = _way_of(solution, scale) if solution is not None and solution.won else None
    rows = min(max(_BAND_PIXELS // (level.width * scale**2), 1), level.height)
    atlas = atlas_for(Format(scale * rows, scale * level.width, scale, sky_height=scale * level.height))
    game, theme = Game(level), THEMES.index(level.theme)
    for first in range(0, level.height, rows):
        band = np.empty((scale * rows, scale * level.width), np.uint8)
        shown = goal if goal and first <= goal[1] < first + rows else None
        draw_level(atlas, band.ravel(), game.buffer, theme, flag_at(shown), first)
        band = band[: scale * (level.height - first)]
        if way is not None:
            band = _with_way(band, way - (0, scale * first), scale)
        elif solution is not None:
            band += solution.reached[first : first + rows].repeat(scale, 1).repeat(scale, 0) * np.uint8(len(INDEX))
        yield band


def write_level_png(path: Path, level: Level, solution: "Solution | None" = None) -> None:
    """A won solution is drawn as a line. For an unsolved one, the cells that Mario reached are tinted."""
    scale = min(isqrt(MOST_PIXELS // level.tiles.size), TILE_PIXELS)
    size = scale * level.width, scale * level.height
    with replacing(path) as file:
        write_png(file, size, _palette_with_tints(level.theme), _bands(level, solution, scale))
