"""A picture of a whole level, with what the solver found."""

from math import isqrt
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image, ImageDraw

from mario_sim.drawing.atlas import Format, atlas_for
from mario_sim.drawing.palette import INDEX, rgb_of
from mario_sim.drawing.picture import Point, flag_at
from mario_sim.drawing.renderer import draw_level
from mario_sim.game import Game
from mario_sim.levels.generator import THEMES
from mario_sim.levels.level import Level
from mario_sim.levels.limits import MAX_WIDTH
from mario_sim.storage import replacing
from mario_sim.tiles import TILE_PIXELS, Cell

if TYPE_CHECKING:
    from mario_sim.search.solver import Solution

MOST_PIXELS = MAX_WIDTH * 16 * TILE_PIXELS**2
"""Those of the longest level of the usual height. A larger level has fewer to a tile."""

_TINT = np.array([255, 40, 130])
_TINT_SHARE = 0.4


def _whole_level(level: Level, goal: Cell | None, scale: int) -> Image.Image:
    pixels = np.empty((scale * level.height, scale * level.width), np.uint8)
    atlas = atlas_for(Format(*pixels.shape, scale))
    draw_level(atlas, pixels.ravel(), Game(level).buffer, THEMES.index(level.theme), flag_at(goal))
    return Image.fromarray(pixels)


def _palette_with_tints(theme: str) -> bytes:
    """Each colour's tinted form lies len(INDEX) further on."""
    colours = rgb_of(theme)
    return np.concatenate([colours, colours + _TINT_SHARE * (_TINT - colours)]).astype(np.uint8).tobytes()


def _tint(image: Image.Image, cells: np.ndarray, scale: int) -> None:
    for row, marked in enumerate(cells):
        band = 0, scale * row, image.width, scale * (row + 1)
        tinted = np.asarray(image.crop(band)) + marked.repeat(scale) * np.uint8(len(INDEX))
        image.paste(Image.frombytes("P", tinted.shape[::-1], tinted.tobytes()), band)


def _way_of(solution: "Solution", scale: int) -> list[Point]:
    """Mario's middle in each frame. Where he is above the level, it runs along the top."""
    game = Game(solution.spec.level, solution.spec.physics)
    feet = [game.mario[:2]]
    for keys in solution.keys:
        game.frame(int(keys, 16))
        feet.append(game.mario[:2])
    return [(x * scale / TILE_PIXELS, max(y - 6, 1) * scale / TILE_PIXELS) for x, y in feet]


def write_level_png(path: Path, level: Level, solution: "Solution | None" = None) -> None:
    """A won solution is drawn as a line. For an unsolved one, the cells that Mario reached are tinted."""
    goal = solution.spec.goal if solution is not None else level.goal
    scale = min(isqrt(MOST_PIXELS // level.tiles.size), TILE_PIXELS)
    image = _whole_level(level, goal, scale)
    image.putpalette(_palette_with_tints(level.theme))
    if solution is not None and solution.won:
        way, pen = _way_of(solution, scale), ImageDraw.Draw(image)
        for letter, share in (("w", 4), ("r", 8)):
            pen.line(way, INDEX[letter], max(scale // share, 1))
    elif solution is not None:
        _tint(image, solution.reached, scale)
    with replacing(path) as file:
        image.save(file, "PNG", compress_level=3)
