"""The training terrain: squares of stone, platform and air."""

import numpy as np
from numpy.random import Generator

from mario_sim.levels.generator import COURSE_HEIGHT
from mario_sim.levels.level import Level
from mario_sim.levels.mazes import FAMILY_GROUPS
from mario_sim.levels.terrain import FAMILIAR, SIZE, Walls, enclosed
from mario_sim.tiles import FLOOR, SOLID, Grid, Tile, standing_cells

FIRST_TRAINING_SEED = 2**40
"""Courses for training have seeds from here on, far from any that a person would score an agent on."""


def _stone(walls: Walls) -> Grid:
    return walls * np.uint8(Tile.STONE)


def _any_family(random: Generator) -> Walls:
    walls = FAMILIAR[str(random.choice(list(FAMILIAR)))](random)
    if random.random() < 0.2:
        walls = walls.T
    return walls[::-1] if random.random() < 0.3 else walls


def _course(random: Generator) -> Grid:
    seed, difficulty = FIRST_TRAINING_SEED + int(random.integers(2**40)), int(random.integers(12))
    level = Level.generate(seed, difficulty, "overground" if random.random() < 0.7 else "castle", 110, cannons=True)
    tiles = level.tiles[:, 10 : 10 + SIZE]
    plain = np.where(SOLID[tiles] | (tiles == Tile.BURIED), Tile.STONE, FLOOR[tiles] * Tile.PLATFORM)
    return np.pad(plain, ((SIZE - COURSE_HEIGHT, 0), (0, 0))).astype(np.uint8)


def _outdoors(walls: Walls, random: Generator) -> Walls:
    """A strip of the terrain, thinned out, under open sky and over a floor with pits."""
    walls = walls & np.kron(random.random((11, 11)) < random.uniform(0.2, 1), np.ones((3, 3), bool))[:SIZE, :SIZE]
    walls[: -random.integers(4, 15)] = False
    column, depth = 0, random.integers(1, 3)
    longest, widest, evenness = random.integers(1, 10), random.integers(2, 10), random.uniform(0.4, 1.2)
    afloat = random.random() < 0.4
    while column < SIZE:
        floor, pit = random.integers(1, longest + 1), random.integers(1, widest + 1)
        depth = depth if random.random() < evenness else random.integers(1, 9)
        walls[-depth : (1 - depth or None) if afloat else None, column : column + floor] = True
        walls[-random.integers(1, 8) :, column + floor : column + floor + pit] = False
        column += int(floor + pit)
    return walls


def _varied(random: Generator) -> Grid:
    """A family's terrain, perhaps turned, spliced with another, roughened, given platforms, or left over pits."""
    if random.random() < 0.05:
        return _course(random)
    walls = _any_family(random)
    if random.random() < 0.25:
        patches = np.kron(random.random((5, 5)) < 0.5, np.ones((7, 7), bool))[:SIZE, :SIZE]
        walls = np.where(patches, walls, _any_family(random))
    if random.random() < 0.3:
        walls = walls ^ (random.random(walls.shape) < random.uniform(0, 0.07))
    outdoors = random.random() < 0.2
    walls = _outdoors(walls, random) if outdoors else walls
    tiles = _stone(walls if outdoors or random.random() < 0.12 else enclosed(walls))
    if random.random() < (0.5 if outdoors else 0.08):
        tops = walls & ~np.roll(walls, 1, 0)
        thin = tops if outdoors else tops & ~np.roll(walls, -1, 0)
        tiles[thin & (random.random((SIZE, 1)) < 0.6) & (tiles > 0)] = Tile.PLATFORM
    return tiles


def _as_in_the_paper(random: Generator) -> Grid:
    return _stone(enclosed(FAMILIAR[random.choice(FAMILY_GROUPS["paper"])](random)))


def training_terrain(terrain: str, count: int, random: Generator) -> Grid:
    """By [terrain, row, column]."""
    make = _varied if terrain == "varied" else _as_in_the_paper
    terrains = (make(random) for _ in range(count))
    return np.stack([tiles for tiles in terrains if standing_cells(tiles).sum() >= 10])
