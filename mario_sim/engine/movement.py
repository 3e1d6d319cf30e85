"""Moving a body through the tiles: one routine for Mario and every sprite."""

import numpy as np

from mario_sim.engine.blocks import bump, cell, take_coin, tile_at
from mario_sim.engine.state import Body, World, f32
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind, Size
from mario_sim.tiles import CEILING, FLOOR, SOLID, Tile

_PIECE = f32(8)
_FELT = FLOOR | CEILING | (np.arange(len(Tile)) == Tile.COIN)
"""By tile code: it can do something to a body that moves into it."""


@inlined
def _is_mario(body: Body) -> bool:
    return body.kind == Kind.SMALL_MARIO  # whatever his size


@inlined
def _probe(world: World, body: Body, column: int, row: int) -> int:
    """The tile that a body feels in a cell. Mario takes a coin there."""
    tile = tile_at(world, column, row)
    if tile == Tile.AIR or (column == cell(body.x) and row == cell(body.y)):
        return Tile.AIR.value
    if tile == Tile.COIN and _is_mario(body):
        take_coin(world, column, row)
    return tile


@inlined
def _piece_sideways(world: World, body: Body, length: f32) -> bool:
    reach = body.half_width if length > 0 else -body.half_width
    column = cell(body.x + length + reach)
    blocking = 0
    for above_feet in (body.height, body.height * f32(0.5), f32(0)):
        row = cell(body.y - above_feet)
        if SOLID[_probe(world, body, column, row)]:
            blocking += 1
            if body.kind == Kind.SHELL:
                bump(world, column, row, True)
    body.sliding = blocking == 3
    wary = body.kind == Kind.RED_KOOPA and body.on_ground
    if not blocking and not (wary and not FLOOR[tile_at(world, column, int(body.y / f32(16) + f32(1)))]):
        body.x += length
        return False
    if length > 0:
        body.x = f32(16 * int((body.x + body.half_width) / f32(16) + f32(1))) - body.half_width - f32(1)
    else:
        body.x = f32(16 * cell(body.x - body.half_width)) + body.half_width
    body.vx = 0
    return True


@inlined
def _piece_down(world: World, body: Body, length: f32) -> bool:
    left, right = cell(body.x - body.half_width), cell(body.x + body.half_width)
    feet, below = cell(body.y + length), cell(body.y + length + f32(1))
    if not (
        SOLID[_probe(world, body, left, feet)]
        or SOLID[_probe(world, body, right, feet)]
        or FLOOR[_probe(world, body, left, below)]
        or FLOOR[_probe(world, body, right, below)]
    ):
        body.y += length
        return False
    y = body.y - f32(1) if _is_mario(body) else body.y
    body.y = 16 * int(y / f32(16) + f32(1)) - 1
    body.on_ground = True
    return True


@inlined
def _piece_up(world: World, body: Body, length: f32) -> bool:
    row = cell(body.y + length - body.height)
    for x in (body.x, body.x - body.half_width, body.x + body.half_width):
        if CEILING[_probe(world, body, cell(x), row)]:
            if _is_mario(body):
                bump(world, cell(x), row, world.mario.size != Size.SMALL)
                world.mario.jump_counter = 0
            body.y = f32(16 * cell(body.y - body.height)) + body.height
            body.vy = 0
            return True
    body.y += length
    return False


@internal
def _pieces_sideways(world: World, body: Body, distance: f32) -> bool:
    while distance != 0:
        length = min(max(distance, -_PIECE), _PIECE)
        if _piece_sideways(world, body, length):
            return True
        distance -= length
    return False


@internal
def _pieces_vertically(world: World, body: Body, distance: f32) -> None:
    while distance != 0:
        length = min(max(distance, -_PIECE), _PIECE)
        if _piece_down(world, body, length) if length > 0 else _piece_up(world, body, length):
            return
        distance -= length


@inlined
def _feels(world: World, column: int, y: f32) -> bool:
    return _FELT[tile_at(world, column, cell(y))]


# Most moves are one piece through the open. These two settle that with one branch, whichever way the body goes.
@inlined
def move_sideways(world: World, body: Body, distance: f32) -> bool:
    """True if the move was blocked."""
    column = cell(body.x + distance + np.copysign(body.half_width, distance))
    head, waist = body.y - body.height, body.y - body.height * f32(0.5)
    felt = _feels(world, column, head) | _feels(world, column, waist) | _feels(world, column, body.y)
    if felt | (abs(distance) > _PIECE) | (body.kind == Kind.RED_KOOPA):
        return _pieces_sideways(world, body, distance)
    body.x += distance
    body.sliding &= distance == 0
    return False


@inlined
def move_vertically(world: World, body: Body, distance: f32) -> None:
    left, right, y = cell(body.x - body.half_width), cell(body.x + body.half_width), body.y + distance
    near, far = y - (f32(0) if distance > 0 else body.height), y + (f32(1) if distance > 0 else -body.height)
    felt = _feels(world, left, near) | _feels(world, right, near) | _feels(world, left, far) | _feels(world, right, far)
    if felt | (abs(distance) > _PIECE):
        _pieces_vertically(world, body, distance)
    else:
        body.y = y


@inlined
def face_the_motion(body: Body) -> None:
    way = (body.vx > 2) - (body.vx < -2)
    body.facing = way + body.facing * (way == 0)
