"""What the networks are shown of sprites: a blurred map of them all, and a list of the nearest."""

from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind
from mario_sim.perception.bearings import cell_of
from mario_sim.snapshot import Bodies
from svp_planner.network import UNIT, Features, level_of

_ROWS, _COLUMNS, _ABOVE, _BEHIND = 8, 9, 4, 3
_PLANE = _ROWS * _COLUMNS
_PLANES = 4  # stompable or prickly, and coming or going
_LISTED, _EACH = 4, 11
_RANGE = 150

SPRITE_FEATURES = _PLANES * _PLANE + _LISTED * _EACH


@inlined
def _remoteness(bodies: Bodies, index: int) -> float:
    return abs(bodies[index].x - bodies[0].x) + abs(bodies[index].y - bodies[0].y) + index / 256


@inlined
def _blur(features: Features, at: int, across: float, down: float, amount: float) -> None:
    """Share an amount among the four cells of a plane that are nearest to an offset in pixels."""
    for row in range(cell_of(down), cell_of(down) + 2):
        for column in range(cell_of(across), cell_of(across) + 2):
            if 0 <= row + _ABOVE < _ROWS and 0 <= column + _BEHIND < _COLUMNS:
                share = (1 - abs(down / 16 - row)) * (1 - abs(across / 16 - column))
                place = at + (row + _ABOVE) * _COLUMNS + column + _BEHIND
                features[place] = level_of(features[place] / UNIT + amount * share)


@internal
def show_sprites(bodies: Bodies, way: int, features: Features, at: int) -> None:
    for index in range(at, at + SPRITE_FEATURES):
        features[index] = 0
    for index in range(1, len(bodies)):
        sprite, remoteness = bodies[index], _remoteness(bodies, index)
        across, down = way * (sprite.x - bodies[0].x), sprite.y - bodies[0].y
        prize = sprite.kind == Kind.MUSHROOM or sprite.kind == Kind.FLOWER
        prickly = sprite.kind == Kind.SPIKY or sprite.kind == Kind.PIRANHA
        if not prize:
            plane = at + _PLANE * (2 * prickly + (way * sprite.vx > 0))
            # Where it will be in the middle of the coming step, and a koopa's head as well as its feet.
            ahead, below = across + 3 * way * sprite.vx, down + 3 * sprite.vy
            _blur(features, plane, ahead, below, 2)
            if sprite.kind <= Kind.GREEN_KOOPA:
                _blur(features, plane, ahead, below - 12, 2)
        rank = 0
        for other in range(1, len(bodies)):
            rank += _remoteness(bodies, other) < remoteness
        if rank >= _LISTED or remoteness > _RANGE:
            continue
        row = at + _PLANES * _PLANE + rank * _EACH
        features[row] = level_of(2 - 2 * remoteness / _RANGE)
        features[row + 1], features[row + 2] = level_of(across / 24), level_of(down / 24)
        features[row + 3], features[row + 4] = level_of(way * sprite.vx / 3), level_of(sprite.vy / 4)
        features[row + 5], features[row + 6] = UNIT * prize, UNIT * prickly
        features[row + 7], features[row + 8] = UNIT * (sprite.kind <= Kind.GREEN_KOOPA), UNIT * sprite.winged
        features[row + 9], features[row + 10] = UNIT * (sprite.kind == Kind.SHELL), UNIT * (sprite.kind == Kind.PIRANHA)
