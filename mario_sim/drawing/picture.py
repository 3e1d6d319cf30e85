"""Drawing a game, or a whole level."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from mario_sim.agent import Overlay
from mario_sim.drawing.palette import INDEX, Pixels, chance_letter, palette_of
from mario_sim.drawing.sprite_art import FLAG, sprite_pixels
from mario_sim.drawing.tile_art import ATLAS, BACKDROP_PERIOD, backdrop, forms_of
from mario_sim.game import Game
from mario_sim.kinds import KIND_NAMES, MARIO_KINDS, Kind
from mario_sim.levels.level import Level
from mario_sim.tiles import TILE_PIXELS, Cell, Grid, Tile, feet_in, middle_of, standing_cells

Point = tuple[float, float]

_SCREEN = (320, 240)
_LARGEST_WHOLE_LEVEL = 40  # a maze is shown whole; a larger level scrolls
_STRIP_COLUMNS = 128  # laid at once, so that a whole level's art is not held several times over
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


class _Canvas:
    """A rectangle of a level, drawn on in the level's own pixels."""

    def __init__(self, left: int, top: int, width: int, height: int, theme: str) -> None:
        self.left, self.top = left, top
        scenery = backdrop(height, clouds=theme == "overground")
        self.pixels = scenery.take(np.arange(left // 3, left // 3 + width) % BACKDROP_PERIOD, axis=1)

    def paste(self, art: Pixels, left: int, top: int) -> None:
        left, top = left - self.left, top - self.top
        under = self.pixels[max(top, 0) : max(top + len(art), 0), max(left, 0) : max(left + art.shape[1], 0)]
        art = art[max(-top, 0) :, max(-left, 0) :][: len(under), : under.shape[1]]
        # Faster than a masked copy.
        under *= art == 0
        under += art

    def stand(self, art: Pixels, x: float, y: float) -> None:
        self.paste(art, int(x) - art.shape[1] // 2, int(y) + 1 - len(art))

    def lay_tiles(self, tiles: Grid, forms: Grid) -> None:
        """`forms` are those of the level as it began; the tiles that have changed since have only one form."""
        row, column = self.top // TILE_PIXELS, self.left // TILE_PIXELS
        rows, columns = (size // TILE_PIXELS + 2 for size in self.pixels.shape)
        seen = np.s_[row : row + rows, column : column + columns]
        shown = np.where(forms[seen] < len(Tile), tiles[seen], forms[seen])
        for first in range(0, shown.shape[1], _STRIP_COLUMNS):
            art = ATLAS[shown[:, first : first + _STRIP_COLUMNS]]
            left = TILE_PIXELS * (column + first)
            self.paste(art.swapaxes(1, 2).reshape(TILE_PIXELS * len(art), -1), left, TILE_PIXELS * row)


class Painter:
    """Draws the games of one level."""

    def __init__(self, level: Level, size: tuple[int, int] | None = None) -> None:
        self.level, self.size = level, size or view_size(level)
        self._forms = forms_of(level.tiles)
        self._flag: Cell | None = None
        if level.exit is not None:
            column = min(level.exit, level.width - 1)
            floors = np.flatnonzero(standing_cells(level.tiles[:, column : column + 1]))
            self._flag = column, int(floors[-1]) if len(floors) else level.height - 1

    def game(self, game: Game, marks: Marks | None = None) -> Image.Image:
        mario, level, (width, height) = game.mario, self.level, self.size
        left = max(min(int(mario.x) - width // 2, TILE_PIXELS * level.width - width), 0)
        top = max(min(int(mario.y) - height // 2, TILE_PIXELS * level.height - height), 0)
        canvas = _Canvas(left, top, width, height, level.theme)
        pose = game.frames // 4 % 2
        bodies = [
            (sprite_pixels(KIND_NAMES.index(s.kind), pose, s.facing, s.winged, s.dying, s.squashed), s.x, s.y, s.kind)
            for s in game.sprites
        ]
        self._compose(canvas, game.tiles, bodies, marks.goal if marks else None)
        if marks:
            _draw_marks(canvas, marks, (mario.x, mario.y - 6))
        stride = 1 if not mario.on_ground else int(mario.x) // 10 % 2 if mario.vx else 0
        if mario.invulnerability < 2 or game.frames % 4:
            dead = game.outcome == "dead"
            canvas.stand(sprite_pixels(MARIO_KINDS[mario.size], stride, mario.facing, False, dead, False), *mario[:2])
        return self._image(canvas)

    def rgb(self, game: Game, marks: Marks | None = None) -> NDArray[np.uint8]:
        return np.array(self.game(game, marks).convert("RGB"))

    def whole_level(self, goal: Cell | None = None) -> Image.Image:
        level = self.level
        canvas = _Canvas(0, 0, TILE_PIXELS * level.width, TILE_PIXELS * level.height, level.theme)
        bodies = []
        for column, row, kind, winged in level.enemies:
            x, y = (16 * column + 15, 16 * row + 1) if kind == "piranha" else feet_in((column, row))
            bodies.append((sprite_pixels(KIND_NAMES.index(kind), 0, -1, winged, False, False), x, y, kind))
        self._compose(canvas, level.tiles, bodies, goal)
        canvas.stand(
            sprite_pixels(Kind.SMALL_MARIO, 0, 1, False, False, False), level.start[0], max(level.start[1], 15)
        )
        return self._image(canvas)

    def _compose(self, canvas: _Canvas, tiles: Grid, bodies: list[tuple], goal: Cell | None) -> None:
        for art, x, y, kind in bodies:
            if kind == "piranha":  # behind its pipe
                canvas.stand(art, x, y)
        canvas.lay_tiles(tiles, self._forms)
        for flag in filter(None, (goal, self._flag)):
            canvas.stand(FLAG, *feet_in(flag))
        for art, x, y, kind in bodies:
            if kind != "piranha":
                canvas.stand(art, x, y)

    def _image(self, canvas: _Canvas) -> Image.Image:
        image = Image.fromarray(canvas.pixels)
        image.putpalette(palette_of(self.level.theme))
        return image


def _draw_marks(canvas: _Canvas, marks: Marks, mario: Point) -> None:
    image = Image.fromarray(canvas.pixels).copy()
    pen, overlay = ImageDraw.Draw(image), marks.overlay

    def on_canvas(point: Point) -> Point:
        return point[0] - canvas.left, point[1] - canvas.top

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
    canvas.pixels = np.array(image)
