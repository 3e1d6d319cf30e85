"""Enemies that come into view, and cannons that fire."""

import numpy as np

from mario_sim.engine.journal import mark_spawn_point
from mario_sim.engine.roster import create
from mario_sim.engine.sprites import piranha_home, update_sprite
from mario_sim.engine.state import NOTHING, World, f32, spawns_of, tiles_of
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind, Spawn
from mario_sim.physics import CANNON_PERIOD
from mario_sim.tiles import Tile

SCREEN_PIXELS = 320


@inlined
def _spawn(world: World, column: int, row: int, side: int) -> None:
    point = spawns_of(world)[row, column]
    enemy = create(world, point & Spawn.KIND, f32(16 * column + 8), f32(16 * row + 15), side or 1)
    enemy.spawn_column, enemy.spawn_row = column, row
    mark_spawn_point(world, enemy, Spawn.OUT.value, True)
    enemy.winged = point & Spawn.WINGED != 0
    updates = 1
    if enemy.kind == Kind.PIRANHA:
        enemy.x, enemy.y, enemy.vy = 16 * column + 15, piranha_home(row) - 1, -8
        updates = 5
    for _ in range(updates):
        update_sprite(world, enemy)


@internal
def _visit_column(world: World, column: int, newly_seen: bool, firing: bool) -> None:
    middle = 16 * column + 8
    side = -1 if middle > world.mario.x + f32(16) else 1 if middle < world.mario.x - f32(16) else 0
    for row in range(world.height):
        point = spawns_of(world)[row, np.uint32(column)]
        if newly_seen and point and not point & (Spawn.OUT | Spawn.KILLED):
            _spawn(world, column, row, side)
        if firing and side and tiles_of(world)[row, column] == Tile.CANNON_MUZZLE:
            update_sprite(world, create(world, Kind.BULLET.value, f32(middle + 8 * side), f32(16 * row + 15), side))


@internal
def _visit_columns(world: World, first: int, last: int) -> None:
    """Of those in view, the ones that are newly so, and the one that fires."""
    start = first if first < world.window_first else max(first, world.window_last + 1)
    end = last if last > world.window_last else min(last, world.window_first - 1)
    firing = NOTHING
    if world.has_cannons and world.clock % 2 == 0:
        # Column c fires when clock - 2c is a multiple of the period, which one column in view does at most.
        firing = first + (world.clock // 2 - first) % (CANNON_PERIOD // 2)
        if firing <= last:
            start, end = min(start, firing), max(end, firing)
    for column in range(start, end + 1):
        newly_seen = not world.window_first <= column <= world.window_last
        if newly_seen or column == firing:
            _visit_column(world, column, newly_seen, column == firing)


@inlined
def spawn_in_view(world: World, camera: f32) -> None:
    first = max(int(camera) // 16 - 1, 0)
    last = min(int(camera + f32(SCREEN_PIXELS)) // 16 + 1, world.width - 1)
    if first < world.window_first or last > world.window_last or world.has_cannons:
        _visit_columns(world, first, last)
    world.window_first, world.window_last = first, last
