"""What `hybrid` adds to SVP's observation: the previous action, its caution, more goal types, and sprites.

| a window of tiles | Mario's motion | caution | the waypoint | its goal type | sprites |
"""

from enum import IntEnum

import numpy as np

from hybrid_agent.sprite_features import SPRITE_FEATURES, encode_sprites
from mario_sim.bearings import cell_of
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind
from mario_sim.snapshot import Bodies
from mario_sim.tiles import Grid, Tile
from svp_planner import observation as svp
from svp_planner.arrival import GoalType
from svp_planner.network import UNIT, Features, quantize
from svp_planner.observation import FloodFill, ObservationSpec, input_count, shared_count
from svp_planner.ranges import tile_or_wall

ONWARD_COLUMNS = 8


class ObjectiveType(IntEnum):
    """The goal types that follow SVP's."""

    TAKE = len(GoalType)
    BUMP = TAKE + 1  # the block above it
    CATCH = BUMP + 1
    ONWARD = CATCH + 1  # a goal that is far to one side only gives the way to go


def extended(spec: ObservationSpec) -> ObservationSpec:
    return spec._replace(state_extras=1, waypoint_extras=len(ObjectiveType))


def feature_count(spec: ObservationSpec) -> int:
    return input_count(spec) + SPRITE_FEATURES


@inlined
def encode_caution(spec: ObservationSpec, caution: float, features: Features) -> None:
    """How much harm weighs against arriving."""
    features[shared_count(spec) - spec.state_extras] = quantize(np.log2(caution / 16))


@internal
def encode_state(
    spec: ObservationSpec,
    tiles: Grid,
    bodies: Bodies,
    way: int,
    previous_action: int,
    fill: FloodFill,
    features: Features,
) -> None:
    """The competition does not tell Mario's facing or his jump counter. The previous action takes their features.

    It matters because a step's first frame still has its keys.
    """
    svp.encode_state(spec, tiles, bodies, way, fill, features)
    direction, jump, speed = previous_action // 4 - 1, previous_action >> 1 & 1, previous_action & 1
    push = direction * (1 + speed)
    at = shared_count(spec) - spec.state_extras - svp.MOTION_FEATURES + svp.KEY_FEATURES
    features[at], features[at + 1], features[at + 2] = UNIT // 2 * way * push, quantize(2 * jump / 3), 0
    encode_sprites(tiles, bodies, way, features[at], features[input_count(spec) :])


@internal
def encode_waypoint(
    spec: ObservationSpec, fill: FloodFill, across: int, down: int, goal_type: int, features: Features
) -> None:
    if goal_type == ObjectiveType.ONWARD:
        across, down = ONWARD_COLUMNS, 0
    svp.encode_waypoint(spec, fill, across, down, goal_type, features)
    if goal_type >= ObjectiveType.TAKE:
        features[input_count(spec) - 1 - goal_type + ObjectiveType.TAKE] = UNIT


@inlined
def can_be_caught(kind: int) -> bool:
    return kind <= Kind.GOOMBA or kind == Kind.MUSHROOM or kind == Kind.FLOWER


@inlined
def goal_type_at(spec: ObservationSpec, tiles: Grid, bodies: Bodies, column: int, row: int, is_goal: bool) -> int:
    if not is_goal:
        return svp.waypoint_type(spec, tiles, column, row)
    if abs(column - cell_of(bodies[0].x)) >= ONWARD_COLUMNS:
        return ObjectiveType.ONWARD.value
    return object_type_at(tiles, bodies, column, row)


@inlined
def object_type_at(tiles: Grid, bodies: Bodies, column: int, row: int) -> int:
    for index in range(1, len(bodies)):
        sprite = bodies[index]
        if can_be_caught(sprite.kind) and cell_of(sprite.x) == column and cell_of(sprite.y) == row:
            return ObjectiveType.CATCH.value
    if tile_or_wall(tiles, column, row) == Tile.COIN:
        return ObjectiveType.TAKE.value
    return ObjectiveType.BUMP.value if tile_or_wall(tiles, column, row - 1) == Tile.BRICK else GoalType.TOUCH.value
