"""The observation of the skill and the estimator: Mario, the tiles around him, and a waypoint.

    | a window of tiles | Mario's motion | range readings | extras | the waypoint | extras |

All before the waypoint is the same for every waypoint on one side of Mario, which the planner takes advantage of.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mario_sim.bearings import cell_of
from mario_sim.jit import compiled, inlined, internal, kernel
from mario_sim.kinds import Kind
from mario_sim.snapshot import Bodies
from mario_sim.tiles import FLOOR, SOLID, Grid
from svp_planner.arrival import GoalType
from svp_planner.network import UNIT, Features, quantize
from svp_planner.ranges import RANGE_FEATURES, encode_ranges, tile_or_wall


class ObservationSpec(NamedTuple):
    """Distances are in tiles from Mario's cell."""

    ahead: int
    behind: int
    above: int
    below: int
    margin: int
    """New waypoints keep this far inside the window."""
    mirrored: bool
    """A waypoint on the left is shown as its mirror image, so it is always ahead."""
    most_detour: int
    """If not 0: air that is cut off from Mario is shown as wall, a waypoint's surroundings and the length of the way
    round to it are shown, and that way may be only this much longer than the direct one."""
    landing: bool
    """Mario must come to stand on a waypoint, unless it is in the air or is the goal. Otherwise touching it will do."""
    ranges: bool = False
    """Range readings are shown too."""
    state_extras: int = 0
    """Room for so many features of another agent's, after Mario's motion."""
    waypoint_extras: int = 0
    """The same, after the waypoint."""


class FloodFill(NamedTuple):
    """Scratch space for one window, with a border of one cell, row after row."""

    steps: NDArray[np.int16]
    """How many steps through open cells it takes to reach each cell."""
    queue: NDArray[np.int16]


MOTION_FEATURES = 11
KEY_FEATURES = 7
"""Where, among those, the three begin that tell what his keys have started: his facing, a jump and a wall jump."""
_PATCH = 5
_OPEN, _PLATFORM, _WALL = -1, -2, -3  # cells of a flood fill that no step has reached
_ENCODED = np.where(SOLID, UNIT, np.where(FLOOR, UNIT // 2, 0)).astype(np.int8)
_UNREACHED = np.where(SOLID, _WALL, np.where(FLOOR, _PLATFORM, _OPEN)).astype(np.int16)


@kernel
def window_shape(spec: ObservationSpec) -> tuple[int, int]:
    return spec.above + spec.below + 1, spec.behind + spec.ahead + 1


@kernel
def shared_count(spec: ObservationSpec) -> int:
    rows, columns = window_shape(spec)
    return rows * columns + MOTION_FEATURES + RANGE_FEATURES * spec.ranges + spec.state_extras


@kernel
def input_count(spec: ObservationSpec) -> int:
    rows, columns = window_shape(spec)
    surroundings = _PATCH * _PATCH + 1 if spec.most_detour else 0
    return shared_count(spec) + rows + columns + 3 + surroundings + spec.waypoint_extras


@compiled
def new_flood_fill(spec: ObservationSpec) -> FloodFill:
    rows, columns = window_shape(spec)
    return FloodFill(np.full((rows + 2) * (columns + 2), _WALL, np.int16), np.empty(rows * columns + 1, np.int16))


@inlined
def way_to(spec: ObservationSpec, across: int) -> int:
    """Which way is ahead, for a waypoint that is `across` columns to the right."""
    return -1 if spec.mirrored and across < 0 else 1


@inlined
def in_window(spec: ObservationSpec, across: int, down: int, margin: int) -> bool:
    """`across` counts ahead. The margin does not apply behind a mirrored Mario, where there are no waypoints."""
    behind = 0 if spec.mirrored else spec.behind - margin
    return -behind <= across <= spec.ahead - margin and margin - spec.above <= down <= spec.below - margin


@kernel
def is_in_range(spec: ObservationSpec, right: int, down: int) -> bool:
    """Whether the skill can still be shown a waypoint that is so many cells from Mario."""
    return in_window(spec, way_to(spec, right) * right, down, 0)


@inlined
def has_floor(tiles: Grid, column: int, row: int) -> bool:
    return FLOOR[tile_or_wall(tiles, column, row + 1)]


@inlined
def _place(spec: ObservationSpec, across: int, down: int) -> int:
    return (down + spec.above + 1) * (spec.behind + spec.ahead + 3) + across + spec.behind + 1


@inlined
def _flood(fill: FloodFill, start: int, stride: int) -> None:
    steps, queue = fill
    steps[start], queue[0] = 0, start
    head, tail = 0, 1
    while head < tail:
        place = queue[np.uint32(head)]
        head += 1
        further = steps[np.uint32(place)] + 1
        for offset in (-1, 1, -stride, stride):
            beside = np.uint32(place + offset)
            before = steps[beside]
            # No branches: they could not be predicted. A platform cannot be entered from above.
            fresh = (before == _OPEN) | ((before == _PLATFORM) & (offset != stride))
            steps[beside] = further if fresh else before
            queue[np.uint32(tail)] = beside
            tail += fresh


@inlined
def encode_motion(mario: Any, way: int, features: Features) -> None:
    column, row = cell_of(mario.x), cell_of(mario.y)
    features[0] = quantize(way * mario.vx / 4)
    # On the ground, the vertical speed is only what is left of the last fall.
    features[1] = 0 if mario.on_ground else quantize(mario.vy / 6)
    features[2] = quantize(way * (mario.x - 16 * column - 8) / 4)
    features[3] = quantize((mario.y - 16 * row - 15) / 6)
    features[4] = UNIT * mario.on_ground
    features[5] = UNIT * mario.may_jump
    features[6] = UNIT * mario.sliding
    features[KEY_FEATURES] = UNIT // 2 * way * mario.facing * (not mario.on_ground)
    features[KEY_FEATURES + 1] = quantize(max(mario.jump_counter, 0) / 3)
    features[KEY_FEATURES + 2] = quantize(min(mario.jump_counter, 0) / 2)
    features[10] = UNIT * (mario.kind != Kind.SMALL_MARIO)


@internal
def encode_state(
    spec: ObservationSpec, tiles: Grid, bodies: Bodies, way: int, fill: FloodFill, features: Features
) -> None:
    """Fill the shared features, and flood-fill the window."""
    mario = bodies[0]
    column, row = cell_of(mario.x), cell_of(mario.y)
    rows, columns = window_shape(spec)
    steps = fill.steps
    for down in range(rows):
        for across in range(columns):
            tile = tile_or_wall(tiles, column + way * (across - spec.behind), row + down - spec.above)
            features[np.uint32(down * columns + across)] = _ENCODED[tile]
            steps[np.uint32((down + 1) * (columns + 2) + across + 1)] = _UNREACHED[tile]
    if spec.most_detour:
        _flood(fill, _place(spec, 0, 0), columns + 2)
        for down in range(rows):
            for across in range(columns):
                cell = np.uint32(down * columns + across)
                features[cell] = (
                    UNIT if steps[np.uint32((down + 1) * (columns + 2) + across + 1)] < 0 else features[cell]
                )
    encode_motion(mario, way, features[rows * columns :])
    if spec.ranges:
        encode_ranges(tiles, mario, way, features[rows * columns + MOTION_FEATURES :])


@inlined
def _detour(spec: ObservationSpec, fill: FloodFill, across: int, down: int) -> int:
    steps = fill.steps[_place(spec, across, down)]
    return steps - abs(across) - abs(down) if steps >= 0 else 2 * spec.most_detour


@inlined
def is_within_reach(spec: ObservationSpec, fill: FloodFill, across: int, down: int) -> bool:
    """Whether an open cell may be a new waypoint, after `encode_state`."""
    near = in_window(spec, across, down, spec.margin)
    return near and (not spec.most_detour or _detour(spec, fill, across, down) <= spec.most_detour)


@internal
def encode_waypoint(
    spec: ObservationSpec, fill: FloodFill, across: int, down: int, goal_type: int, features: Features
) -> None:
    """Fill the rest of the features, after `encode_state`. A waypoint outside the window is shown at its edge."""
    across, down = min(max(across, -spec.behind), spec.ahead), min(max(down, -spec.above), spec.below)
    rows, columns = window_shape(spec)
    at, end = shared_count(spec), input_count(spec)
    for index in range(at, end):
        features[index] = 0
    features[at + down + spec.above] = features[at + rows + across + spec.behind] = UNIT
    at += rows + columns
    features[at], features[at + 1], features[at + 2] = (
        quantize(across / 4),
        quantize(down / 4),
        UNIT * (goal_type == GoalType.LAND),
    )
    if spec.most_detour:
        features[at + 3] = quantize(_detour(spec, fill, across, down) / 4)
        for index in range(_PATCH * _PATCH):
            row = down + spec.above + index // _PATCH - _PATCH // 2
            column = across + spec.behind + index % _PATCH - _PATCH // 2
            if 0 <= row < rows and 0 <= column < columns:
                features[at + 4 + index] = features[row * columns + column]


@kernel
def waypoint_type(spec: ObservationSpec, tiles: Grid, column: int, row: int) -> int:
    """The `GoalType` of a waypoint on the way to the goal."""
    return GoalType.LAND.value if spec.landing and has_floor(tiles, column, row) else GoalType.TOUCH.value


@inlined
def goal_type_at(spec: ObservationSpec, tiles: Grid, bodies: Bodies, column: int, row: int, is_goal: bool) -> int:
    return GoalType.TOUCH.value if is_goal else waypoint_type(spec, tiles, column, row)
