"""Families of maze terrain. Each draws a square of walls (True) and air from a random generator."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator
from numpy.typing import NDArray

Walls = NDArray[np.bool_]

SIZE = 33

_ROWS, _COLUMNS = np.mgrid[:SIZE, :SIZE]


def _air() -> Walls:
    return np.zeros((SIZE, SIZE), bool)


def _lines(random: Generator, least: int, most: int) -> list[int]:
    """Rows or columns from 0, with gaps of `least` to `most`."""
    lines = np.cumsum(random.integers(least, most + 1, SIZE))
    return [0, *lines[lines < SIZE - 2].tolist()]


def ledges(random: Generator) -> Walls:
    """Storeys of broken floors, with posts on them."""
    walls = _air()
    for row in _lines(random, 3, 4)[1:]:
        column = -random.integers(0, 4)
        while column < SIZE:
            length = random.integers(2, 10)
            walls[row, max(column, 0) : max(column + length, 0)] = True
            if random.random() < 0.6 and 0 <= (post := column + random.integers(length)) < SIZE:
                walls[max(row - random.integers(1, 4), 0) : row, post] = True
            column += length + random.integers(2, 6)
    return walls


def _carve_cells(random: Generator, across: int, down: int, wall: int, door: int, extra: float) -> Walls:
    """A grid of cells joined by a random spanning tree, with a share of `extra` openings."""
    columns, rows = (SIZE - 1) // (across + wall), (SIZE - 1) // (down + wall)
    walls = ~_air()
    group = np.arange(rows * columns).reshape(rows, columns)
    links = [(row, column, below) for row in range(rows) for column in range(columns) for below in (0, 1)]
    for row, column, below in random.permutation(links).tolist():
        top, left = 1 + row * (down + wall), 1 + column * (across + wall)
        walls[top : top + down, left : left + across] = False
        if row + below == rows or column + 1 - below == columns:
            continue
        here, there = group[row, column], group[row + below, column + 1 - below]
        if here == there and random.random() >= extra:
            continue
        group[group == there] = here
        if below:
            hatch = left + random.integers(across - min(door, across) + 1)
            walls[top + down : top + down + wall, hatch : hatch + min(door, across)] = False
        else:
            walls[top : top + down, left + across : left + across + wall] = False
    return walls


def rooms(random: Generator) -> Walls:
    """Low rooms, joined by open sides and by hatches."""
    return _carve_cells(random, int(random.integers(3, 6)), int(random.integers(2, 4)), 1, 2, 0.25)


def corridors(random: Generator) -> Walls:
    """A labyrinth, with passages and walls of any thickness."""
    across, down, wall, door = random.integers(1, [6, 6, 4, 5]).tolist()
    return _carve_cells(random, across, down, wall, door, random.uniform(0, 0.4))


def caves(random: Generator) -> Walls:
    """Noise, smoothed by a cellular automaton."""
    walls = random.random((SIZE, SIZE)) < random.uniform(0.36, 0.5)
    for _ in range(random.integers(1, 5)):
        walls = sliding_window_view(np.pad(walls, 1, "wrap"), (3, 3)).sum((2, 3)) >= 5
    return walls


def scatter(random: Generator) -> Walls:
    """Single blocks, from a few to a thicket."""
    return random.random((SIZE, SIZE)) < 0.025 * 12 ** random.random()


def _rectangles(random: Generator, count: int, widest: int, tallest: int) -> Walls:
    walls = _air()
    for left, top, width, height in random.integers([-2, -2, 1, 1], [SIZE, SIZE, widest + 1, tallest + 1], (count, 4)):
        walls[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)] = True
    return walls


def islands(random: Generator) -> Walls:
    """Thin floating slabs, some of them far apart."""
    return _rectangles(random, int(random.integers(12, 55)), int(random.integers(2, 8)), int(random.integers(1, 3)))


def boxes(random: Generator) -> Walls:
    """Overlapping slabs and blocks."""
    return _rectangles(random, int(random.integers(14, 40)), int(random.integers(4, 9)), int(random.integers(3, 8)))


def pillars(random: Generator) -> Walls:
    """Tall posts and shafts, with footholds."""
    posts = _rectangles(random, int(random.integers(12, 40)), int(random.integers(1, 3)), int(random.integers(5, 15)))
    return posts | _rectangles(random, int(random.integers(5, 35)), 4, 1)


def stairs(random: Generator) -> Walls:
    """Flights of steps, steep and shallow, either way."""
    walls = _air()
    for _ in range(random.integers(8, 22)):
        column, row, tread, rise, thickness = random.integers([0, 0, 1, 1, 1], [SIZE, SIZE, 4, 4, 4])
        way = random.choice([-1, 1])
        for _ in range(random.integers(3, 9)):
            walls[max(row, 0) : max(row + thickness, 0), max(column, 0) : max(column + tread, 0)] = True
            column, row = column + way * tread, row - rise
    return walls


def tunnels(random: Generator) -> Walls:
    """Burrows through solid rock."""
    walls = ~_air()
    column, row = random.integers(4, SIZE - 4, 2)
    widest = random.integers(2, 5)
    for turn in range(random.integers(20, 55)):
        reach, bore = random.integers(-9, 10), random.integers(1, widest + 1)
        to_column, to_row = np.clip((column + reach, row) if turn % 2 else (column, row + reach), 1, SIZE - 2)
        walls[min(row, to_row) : max(row, to_row) + bore, min(column, to_column) : max(column, to_column) + bore] = 0
        column, row = to_column, to_row
    return walls


def halls(random: Generator) -> Walls:
    """Tall storeys with few openings, partitions and things to climb on."""
    walls = _rectangles(random, int(random.integers(8, 30)), 3, 2)
    for ceiling, floor in pairwise([*_lines(random, 4, 9), SIZE - 1]):
        walls[floor] = True
        for column in random.integers(1, SIZE - 1, random.integers(0, 4)):
            walls[ceiling:floor, column] = True
            door = random.integers(ceiling + 1, floor)
            walls[door : min(door + random.integers(1, 4), floor), column] = False
        for column in random.integers(1, SIZE - 2, random.integers(1, 5)):
            walls[floor, column : column + random.integers(1, 5)] = False
    return walls


def rings(random: Generator) -> Walls:
    """Nested frames with breaches."""
    row, column = random.integers(12, 21, 2)
    walls = np.maximum(abs(_ROWS - row), abs(_COLUMNS - column)) % random.integers(3, 6) == 0
    return walls & ~_rectangles(random, int(random.integers(25, 45)), 4, 4)


def bubbles(random: Generator) -> Walls:
    """Discs and hoops."""
    walls = _air()
    for row, column, radius in random.uniform([0, 0, 1.2], [SIZE, SIZE, 4.5], (random.integers(14, 24), 3)):
        distance = np.hypot(_ROWS - row, _COLUMNS - column)
        walls |= (distance < radius) & (distance > radius - random.choice([1.0, 9.0]))
    return walls


def waves(random: Generator) -> Walls:
    """Rolling floors with holes."""
    walls = _air()
    for row in _lines(random, 4, 7)[1:]:
        swell, length, phase = random.uniform([1, 1.2, 0], [3, 4, 7])
        holes = np.convolve(random.random(SIZE) < 0.1, [1, 1, 1], "same") > 0
        walls |= (abs(_ROWS - row - swell * np.sin(_COLUMNS / length + phase)) < 0.9) & ~holes
    return walls


def glyphs(random: Generator) -> Walls:
    """Cups, hooks and crosses on a loose grid."""
    walls = _air()
    for top in _lines(random, 5, 7):
        for left in _lines(random, 5, 8):
            glyph = walls[top + random.integers(2) :, left + random.integers(2) :][:4, : random.integers(3, 6)]
            for stroke in random.choice(6, 3, replace=False):
                (glyph if stroke < 3 else glyph.T)[(0, -1, min(glyph.shape) // 2)[stroke % 3]] = True
    return walls


def slants(random: Generator) -> Walls:
    """Broken diagonal beams that cross."""
    walls = _air()
    for row, column, angle, length in random.uniform([0, 0, -1, 3], [SIZE, SIZE, 1, 8], (random.integers(14, 26), 4)):
        along = (_COLUMNS - column) * np.cos(angle) + (_ROWS - row) * np.sin(angle)
        aside = (_ROWS - row) * np.cos(angle) - (_COLUMNS - column) * np.sin(angle)
        walls |= (abs(along) < length) & (abs(aside) < 0.6)
    return walls


def honeycomb(random: Generator) -> Walls:
    """The borders between the cells of a Voronoi diagram, with breaches."""
    rows, columns = random.uniform(0, SIZE, (2, random.integers(12, 28), 1, 1))
    owners = np.hypot(_ROWS - rows, _COLUMNS - columns).argmin(0)
    borders = (owners != np.roll(owners, 1, 0)) | (owners != np.roll(owners, 1, 1))
    return borders & ~_rectangles(random, int(random.integers(30, 55)), 4, 4)


def trees(random: Generator) -> Walls:
    """Trunks with branches on either side."""
    walls = _air()
    for column in _lines(random, 5, 9)[1:]:
        top, bottom = random.integers([0, 20], [12, SIZE + 6])
        walls[top:bottom, column] = True
        for row in range(top, min(bottom, SIZE), random.integers(2, 5)):
            walls[row, max(column - random.integers(4), 0) : column + random.integers(1, 5)] = True
    return walls & ~_rectangles(random, int(random.integers(6, 16)), 2, 3)


def wallpaper(random: Generator) -> Walls:
    """One small motif, repeated in staggered rows, with patches torn off."""
    height, width = random.integers(4, 9, 2)
    motif = _rectangles(random, 130, 3, 2)[:height, :width]
    walls = motif[_ROWS % height, (_COLUMNS + _ROWS // height * random.integers(width)) % width]
    return walls & ~_rectangles(random, int(random.integers(8, 20)), 5, 5)


Family = Callable[[Generator], Walls]

FAMILIAR: dict[str, Family] = {
    family.__name__: family
    for family in (ledges, rooms, corridors, caves, scatter, islands, boxes, pillars, stairs, tunnels, halls)
}
"""What `mario train svp` practises on."""
HELD_OUT: dict[str, Family] = {family.__name__: family for family in (rings, bubbles, waves, glyphs)}
"""Never trained on, but the planner's settings were tuned on them."""
NOVEL: dict[str, Family] = {family.__name__: family for family in (slants, honeycomb, trees, wallpaper)}
"""Neither trained nor tuned on, so that they measure how an agent copes with shapes that are new to it."""
FAMILIES = FAMILIAR | HELD_OUT | NOVEL


def enclosed(walls: Walls) -> Walls:
    return np.pad(walls[1:-1, 1:-1], 1, constant_values=True)
