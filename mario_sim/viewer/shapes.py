"""What is drawn on the map, as Rerun's shapes. A unit is a tile, and y points down."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import rerun
from numpy.typing import NDArray

from mario_sim.agent import Overlay
from mario_sim.cost_map import CostMap
from mario_sim.drawing.palette import KIND_LETTERS, chance_letter, colour_of
from mario_sim.game import Game
from mario_sim.kinds import KIND_NAMES, MARIO_KINDS
from mario_sim.levels.level import Level
from mario_sim.tiles import FLOOR, SOLID, TILE_PIXELS, Cell, Grid, Tile, middle_of

Point = tuple[float, float]

_TILES, _COSTS, _TRAIL, _PLAN, _BODIES = range(5)  # from the back to the front
_FEET_TO_MIDDLE = 7  # pixels
_LEAST_COST, _MOST_COST = np.array([120, 255, 240, 255]), np.array([110, 30, 200, 255])
_TILE_COLOURS = np.array([colour_of("d" if SOLID[tile] else "N" if FLOOR[tile] else "k") for tile in Tile], np.uint8)


def _in_tiles(points: Iterable[Point]) -> Any:
    return np.array([*points], np.float32).reshape(-1, 2) / TILE_PIXELS


def _colours(letters: Iterable[str]) -> Any:
    return np.array([colour_of(letter) for letter in letters], np.uint8).reshape(-1, 3)


def middle_of_mario(game: Game) -> Point:
    """In pixels, as all the points are that these functions take."""
    return game.mario.x, game.mario.y - _FEET_TO_MIDDLE


def _image(pixels: NDArray[np.uint8], left: int, draw_order: int) -> tuple[Any, ...]:
    """A pixel is a tile."""
    image = rerun.Image(pixels, opacity=1.0, draw_order=draw_order, magnification_filter="nearest")
    return image, rerun.Transform3D(translation=(left, 0, 0))


def tiles(part: Grid, left: int) -> tuple[Any, ...]:
    return _image(_TILE_COLOURS[part], left, _TILES)


def cost_squares(costs: CostMap, level: Level) -> tuple[Any, ...]:
    """The colours span the costs that there are. They are none of those that a plan has."""
    costs = costs[((costs[:, :2] >= 0) & (costs[:, :2] < (level.width, level.height))).all(1)]
    if not len(costs):
        return _image(np.zeros((1, 1, 4), np.uint8), 0, _COSTS)
    (columns, rows), values = costs[:, :2].astype(int).T, costs[:, 2].astype(float)
    left = columns.min()
    pixels = np.zeros((rows.max() + 1, columns.max() - left + 1, 4), np.uint8)
    shades = np.interp(values, (values.min(), values.max()), (0, 1))[:, None]
    pixels[rows, columns - left] = (1 - shades) * _LEAST_COST + shades * _MOST_COST
    return _image(pixels, left, _COSTS)


def cost_labels(costs: CostMap) -> rerun.Points2D:
    """A dot in each square, which tells its cost when it is pointed at."""
    labels = [f"cost {value:.4g}" for value in costs[:, 2].tolist()]
    return rerun.Points2D(
        costs[:, :2] + 0.5, radii=0.1, colors=colour_of("B"), labels=labels, show_labels=False, draw_order=_TRAIL
    )


def bodies(game: Game) -> rerun.Points2D:
    sprites = game.sprites
    kinds = [*(sprite.kind for sprite in sprites), KIND_NAMES[MARIO_KINDS[game.mario.size]]]
    points = _in_tiles([*((sprite.x, sprite.y - _FEET_TO_MIDDLE) for sprite in sprites), middle_of_mario(game)])
    letters = [*(KIND_LETTERS[sprite.kind] for sprite in sprites), "w"]
    return rerun.Points2D(
        points, radii=0.4, colors=_colours(letters), labels=kinds, show_labels=False, draw_order=_BODIES
    )


def trail(points: Iterable[Point]) -> rerun.LineStrips2D:
    return rerun.LineStrips2D([_in_tiles(points)], radii=0.04, colors=colour_of("w"), draw_order=_TRAIL)


def goal(cell: Cell | None) -> rerun.Boxes2D:
    return _boxes([middle_of(cell)] if cell else [], "g", 0.1, "goal")


def objects(overlay: Overlay) -> rerun.Boxes2D:
    return _boxes(overlay.objects, "m", 0.03)


def chosen(overlay: Overlay) -> rerun.Boxes2D:
    return _boxes([overlay.chosen] if overlay.chosen else [], "r", 0.1)


def _boxes(points: Sequence[Point], letter: str, radius: float, label: str | None = None) -> rerun.Boxes2D:
    sizes = np.full((len(points), 2), 1.1)
    return rerun.Boxes2D(
        centers=_in_tiles(points), sizes=sizes, radii=radius, colors=colour_of(letter), labels=label, draw_order=_PLAN
    )


def plan(overlay: Overlay, start: Point) -> rerun.Arrows2D:
    """From where Mario was when it was made. A step has the colour of its chance, as in the other views."""
    points, steps = _in_tiles([start, *map(middle_of, overlay.plan)]), overlay.steps
    return rerun.Arrows2D(
        origins=points[:-1],
        vectors=np.diff(points, axis=0),
        radii=0.18,
        colors=_colours(chance_letter(chance) for _, chance in steps),
        labels=[f"{chance:.0%}" for _, chance in steps],
        show_labels=False,
        draw_order=_PLAN,
    )
