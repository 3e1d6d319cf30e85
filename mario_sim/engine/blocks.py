"""Reading and changing tiles: coins, bumps and jolts."""

import numpy as np

from mario_sim.engine.journal import write_tile
from mario_sim.engine.roster import create, is_enemy, knock_out
from mario_sim.engine.state import Sprite, World, f32, sprite_at, tiles_of
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind, Size
from mario_sim.tiles import GIVES_COIN, GIVES_POWER_UP, Tile


@inlined
def cell(pixels: f32) -> int:
    return int(pixels * f32(1 / 16))


@inlined
def tile_at(world: World, column: int, row: int) -> int:
    """Above the level is air; elsewhere outside it, the nearest tile."""
    if row < 0:
        return Tile.AIR.value
    # Unsigned, which spares Numba's test for a negative index.
    return tiles_of(world)[np.uint32(min(row, world.height - 1)), np.uint32(min(max(column, 0), world.width - 1))]


@internal
def _set_tile(world: World, column: int, row: int, tile: Tile) -> None:
    if 0 <= column < world.width and 0 <= row < world.height:
        write_tile(world, column, row, tile.value)


@internal
def take_coin(world: World, column: int, row: int) -> None:
    world.coins += 1
    _set_tile(world, column, row, Tile.AIR)


@inlined
def rise(power_up: Sprite) -> None:
    power_up.y -= f32(1)
    power_up.age += 1


@internal
def _jolt(world: World, column: int, row: int) -> None:
    if tile_at(world, column, row) == Tile.COIN:
        take_coin(world, column, row)
    away = -world.mario.facing
    for index in range(world.listed):
        sprite = sprite_at(world, index)
        over = sprite.x + sprite.half_width > 16 * column and sprite.x - sprite.half_width < 16 * column + 16
        if not over or cell(sprite.y - f32(1)) != row:
            continue
        if is_enemy(sprite) and not sprite.dying:
            knock_out(world, sprite, away)
        elif sprite.kind == Kind.SHELL or sprite.kind == Kind.MUSHROOM:
            sprite.facing = away
            sprite.vy = -10


@internal
def bump(world: World, column: int, row: int, breaks_bricks: bool) -> None:
    tile = tile_at(world, column, row)
    if tile == Tile.BRICK:
        _jolt(world, column, row - 1)
        if breaks_bricks:
            _set_tile(world, column, row, Tile.AIR)
    elif GIVES_COIN[tile] or GIVES_POWER_UP[tile]:
        _jolt(world, column, row - 1)
        _set_tile(world, column, row, Tile.USED_BLOCK)
        if GIVES_COIN[tile]:
            world.coins += 1
        else:
            kind = Kind.MUSHROOM if world.mario.size == Size.SMALL else Kind.FLOWER
            rise(create(world, kind.value, f32(16 * column + 8), f32(16 * row + 8), 1))
