"""The original's level generator. The order of the random draws is part of the rules."""

from typing import NamedTuple

import numpy as np

from mario_sim.jit import compiled, internal
from mario_sim.kinds import Kind, Spawn
from mario_sim.levels.java_random import JavaRandom, draw, seed_random
from mario_sim.tiles import Grid, Tile

THEMES = ("overground", "underground", "castle")
COURSE_HEIGHT = 15
COURSE_START = (32.0, 0.0)

_LAST_ZONE = 64


class _Site(NamedTuple):
    tiles: Grid
    spawns: Grid
    random: JavaRandom
    difficulty: int


@internal
def _fill(site: _Site, left: int, right: int, top: int, bottom: int, tile: Tile) -> None:
    """Columns [left, right) of rows [top, bottom), as far as they are inside the level."""
    for column in range(left, min(right, site.tiles.shape[1])):
        for row in range(max(top, 0), bottom):
            site.tiles[row, column] = tile.value


@internal
def _lay_floor(site: _Site, left: int, right: int) -> int:
    floor = 14 - draw(site.random, 4)
    _fill(site, left, right, floor, COURSE_HEIGHT, Tile.GROUND)
    return floor


@internal
def _add_enemies(site: _Site, left: int, right: int, row: int) -> None:
    for column in range(left, right):
        if draw(site.random, 35) <= site.difficulty:
            kind = Kind.RED_KOOPA + draw(site.random, 4)
            if site.difficulty == 0:
                kind = Kind.GOOMBA.value
            elif site.difficulty < 3:
                kind = Kind.RED_KOOPA + draw(site.random, 3)
            winged = draw(site.random, 35) < site.difficulty
            site.spawns[row, column] = kind + winged * Spawn.WINGED


@internal
def _draw_block(random: JavaRandom, at_an_end: bool) -> Tile:
    if not at_an_end and draw(random, 3) == 0:
        return Tile.POWER_UP_QUESTION if draw(random, 4) == 0 else Tile.COIN_QUESTION
    if draw(random, 4) == 0:
        return Tile.POWER_UP_BRICK if draw(random, 4) == 0 else Tile.COIN_BRICK
    return Tile.BRICK


@internal
def _decorate(site: _Site, left: int, right: int, floor: int) -> None:
    _add_enemies(site, left + 1, right - 1, floor - 1)
    low, high = left + 1 + draw(site.random, 4), right - 1 - draw(site.random, 4)
    if floor > 2 and high - low > 1:
        _fill(site, low, high, floor - 2, floor - 1, Tile.COIN)
    low, high = left + 1 + draw(site.random, 4), right - 1 - draw(site.random, 4)
    if floor > 4 and high - low > 2:
        for column in range(low, high):
            site.tiles[floor - 4, column] = _draw_block(site.random, column == left + 1 or column == right - 2).value


# Each zone is built from column `left`, and returns the column after its last.
@internal
def _straight(site: _Site, left: int) -> int:
    right = left + 2 + draw(site.random, 10)
    floor = _lay_floor(site, left, right)
    if right - left > 5:
        _decorate(site, left, right, floor)
    return right


@internal
def _hills(site: _Site, left: int) -> int:
    length = 10 + draw(site.random, 10)
    top = floor = _lay_floor(site, left, left + length)
    _add_enemies(site, left + 1, left + length - 1, floor - 1)
    edges = 0  # a bit for each column of the zone where a hill starts or ends
    last = False
    while not last:
        top -= 2 + draw(site.random, 3)
        if top <= 0:
            break
        span = 3 + draw(site.random, 5)
        offset = 1 + draw(site.random, length - span - 2)
        if edges & (0b11 << offset - 1 | 0b11 << offset + span):
            break
        edges |= 1 << offset | 1 << offset + span
        start = left + offset
        _add_enemies(site, start, start + span, top - 1)
        last = draw(site.random, 4) == 0
        if last:
            _decorate(site, start - 1, start + span + 1, top)
        for column in range(start, start + span):
            for row in range(top, floor):
                if site.tiles[row, column] == Tile.AIR:
                    site.tiles[row, column] = Tile.PLATFORM.value if row == top else Tile.HILL_FACE.value
    return left + length


@internal
def _pipes(site: _Site, left: int) -> int:
    right = left + 5 + draw(site.random, 10)
    floor = _lay_floor(site, left, right)
    pipe, top = left + 1 + draw(site.random, 4), floor - 2 - draw(site.random, 2)
    for column in range(left, right):
        if column > pipe + 1:
            pipe, top = pipe + 3 + draw(site.random, 4), floor - 2 - draw(site.random, 2)
        if pipe >= right - 2:
            pipe += 10
        if column == pipe and draw(site.random, 11) <= site.difficulty:
            site.spawns[top, column] = Kind.PIRANHA.value
        if pipe <= column <= pipe + 1:
            _fill(site, column, column + 1, top, floor, Tile.PIPE)
    return right


@internal
def _gap(site: _Site, left: int) -> int:
    side = 2 + draw(site.random, 4)
    right = left + 2 * side + 2 + draw(site.random, 2)
    stairs = draw(site.random, 3) == 0
    floor = _lay_floor(site, left, right)
    _fill(site, left + side, right - side, floor, COURSE_HEIGHT, Tile.AIR)
    for step in range(2, side if stairs else 0):
        for column in (left + step, right - 1 - step):
            _fill(site, column, column + 1, floor - step + 1, floor, Tile.STONE)
    return right


@internal
def _cannons(site: _Site, left: int) -> int:
    right = left + 2 + draw(site.random, 10)
    floor = _lay_floor(site, left, right)
    cannon = left + 1 + draw(site.random, 4)
    for column in range(left, right):
        if column > cannon:
            cannon += 2 + draw(site.random, 4)
        if cannon == right - 1:
            cannon += 10
        top = floor - 1 - draw(site.random, 4)
        if column == cannon:
            _fill(site, column, column + 1, top, floor, Tile.CANNON_BASE)
            site.tiles[top, column] = Tile.CANNON_MUZZLE.value
    return right


@internal
def _any_zone(site: _Site, left: int, overground: bool, cannons: bool) -> int:
    straight = 20
    hills = straight + 10 * overground
    pipes = hills + 2 + site.difficulty
    gap = pipes + 2 * site.difficulty
    choice = draw(site.random, gap + max(0, 5 * site.difficulty - 10))
    if choice < straight:
        return _straight(site, left)
    if choice < hills:
        return _hills(site, left)
    if choice < pipes:
        return _pipes(site, left)
    if choice < gap:
        return _gap(site, left)
    return _cannons(site, left) if cannons else left


@internal
def _add_ceiling(site: _Site) -> None:
    _fill(site, 0, 1, 0, COURSE_HEIGHT, Tile.GROUND)
    left = 5
    while left < site.tiles.shape[1]:
        depth = draw(site.random, 4)
        right = left + 5 + draw(site.random, 4)
        _fill(site, left, right, 0, depth + 1, Tile.GROUND)
        left = right


@internal
def _earth_in(tiles: Grid, column: int) -> int:
    """A bit for each row of a column that is earth."""
    earth = 0
    for row in range(COURSE_HEIGHT):
        earth |= (tiles[row, column] == Tile.GROUND) << row
    return earth


@internal
def _between_earth(earth: int) -> int:
    """The rows with earth above and below them, the top and bottom rows being their own neighbours."""
    return earth & (earth << 1 | 1) & (earth >> 1 | 1 << COURSE_HEIGHT - 1)


@internal
def _bury(tiles: Grid, overground: bool) -> None:
    width = tiles.shape[1]
    before = here = _earth_in(tiles, 0)
    for column in range(width):
        after = _earth_in(tiles, column + 1) if column + 1 < width else here
        buried = before & _between_earth(here) & after
        if not overground:
            buried &= ~(_between_earth(before) & _between_earth(after))
        for row in range(COURSE_HEIGHT):
            if buried >> row & 1:
                tiles[row, column] = Tile.BURIED.value
        before, here = here, after


@compiled
def generate_course(tiles: Grid, spawns: Grid, seed: int, difficulty: int, overground: bool, cannons: bool) -> int:
    """Fill two grids of COURSE_HEIGHT rows with a level, and return its exit column."""
    width = tiles.shape[1]
    tiles.T.fill(Tile.AIR.value)  # in the order in which they are stored
    spawns.T.fill(0)
    site = _Site(tiles, spawns, np.empty(1, np.int64), difficulty)
    seed_random(site.random, seed)
    draw(site.random, 10)
    built = 10 + draw(site.random, 5)
    _lay_floor(site, 0, built)
    while built < width - _LAST_ZONE:
        built = _any_zone(site, built, overground, cannons)
    _lay_floor(site, built, width)
    if not overground:
        _add_ceiling(site)
    _bury(tiles, overground)
    return built + 8
