"""Pictures of a game, with what its agent has in mind drawn over them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from mario_sim.agent import Overlay
from mario_sim.drawing.atlas import FLAG_FIGURE, Format, atlas_for
from mario_sim.drawing.palette import INDEX, Pixels, chance_letter, palette_of, rgb_of
from mario_sim.drawing.renderer import Corner, Goal, add_mario, draw_game
from mario_sim.game import Game
from mario_sim.levels.generator import THEMES
from mario_sim.levels.level import Level
from mario_sim.tiles import TILE_PIXELS, Cell, middle_of

Point = tuple[float, float]

_SCREEN = (320, 240)
_LARGEST_WHOLE_LEVEL = 40  # a maze is shown whole; a larger level scrolls
_FONT = ImageFont.load_default_imagefont()


class Marks(NamedTuple):
    """What is drawn over the game."""

    goal: Cell | None = None
    overlay: Overlay = Overlay()
    trail: Sequence[Point] = ()


def view_size(level: Level) -> tuple[int, int]:
    """The width and the height of a game's pictures, in pixels."""
    if level.exit is None and max(level.width, level.height) <= _LARGEST_WHOLE_LEVEL:
        return TILE_PIXELS * level.width, TILE_PIXELS * level.height
    return _SCREEN[0], TILE_PIXELS * level.height if 12 <= level.height <= 16 else _SCREEN[1]


def flag_at(goal: Cell | None) -> Goal:
    column, row = goal or (-1, -1)
    return int(column), int(row), FLAG_FIGURE


class Painter:
    """Draws the games of one level."""

    def __init__(self, level: Level, size: tuple[int, int] | None = None) -> None:
        self.level, self.size = level, size or view_size(level)
        self._theme, self._format = THEMES.index(level.theme), Format(self.size[1], self.size[0])

    def game(self, game: Game, marks: Marks | None = None) -> Image.Image:
        """With a palette."""
        marks, atlas, pixels = marks or Marks(), atlas_for(self._format), np.empty(self.size[::-1], np.uint8)
        corner = draw_game(atlas, pixels.ravel(), game.buffer, self._theme, flag_at(marks.goal))
        if _has_more_than_a_goal(marks):
            pixels = _with_marks(pixels, corner, marks, (game.mario.x, game.mario.y - 6))
        add_mario(atlas, pixels.ravel(), game.buffer, corner)
        image = Image.fromarray(pixels)
        image.putpalette(palette_of(self.level.theme))
        return image

    def rgb(self, game: Game, marks: Marks | None = None) -> NDArray[np.uint8]:
        if marks and _has_more_than_a_goal(marks):
            return np.array(self.game(game, marks).convert("RGB"))
        atlas, pixels = atlas_for(self._format._replace(colours=rgb_of)), np.empty((*self.size[::-1], 3), np.uint8)
        corner = draw_game(atlas, pixels.ravel(), game.buffer, self._theme, flag_at(marks.goal if marks else None))
        add_mario(atlas, pixels.ravel(), game.buffer, corner)
        return pixels


def _has_more_than_a_goal(marks: Marks) -> bool:
    return bool(marks.trail) or any(marks.overlay)


def _with_marks(pixels: Pixels, corner: Corner, marks: Marks, mario: Point) -> Pixels:
    image = Image.fromarray(pixels).copy()
    pen, overlay = ImageDraw.Draw(image), marks.overlay

    def on_canvas(point: Point) -> Point:
        return point[0] - corner[0], point[1] - corner[1]

    def around(point: Point, radius: int) -> tuple[float, ...]:
        x, y = on_canvas(point)
        return x - radius, y - radius, x + radius, y + radius

    for point in marks.trail:
        pen.rectangle(around(point, 1), INDEX["w"], INDEX["b"])
    points = [mario, *map(middle_of, overlay.plan)]
    for before, point, (_, chance) in zip(points, points[1:], overlay.steps, strict=False):
        pen.line([on_canvas(before), on_canvas(point)], INDEX[chance_letter(chance)], 2)
    for cell, chance in overlay.steps:
        pen.ellipse(around(middle_of(cell), 4), INDEX[chance_letter(chance)], INDEX["k"])
    for point in overlay.objects:
        pen.rectangle(around(point, 9), outline=INDEX["w"])
    if overlay.chosen:
        pen.ellipse(around(overlay.chosen, 12), outline=INDEX["r"], width=2)
    if overlay.label:
        label = " ".join(overlay.label[:200].split()).encode("ascii", "replace").decode()
        pen.rectangle((2, 2, 9 + pen.textlength(label, _FONT), 16), INDEX["k"])
        pen.text((6, 4), label, INDEX["w"], _FONT)
    return np.array(image)
