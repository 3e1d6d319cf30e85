"""Putting a level into a buffer, and reading the parts of a buffer from Python."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mario_sim.engine.mario import resize
from mario_sim.engine.state import (
    NOTHING,
    PHYSICS,
    SPRITE,
    SPRITE_BYTES,
    WORLD,
    WORLD_BYTES,
    Buffer,
    World,
    cells_of,
    record_at,
    spawns_of,
    tiles_of,
)
from mario_sim.jit import compiled, internal
from mario_sim.physics import Physics
from mario_sim.tiles import GIVES_POWER_UP, Grid, Tile

_SPARE_SPRITES = 8  # fireballs, and one to swap through
_BULLETS_A_CANNON = 4
_POWER_UPS_AT_AN_EDGE = 1024


@internal
def _sprites_offset(width: int, height: int) -> int:
    return WORLD_BYTES + (2 * width * height + 7) // 8 * 8


@compiled
def bytes_needed(tiles: Grid, spawns: Grid) -> int:
    """The size of a buffer with room for every sprite that this level can have at once."""
    height, width = tiles.shape
    sprites = _SPARE_SPRITES
    endless = False
    for column in range(width):
        for row in range(height):
            if spawns[row, column]:
                sprites += 2  # a koopa leaves a shell
            if tiles[row, column] == Tile.CANNON_MUZZLE:
                sprites += _BULLETS_A_CANNON
            elif GIVES_POWER_UP[tiles[row, column]]:
                sprites += 1
                # The edge is repeated outside the level, where a block is never used up.
                endless |= column == 0 or column == width - 1 or row == height - 1
    return _sprites_offset(width, height) + (sprites + endless * _POWER_UPS_AT_AN_EDGE) * SPRITE_BYTES


@internal
def lay_out(world: World, room: int, width: int, height: int) -> None:
    """Divide `room` bytes among the parts of a world, after which its grids can be filled."""
    world.width = width
    world.height = height
    world.sprites_offset = _sprites_offset(width, height)
    world.capacity = (room - world.sprites_offset) // SPRITE_BYTES
    world.journal_offset = world.last_edit = 0


@internal
def _has_cannons(world: World) -> bool:
    cells, found = cells_of(world), False
    for at in range(len(cells) // 2):
        found |= cells[np.uint64(at)] == Tile.CANNON_MUZZLE
    return found


@internal
def begin(world: World, exit_column: float, x: float, y: float, size: int) -> None:
    """Start a game on the physics and the grids that are in place, with Mario at rest."""
    world.exit_x = 16 * exit_column
    world.frames = world.clock = world.frozen_frames = world.coins = world.kills = world.jumps = world.outcome = 0
    world.listed = world.created = 0
    world.killer = NOTHING
    world.has_cannons = _has_cannons(world)
    world.window_first, world.window_last = 0, -1
    mario = world.mario
    mario.x = mario.previous_x = x
    mario.y = mario.previous_y = y
    mario.vx = mario.vy = mario.lift = mario.push = 0
    mario.jump_counter = mario.invulnerability = 0
    mario.on_ground = mario.was_on_ground = mario.sliding = mario.may_jump = mario.may_throw = False
    mario.facing = 1
    mario.half_width = 4
    mario.held_shell = NOTHING
    resize(mario, size)


@compiled
def _load(buffer: Buffer, tiles: Grid, spawns: Grid, exit_column: float, x: float, y: float, size: int) -> None:
    world = record_at(buffer, 0, WORLD)
    height, width = tiles.shape
    lay_out(world, len(buffer), width, height)
    for column in range(width):
        for row in range(height):
            tiles_of(world)[row, column] = tiles[row, column]
            spawns_of(world)[row, column] = spawns[row, column]
    begin(world, exit_column, x, y, size)


def new_world(
    tiles: Grid, spawns: Grid, exit_column: int | None, physics: Physics, start: tuple[float, float], size: int = 0
) -> Buffer:
    """The buffer of a game that is about to begin."""
    buffer = np.zeros(bytes_needed(tiles, spawns), np.uint8)
    header_in(buffer)["physics"] = tuple(getattr(physics, name) for name in PHYSICS.names or ())
    exit_at = np.inf if exit_column is None else float(exit_column)
    _load(buffer, tiles, spawns, exit_at, float(start[0]), float(start[1]), int(size))
    return buffer


def header_in(buffer: Buffer) -> Any:
    """A live view of the WORLD record."""
    return np.frombuffer(buffer, WORLD, 1)[0]


def tiles_in(buffer: Buffer) -> Grid:
    """A live view of the tiles."""
    header = header_in(buffer)
    width, height = int(header["width"]), int(header["height"])
    return buffer[WORLD_BYTES : WORLD_BYTES + width * height].reshape(width, height).T


def sprites_in(buffer: Buffer) -> NDArray[np.void]:
    """A live view of the listed sprites."""
    header = header_in(buffer)
    return np.frombuffer(buffer, SPRITE, header["listed"], header["sprites_offset"])
