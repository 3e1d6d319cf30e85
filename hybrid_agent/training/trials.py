"""A trial of `hybrid`'s skill, on either task: what it is after, and when it has got that."""

from typing import Any

import numpy as np

from hrl_agent.perception.objects import NO_OBJECT
from hrl_agent.perception.tracking import predicted_x, track_sprite
from hybrid_agent.observation import ObjectiveType
from mario_sim.bearings import cell_of
from mario_sim.engine.blocks import tile_at
from mario_sim.engine.state import World
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind
from mario_sim.snapshot import Bodies
from mario_sim.tiles import Tile
from svp_planner.arrival import Tolerance, has_arrived

TRIAL = [
    *((name, "i4") for name in ("column", "row", "age", "goal_type", "way", "kind")),
    ("x", "f4"),  # where a sprite that is being chased should be next
    ("steps_left", "i4"),  # of a start from the reset-state buffer
]
"""The fields of its record."""

_TOLERANCE = Tolerance(landing_speed=np.inf, rows_above=3)  # among enemies, Mario need not slow down or drop


@inlined
def chase(trial: Any, sprite: Any, left: int) -> None:
    trial.column, trial.row, trial.kind = left + cell_of(sprite.x), cell_of(sprite.y), sprite.kind
    trial.x = 16 * left + predicted_x(sprite)


@internal
def keep_up_the_chase(trial: Any, bodies: Bodies, left: int) -> None:
    best = track_sprite(bodies, trial.kind, trial.x - 16 * left, 16.0 * trial.row + 8)
    if best != NO_OBJECT:
        chase(trial, bodies[best], left)
    else:
        trial.age = 0


@inlined
def before_step(world: World, trial: Any) -> tuple[float, float, int, int, int, int]:
    """What `is_done` compares with."""
    mario = world.mario
    return mario.x, mario.y, mario.size, world.kills, world.coins, tile_at(world, trial.column, trial.row - 1)


@inlined
def is_done(world: World, trial: Any, before: tuple[float, float, int, int, int, int]) -> bool:
    mario, (x, y, size, kills, coins, above) = world.mario, before
    column = cell_of(mario.x)
    if trial.goal_type == ObjectiveType.CATCH:
        caught = world.kills > kills if trial.kind <= Kind.GOOMBA else mario.size > size or world.coins > coins
        return caught and abs(mario.x - trial.x) < 48
    if trial.goal_type == ObjectiveType.ONWARD:
        return column >= trial.column
    if trial.goal_type == ObjectiveType.TAKE:
        return tile_at(world, trial.column, trial.row) != Tile.COIN
    if trial.goal_type == ObjectiveType.BUMP:
        touching = column == trial.column and cell_of(mario.y - mario.height - 4) == trial.row - 1
        return touching or tile_at(world, trial.column, trial.row - 1) != above
    waypoint, now = (trial.column, trial.row), (mario.x, mario.y)
    return has_arrived(trial.goal_type, waypoint, (x, y), now, mario.vx, mario.on_ground, _TOLERANCE)
