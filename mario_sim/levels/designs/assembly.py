"""Stringing sections together into a level."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from mario_sim.errors import InputError
from mario_sim.kinds import Kind
from mario_sim.levels.designs import crowds, interiors, land, noise, obstacles, pits, rooms
from mario_sim.levels.designs.dice import Dice
from mario_sim.levels.designs.sketch import Sketch
from mario_sim.levels.designs.style import Footing, draw_style
from mario_sim.levels.level import Level
from mario_sim.levels.limits import MAX_WIDTH
from mario_sim.search.solver import solve
from mario_sim.tiles import SOLID, Tile, feet_in

Section = Callable[[Sketch], None]

DEFAULT_WIDTH = 100
LEAST_WIDTH = 16

_SEARCH_BUDGET = 100_000  # enough for most labyrinths, and a level with no way through costs only milliseconds

_LAND = (land.plain, land.terraces, land.rolling_hills, land.mesas, land.dips, land.cliff)
_STAIRS = (land.staircase, land.stairs_down, land.split_stairs)
_GAPS = (pits.gap, pits.broken_ground, pits.gap_behind_wall, pits.covered_gap, pits.trapped_gap, pits.guarded_gap)
_SKY = (
    *(pits.floating_platforms, pits.floating_platforms, pits.stacked_platforms, pits.tree_tops, pits.bridges),
    *(pits.stepping_stones, pits.pillars, pits.pipe_hops, pits.sky_climb),
)
_OBSTACLES = (
    *(obstacles.pipes, obstacles.pipes, obstacles.organ_pipes, obstacles.hanging_pipes, obstacles.block_rows),
    *(obstacles.block_rows, obstacles.walls, obstacles.high_wall, obstacles.tower),
)
_CANNONS = (obstacles.cannons, obstacles.cannons, obstacles.gun_emplacement)
_CROWDS = (crowds.parade, crowds.parade, crowds.crowded_ledge, crowds.downpour, crowds.pens)
_INTERIORS = (interiors.corridor, interiors.cave, interiors.gates, interiors.lanes, interiors.switchback, rooms.house)
_NOISE = (noise.clutter, noise.clutter, noise.clutter, noise.jagged_ground, noise.debris)
_OUTDOORS = _LAND + _STAIRS + _GAPS + _OBSTACLES + _CANNONS + _CROWDS
_EVERYTHING = _OUTDOORS + _SKY + _INTERIORS + _NOISE
_LABYRINTH = (rooms.labyrinth,)

_GENRES: tuple[tuple[Section, ...], ...] = (
    *[_EVERYTHING] * 6,
    *[_OUTDOORS] * 2,
    *[_NOISE] * 2,
    *[_SKY] * 2,
    *[_LABYRINTH] * 2,
    (noise.clutter,),
    _NOISE + _CROWDS,
    _LAND + _GAPS,
    _GAPS + _SKY + _STAIRS,
    _CANNONS + _CROWDS + _GAPS,
    _INTERIORS + _OBSTACLES,
)
"""A level takes a few kinds of section from one of these."""
_HEIGHTS = (12, 13, 14, 14, 14, 15, 15, *[16] * 10, 18, 22, 30)


def _opening(sketch: Sketch, indoors: bool) -> tuple[int, int]:
    """Returns where Mario starts: on the ground, on a ledge, beside a pit or in mid-air."""
    dice = sketch.dice
    high = dice.chance(0.7 if indoors else 0.15)
    sketch.floor = dice.between(1, sketch.highest_floor) if high else dice.pick((1, 2, 2, 2, 3, 4))
    if indoors:
        sketch.put(sketch.style.masonry, 0, sketch.floor + 3, 2, sketch.height)
        return sketch.ledge(sketch.style.masonry, 2, sketch.floor), sketch.floor
    if dice.chance(0.1):
        sketch.pit(dice.between(1, 3))
    length = dice.between(1, dice.pick((3, 8)))
    x = sketch.lively_ground(length) + dice.between(0, min(length - 1, dice.pick((0, 3))))
    return x, min(sketch.floor + dice.chance(0.08) * dice.between(1, 8), sketch.sky - 1)


def _rest(sketch: Sketch) -> None:
    if sketch.floor > sketch.sky - 8 and sketch.dice.chance(0.6):  # most sections need room above them
        sketch.ground(1)
        sketch.climb(-sketch.dice.between(2, 8))
    elif sketch.dice.chance(sketch.style.roughness):
        sketch.climb(sketch.some_rise(3))
    sketch.lively_ground(sketch.dice.between(1, sketch.style.longest_rest))


def _strew_litter(sketch: Sketch) -> None:
    dice = sketch.dice
    for _ in range(round(sketch.style.litter * sketch.width)):
        x = dice.between(0, sketch.width - 1)
        y = sketch.floors[x] + dice.pick((2, 3, 3, 3, 4, 6, 7, 7))
        if dice.chance(0.4):
            sketch.coins(x, y, dice.between(1, 4))
        elif y < sketch.height and not sketch.tiles[x, y - 1 : y + 2].any():
            sketch.blocks(x, y)


def _undermine(sketch: Sketch) -> None:
    """Some editors give a jump-through top only to cells with nothing on them, so a hole opens under each enemy."""
    covered = SOLID[sketch.tiles[:, 1:]] | (sketch.spawns[:, 1:] > 0)
    below = sketch.tiles[:, :-1]
    below[covered & (below == Tile.PLATFORM.value)] = Tile.HILL_FACE.value


def _finish(sketch: Sketch, start: tuple[int, int]) -> Level:
    dice, tiles, spawns, (x, y) = sketch.dice, sketch.tiles, sketch.spawns, start
    sketch.put(sketch.style.masonry, dice.between(0, 6), sketch.sky, sketch.width, sketch.style.roof)
    sketch.put(Tile.AIR, x, y, 1, 2)
    spawns[np.where(spawns == Kind.PIRANHA.value, tiles != Tile.PIPE.value, SOLID[tiles])] = 0
    spawns[: x + 2] = 0
    if sketch.style.footing is Footing.HOLLOW and dice.chance(0.4):
        _undermine(sketch)
    return Level.from_grids(
        tiles.T[::-1],
        spawns.T[::-1],
        exit=sketch.width - dice.pick((1, 1, 1, 2, 4)),
        start=feet_in((x, sketch.height - 1 - y)),
        theme="underground" if sketch.style.roof else "overground",
    )


def generate_design(seed: int, width: int = DEFAULT_WIDTH) -> Level:
    """Any seed gives a level, though not always one that can be won. It ends wherever its last section is cut off."""
    if not LEAST_WIDTH <= width <= MAX_WIDTH:
        raise InputError(f"a design has {LEAST_WIDTH} to {MAX_WIDTH:,} columns, not {width:,}")
    dice = Dice(seed)
    genre = dice.pick(_GENRES)
    indoors = genre is _LABYRINTH
    style, height = draw_style(dice), dice.between(13, 26) if indoors else dice.pick(_HEIGHTS)
    sketch = Sketch(dice, style._replace(roof=0) if indoors else style, width, height)
    sections = [dice.pick(genre), *dice.mix(genre, 10)]
    start = _opening(sketch, indoors)
    while sketch.x < width:
        section = dice.pick(sections)
        section(sketch)
        if section not in _SKY or dice.chance(0.3):
            _rest(sketch)
    if not indoors:
        _strew_litter(sketch)
    return _finish(sketch, start)


def winnable_designs(seeds: Iterable[int], width: int = DEFAULT_WIDTH) -> Iterator[Level]:
    """The designs of these seeds that a short search wins, as the `platformer` task."""
    for seed in seeds:
        level = generate_design(seed, width)
        if solve(level, _SEARCH_BUDGET).won:
            yield level
