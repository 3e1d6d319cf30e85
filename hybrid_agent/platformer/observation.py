"""The observation on the whole game. Jumps there need a pixel's precision, so tiles are seen from Mario's very place.

| what bears him | Mario's motion | caution | what blocks him, nearby | ranges | the waypoint | its type | sprites |
"""

import numpy as np

from hybrid_agent import observation as course
from hybrid_agent.observation import ObjectiveType
from hybrid_agent.sprite_features import altitude, encode_sprites
from mario_sim.bearings import cell_of
from mario_sim.jit import inlined, internal, kernel
from mario_sim.kinds import Kind
from mario_sim.snapshot import Bodies
from mario_sim.tiles import CEILING, FLOOR, SOLID, Grid, Tile
from svp_planner import observation as svp
from svp_planner.arrival import GoalType
from svp_planner.network import UNIT, Features, quantize
from svp_planner.observation import ObservationSpec, input_count, window_shape
from svp_planner.ranges import tile_or_wall

_NEAR_BEHIND, _NEAR_AHEAD, _NEAR_ABOVE, _NEAR_BELOW = 2, 7, 5, 2
_NEAR_ROWS, _NEAR_COLUMNS = _NEAR_ABOVE + 1 + _NEAR_BELOW, _NEAR_BEHIND + 1 + _NEAR_AHEAD
_RANGE_FEATURES = 20
_LOOKAHEAD = 6  # tiles

_BEARS, _BLOCKS = UNIT * FLOOR.astype(np.float32), UNIT * CEILING.astype(np.float32)


def extended(spec: ObservationSpec) -> ObservationSpec:
    return spec._replace(
        state_extras=_NEAR_ROWS * _NEAR_COLUMNS + _RANGE_FEATURES + 1, waypoint_extras=len(ObjectiveType)
    )


@inlined
def _encode_tiles(
    values: np.ndarray, tiles: Grid, x: float, y: float, way: int, rows: int, columns: int, features: Features
) -> None:
    """Samples a tile apart, from the one at (x, y) in tiles, each interpolated between its four nearest tiles."""
    left, top = int(np.floor(way * (x - 0.5))), int(np.floor(y))
    across, down = np.float32(way * (x - 0.5) - left), np.float32(y - top)
    for row in range(rows):
        before = np.float32(0)
        for column in range(columns + 1):
            there = way * (left + column)
            upper, lower = (
                values[tile_or_wall(tiles, there, top + row)],
                values[tile_or_wall(tiles, there, top + row + 1)],
            )
            here = upper + down * (lower - upper)
            if column:
                features[np.uint32(row * columns + column - 1)] = int(before + across * (here - before) + 0.5)
            before = here


@inlined
def _range_to(tiles: Grid, x: float, row: int, heading: int, wanted: np.ndarray, present: bool) -> float:
    """The tiles from x to the first in a row at which a table of tiles has this value."""
    for away in range(_LOOKAHEAD + 1):
        column = cell_of(x) + heading * away
        if wanted[tile_or_wall(tiles, column, row)] == present:
            return min(max(heading * (column + (1 - heading) / 2 - x / 16), 0), _LOOKAHEAD)
    return float(_LOOKAHEAD)


@inlined
def _encode_ranges(tiles: Grid, bodies: Bodies, way: int, features: Features) -> None:
    """How near the end of the floor and the next wall are, either way, and what he would fall onto."""
    mario = bodies[0]
    row, at = cell_of(mario.y), 0
    floor = cell_of(mario.y + altitude(tiles, mario.x, mario.y) + 1.5)
    for heading in (way, -way):
        edge, wall = (
            _range_to(tiles, mario.x, floor, heading, FLOOR, False),
            _range_to(tiles, mario.x, row, heading, SOLID, True),
        )
        for distance in (edge, wall):
            features[at] = quantize((_LOOKAHEAD - distance) / 3)
            features[at + 1] = quantize(max(2 - distance, 0))
            at += 2
        # Whether two more steps at this speed would take him there.
        features[at] = quantize(min(max(heading * mario.vx / 4 - edge + 1, 0), 2))
        at += 1
    for frames in (0, 2, 4, 7, 10):
        features[at] = quantize(altitude(tiles, mario.x + frames * mario.vx, mario.y - 2) / 40)
        at += 1
    features[at] = quantize(max(1 - (16 * len(tiles) - mario.y) / 96, 0) * 2)  # the pit's end is near
    features[at + 1] = quantize(abs(mario.vx) / 5)
    features[at + 2] = quantize(max(mario.vy, 0) / 8) * (not mario.on_ground)
    features[at + 3] = UNIT * (mario.jump_counter > 0)
    features[at + 4] = UNIT * (mario.kind == Kind.FIERY_MARIO)


@internal
def encode_state(spec: ObservationSpec, tiles: Grid, bodies: Bodies, way: int, features: Features) -> None:
    mario, (rows, columns) = bodies[0], window_shape(spec)
    x, y = mario.x / 16, (mario.y - 15) / 16
    _encode_tiles(_BEARS, tiles, x - way * spec.behind, y - spec.above, way, rows, columns, features)
    svp.encode_motion(mario, way, features[rows * columns :])
    near = features[rows * columns + svp.MOTION_FEATURES + 1 :]
    _encode_tiles(_BLOCKS, tiles, x - way * _NEAR_BEHIND, y - _NEAR_ABOVE, way, _NEAR_ROWS, _NEAR_COLUMNS, near)
    _encode_ranges(tiles, bodies, way, near[_NEAR_ROWS * _NEAR_COLUMNS :])
    lift = UNIT * (mario.may_jump and mario.on_ground) - quantize(mario.jump_counter / 4)
    encode_sprites(tiles, bodies, way, lift, features[input_count(spec) :])


@kernel
def object_type_at(tiles: Grid, bodies: Bodies, column: int, row: int) -> int:
    """What an objective in this cell is. With no object there, it is only to be touched."""
    found = course.object_type_at(tiles, bodies, column, row)
    is_under_a_block = Tile.BRICK <= tile_or_wall(tiles, column, row - 1) <= Tile.POWER_UP_BRICK
    return ObjectiveType.BUMP.value if found == GoalType.TOUCH and is_under_a_block else found


@inlined
def goal_type_at(spec: ObservationSpec, tiles: Grid, bodies: Bodies, column: int, row: int, is_goal: bool) -> int:
    """A waypoint on the way is one to land on or beyond, wherever is safest."""
    return object_type_at(tiles, bodies, column, row) if is_goal else GoalType.LAND.value
