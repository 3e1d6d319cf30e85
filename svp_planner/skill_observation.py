"""The observation of `InfiniteMario/Skill-v0`, in which a waypoint is a goal that can be swapped for another.

Our own skill's is mirrored toward the waypoint. This one shows as much on both sides, and nothing of the waypoint.
"""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike

from mario_sim.bearings import cell_of
from mario_sim.errors import InputError
from mario_sim.jit import compiled, internal
from mario_sim.levels.limits import MAX_WIDTH
from mario_sim.snapshot import Bodies, Snapshot
from mario_sim.tiles import TILE_PIXELS, Cell, Grid, checked_cell
from svp_planner.arrival import STRICT, GoalType, has_arrived
from svp_planner.network import UNIT, Features, Floats
from svp_planner.observation import FloodFill, encode_state, goal_type_at, new_flood_fill, shared_count, window_shape
from svp_planner.recipes import RECIPES

Observation = dict[str, Floats]

_SIGHT = RECIPES["svp"].sight
SPEC = _SIGHT.changed(behind=_SIGHT.ahead, mirrored=False).spec()
WINDOW = window_shape(SPEC)
"""The rows and the columns of the tiles with which `observation` begins."""
MARIO_AT = SPEC.above, SPEC.behind
"""His row and column among those."""

_FEATURES = shared_count(SPEC)
_GOAL_FEATURES = 3
_LARGEST_FEATURE = 128 / UNIT


def observation_space() -> spaces.Dict:
    low, high = np.array([[-MAX_WIDTH, -MAX_WIDTH, 0], [MAX_WIDTH, MAX_WIDTH, 1]], np.float32)
    goals = {name: spaces.Box(low, high) for name in ("achieved_goal", "desired_goal")}
    return spaces.Dict(goals | {"observation": spaces.Box(-_LARGEST_FEATURE, _LARGEST_FEATURE, (_FEATURES,))})


@compiled
def new_scratch() -> tuple[FloodFill, Features]:
    return new_flood_fill(SPEC), np.zeros(_FEATURES, np.int8)


@internal
def encode(
    tiles: Grid,
    bodies: Bodies,
    waypoint: Cell,
    goal_type: int,
    origin: Cell,
    scratch: tuple[FloodFill, Features],
    arrays: tuple[Floats, Floats, Floats],
) -> None:
    (fill, features), (achieved, desired, observation), mario = scratch, arrays, bodies[0]
    encode_state(SPEC, tiles, bodies, 1, fill, features)
    for index in range(_FEATURES):
        observation[index] = features[index] / UNIT
    cell, now = (cell_of(mario.x), cell_of(mario.y)), (mario.x, mario.y)
    achieved[0], achieved[1] = cell[0] - origin[0], cell[1] - origin[1]
    achieved[2] = has_arrived(GoalType.LAND.value, cell, now, now, mario.vx, mario.on_ground, STRICT)
    desired[0], desired[1], desired[2] = waypoint[0] - origin[0], waypoint[1] - origin[1], goal_type == GoalType.LAND


@compiled
def _observe(tiles: Grid, bodies: Bodies, waypoint: Cell, is_goal: bool, origin: Cell) -> Any:
    f32 = np.float32
    arrays = np.empty(_GOAL_FEATURES, f32), np.empty(_GOAL_FEATURES, f32), np.empty(_FEATURES, f32)
    goal_type = goal_type_at(SPEC, tiles, bodies, waypoint[0], waypoint[1], is_goal)
    encode(tiles, bodies, waypoint, goal_type, origin, new_scratch(), arrays)
    return arrays


def observe(snapshot: Snapshot, waypoint: Cell | None, origin: Cell | None = None) -> Observation:
    """What the environment would show, had the trial begun in the cell `origin`: by default, the one Mario is in.

    With no waypoint, he is to stay where he is.
    """
    if snapshot.task == "competition":
        raise InputError("a skill's observation needs the whole level, which the competition does not show")
    x, y = snapshot.bodies[0].item()[:2]
    here = int(x // TILE_PIXELS), int(y // TILE_PIXELS)
    waypoint = here if waypoint is None else checked_cell(waypoint, "waypoint")
    origin = here if origin is None else checked_cell(origin, "origin")
    achieved, desired, seen = _observe(snapshot.tiles, snapshot.bodies, waypoint, waypoint == snapshot.goal, origin)
    return {"achieved_goal": achieved, "desired_goal": desired, "observation": seen}


def has_reached(achieved_goal: ArrayLike, desired_goal: ArrayLike) -> Any:
    """For goals along the last axis: he is in the cell, and has landed there if that is asked."""
    achieved, desired = np.rint(achieved_goal), np.rint(desired_goal)
    return (achieved[..., :2] == desired[..., :2]).all(-1) & (achieved[..., 2] >= desired[..., 2])
