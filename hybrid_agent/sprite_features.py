"""The input of the sprite encoder: a row of features for each of the nearest sprites.

One small MLP reads every row, and its results are summed. So what is learned about one sprite holds in a crowd.
"""

from typing import Any

from mario_sim.bearings import cell_of
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind
from mario_sim.snapshot import Bodies
from mario_sim.tiles import FLOOR, SOLID, Grid
from svp_planner.network import UNIT, Features, quantize

MOST_SPRITES, ROW_FEATURES = 8, 24
SPRITE_FEATURES = MOST_SPRITES * ROW_FEATURES
"""A row's first feature is 0 if it is unused, as are all the rows after it."""

_RANGE = 230  # pixels across plus pixels down
_LOOKAHEAD = 5  # tiles


@inlined
def _remoteness(bodies: Bodies, index: int) -> float:
    return abs(bodies[index].x - bodies[0].x) + abs(bodies[index].y - bodies[0].y) + index / 256


@inlined
def _nearest_tile(tiles: Grid, column: int, row: int) -> int:
    return tiles[min(max(row, 0), len(tiles) - 1), min(max(column, 0), tiles.shape[1] - 1)]


@internal
def _closeness(tiles: Grid, sprite: Any, of_edge: bool) -> float:
    """Of the wall, or the end of the floor, that a sprite is heading for. Its sign is that of the heading."""
    heading = 1 if sprite.vx > 0 else -1
    for away in range(1, _LOOKAHEAD + 1):
        column = cell_of(sprite.x) + heading * away
        tile = _nearest_tile(tiles, column, cell_of(sprite.y) + of_edge)
        if not FLOOR[tile] if of_edge else SOLID[tile]:
            return 2 * heading * (1 - abs(column + (1 - heading) / 2 - sprite.x / 16) / _LOOKAHEAD) ** 2
    return 0.0


@internal
def altitude(tiles: Grid, x: float, y: float) -> float:
    for row in range(cell_of(y) + 1, cell_of(y) + _LOOKAHEAD + 2):
        if FLOOR[_nearest_tile(tiles, cell_of(x), row)]:
            return 16.0 * row - 1 - y
    return 16.0 * (_LOOKAHEAD + 1)


@inlined
def _within(value: float, most: float) -> int:
    return quantize(min(max(value, -most), most))


@internal
def _encode_sprite(tiles: Grid, mario: Any, sprite: Any, way: int, keys: int, row: Features) -> None:
    across, down, kind = way * (sprite.x - mario.x), sprite.y - mario.y, sprite.kind
    values = (
        UNIT,
        # Where it is: coarsely, finely when it is near, and allowing for the speed at which they close.
        quantize(across / 24),
        quantize(down / 24),
        _within(across / 12, 4),
        _within(down / 12, 3),
        _within((across + 5 * way * (sprite.vx - mario.vx)) / 16, 3),
        # What it is.
        UNIT * (kind == Kind.MUSHROOM or kind == Kind.FLOWER),
        UNIT * (kind <= Kind.GREEN_KOOPA),
        UNIT * (kind == Kind.SPIKY),
        UNIT * (kind == Kind.PIRANHA),
        UNIT * (kind == Kind.SHELL),
        UNIT * sprite.winged,
        # How it is moving.
        quantize(way * sprite.vx / 3),
        quantize(sprite.vy / 4),
        quantize(way * _closeness(tiles, sprite, False)),
        quantize(way * _closeness(tiles, sprite, True)),
        quantize(altitude(tiles, sprite.x, sprite.y) / 24),
        # How Mario is.
        quantize(way * mario.vx / 4),
        0 if mario.on_ground else quantize(mario.vy / 6),
        UNIT * mario.on_ground,
        keys,
        UNIT * (mario.kind != Kind.SMALL_MARIO),
        quantize(altitude(tiles, mario.x, mario.y) / 24),
        quantize(altitude(tiles, mario.x + 5 * mario.vx, mario.y - 8) / 24),
    )
    for index in range(ROW_FEATURES):
        row[index] = values[index]


@internal
def encode_sprites(tiles: Grid, bodies: Bodies, way: int, keys: int, rows: Features) -> None:
    """`keys` is one feature, of what Mario's keys have started."""
    for index in range(SPRITE_FEATURES):
        rows[index] = 0
    for index in range(1, len(bodies)):
        remoteness, rank = _remoteness(bodies, index), 0
        for other in range(1, len(bodies)):
            rank += _remoteness(bodies, other) < remoteness
        if rank < MOST_SPRITES and remoteness < _RANGE:
            _encode_sprite(tiles, bodies[0], bodies[index], way, keys, rows[rank * ROW_FEATURES :])
