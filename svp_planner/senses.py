"""What the skill and the estimator are shown of Mario, the tiles around him, and a waypoint.

    | a window of tiles | Mario's motion | caution* | the waypoint | sprites* |        * for errands only

All but the waypoint is the same for every waypoint on one side of Mario, which the planner takes advantage of.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mario_sim.bearings import cell_of
from mario_sim.jit import compiled, inlined, internal, kernel
from mario_sim.kinds import Kind
from mario_sim.snapshot import Bodies
from mario_sim.tiles import FLOOR, SOLID, Grid, Tile
from svp_planner.network import UNIT, Features, level_of
from svp_planner.sprite_senses import SPRITE_FEATURES, show_sprites


class Senses(NamedTuple):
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
    errands: bool
    """Sprites are shown, and a goal may be a coin to take, a block to bump or a sprite to catch."""


class Errand(IntEnum):
    """What it takes to reach a waypoint."""

    TOUCH = 0
    LAND = 1
    TAKE = 2
    BUMP = 3  # the block above it
    CATCH = 4
    ONWARD = 5  # a goal that is far to one side only gives the way to go


class Survey(NamedTuple):
    """Scratch space for one window, with a border of one cell, row after row."""

    steps: NDArray[np.int16]
    """How many steps through open cells it takes to reach each cell."""
    queue: NDArray[np.int16]


MOTION_FEATURES = 11
ONWARD_COLUMNS = 8
_PATCH = 5
_OPEN, _PLATFORM, _WALL = -1, -2, -3  # cells of a survey that no step has reached
_SHOWN = np.where(SOLID, UNIT, np.where(FLOOR, UNIT // 2, 0)).astype(np.int8)
_UNREACHED = np.where(SOLID, _WALL, np.where(FLOOR, _PLATFORM, _OPEN)).astype(np.int16)


@kernel
def window_shape(senses: Senses) -> tuple[int, int]:
    return senses.above + senses.below + 1, senses.behind + senses.ahead + 1


@kernel
def shared_count(senses: Senses) -> int:
    rows, columns = window_shape(senses)
    return rows * columns + MOTION_FEATURES + senses.errands


@kernel
def input_count(senses: Senses) -> int:
    """How many features come before the sprites."""
    rows, columns = window_shape(senses)
    surroundings = _PATCH * _PATCH + 1 if senses.most_detour else 0
    return shared_count(senses) + rows + columns + 3 + surroundings + 4 * senses.errands


def feature_count(senses: Senses) -> int:
    return input_count(senses) + SPRITE_FEATURES * senses.errands


@kernel
def show_caution(senses: Senses, caution: float, features: Features) -> None:
    """How much harm weighs against arriving. It stays until it is shown again."""
    features[shared_count(senses) - 1] = level_of(np.log2(caution / 16))


@compiled
def new_survey(senses: Senses) -> Survey:
    rows, columns = window_shape(senses)
    return Survey(np.full((rows + 2) * (columns + 2), _WALL, np.int16), np.empty(rows * columns + 1, np.int16))


@inlined
def way_to(senses: Senses, across: int) -> int:
    """Which way is ahead, for a waypoint that is `across` columns to the right."""
    return -1 if senses.mirrored and across < 0 else 1


@inlined
def in_window(senses: Senses, across: int, down: int, margin: int) -> bool:
    """`across` counts ahead. The margin does not apply behind a mirrored Mario, where there are no waypoints."""
    behind = 0 if senses.mirrored else senses.behind - margin
    return -behind <= across <= senses.ahead - margin and margin - senses.above <= down <= senses.below - margin


@kernel
def is_in_range(senses: Senses, right: int, down: int) -> bool:
    """Whether the skill can still be shown a waypoint that is so many cells from Mario."""
    return in_window(senses, way_to(senses, right) * right, down, 0)


@inlined
def _tile(tiles: Grid, column: int, row: int) -> int:
    """The sides of a level hold Mario in like walls."""
    if not 0 <= column < tiles.shape[1]:
        return Tile.STONE.value
    return tiles[np.uint32(min(row, len(tiles) - 1)), np.uint32(column)] if row >= 0 else Tile.AIR.value


@inlined
def has_floor(tiles: Grid, column: int, row: int) -> bool:
    return FLOOR[_tile(tiles, column, row + 1)]


@inlined
def _place(senses: Senses, across: int, down: int) -> int:
    return (down + senses.above + 1) * (senses.behind + senses.ahead + 3) + across + senses.behind + 1


@inlined
def _flood(survey: Survey, start: int, stride: int) -> None:
    steps, queue = survey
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


@internal
def show_state(senses: Senses, tiles: Grid, bodies: Bodies, way: int, survey: Survey, features: Features) -> None:
    """Fill the shared features, and survey the window."""
    mario = bodies[0]
    column, row = cell_of(mario.x), cell_of(mario.y)
    rows, columns = window_shape(senses)
    steps = survey.steps
    for down in range(rows):
        for across in range(columns):
            tile = _tile(tiles, column + way * (across - senses.behind), row + down - senses.above)
            features[np.uint32(down * columns + across)] = _SHOWN[tile]
            steps[np.uint32((down + 1) * (columns + 2) + across + 1)] = _UNREACHED[tile]
    if senses.most_detour:
        _flood(survey, _place(senses, 0, 0), columns + 2)
        for down in range(rows):
            for across in range(columns):
                cell = np.uint32(down * columns + across)
                features[cell] = (
                    UNIT if steps[np.uint32((down + 1) * (columns + 2) + across + 1)] < 0 else features[cell]
                )
    at = rows * columns
    features[at] = level_of(way * mario.vx / 4)
    # On the ground, the vertical speed is only what is left of the last fall.
    features[at + 1] = 0 if mario.on_ground else level_of(mario.vy / 6)
    features[at + 2] = level_of(way * (mario.x - 16 * column - 8) / 4)
    features[at + 3] = level_of((mario.y - 16 * row - 15) / 6)
    features[at + 4] = UNIT * mario.on_ground
    features[at + 5] = UNIT * mario.may_jump
    features[at + 6] = UNIT * mario.sliding
    features[at + 7] = UNIT // 2 * way * mario.facing * (senses.errands or not mario.on_ground)
    features[at + 8] = level_of(max(mario.jump_counter, 0) / 3)
    features[at + 9] = level_of(min(mario.jump_counter, 0) / 2)
    features[at + 10] = UNIT * (mario.kind != Kind.SMALL_MARIO)
    if senses.errands:
        show_sprites(tiles, bodies, way, features[input_count(senses) :])


@inlined
def _detour(senses: Senses, survey: Survey, across: int, down: int) -> int:
    steps = survey.steps[_place(senses, across, down)]
    return steps - abs(across) - abs(down) if steps >= 0 else 2 * senses.most_detour


@inlined
def is_within_reach(senses: Senses, survey: Survey, across: int, down: int) -> bool:
    """Whether an open cell may be a new waypoint, after `show_state`."""
    near = in_window(senses, across, down, senses.margin)
    return near and (not senses.most_detour or _detour(senses, survey, across, down) <= senses.most_detour)


@internal
def show_waypoint(senses: Senses, survey: Survey, across: int, down: int, errand: int, features: Features) -> None:
    """Fill the rest of the features, after `show_state`. A waypoint outside the window is shown at its edge."""
    across, down = min(max(across, -senses.behind), senses.ahead), min(max(down, -senses.above), senses.below)
    if errand == Errand.ONWARD:
        across, down = ONWARD_COLUMNS, 0
    rows, columns = window_shape(senses)
    at, end = shared_count(senses), input_count(senses)
    for index in range(at, end):
        features[index] = 0
    features[at + down + senses.above] = features[at + rows + across + senses.behind] = UNIT
    at += rows + columns
    features[at], features[at + 1], features[at + 2] = (
        level_of(across / 4),
        level_of(down / 4),
        UNIT * (errand == Errand.LAND),
    )
    if errand >= Errand.TAKE:
        features[end - 1 - errand + Errand.TAKE] = UNIT
    if senses.most_detour:
        features[at + 3] = level_of(_detour(senses, survey, across, down) / 4)
        for index in range(_PATCH * _PATCH):
            row = down + senses.above + index // _PATCH - _PATCH // 2
            column = across + senses.behind + index % _PATCH - _PATCH // 2
            if 0 <= row < rows and 0 <= column < columns:
                features[at + 4 + index] = features[row * columns + column]


@inlined
def errand_at(senses: Senses, tiles: Grid, bodies: Bodies, column: int, row: int, is_goal: bool) -> Errand:
    if not is_goal:
        return Errand.LAND if senses.landing and has_floor(tiles, column, row) else Errand.TOUCH
    if not senses.errands:
        return Errand.TOUCH
    if abs(column - cell_of(bodies[0].x)) >= ONWARD_COLUMNS:
        return Errand.ONWARD
    for index in range(1, len(bodies)):
        sprite = bodies[index]
        prey = sprite.kind <= Kind.GOOMBA or sprite.kind == Kind.MUSHROOM or sprite.kind == Kind.FLOWER
        if prey and cell_of(sprite.x) == column and cell_of(sprite.y) == row:
            return Errand.CATCH
    if _tile(tiles, column, row) == Tile.COIN:
        return Errand.TAKE
    return Errand.BUMP if _tile(tiles, column, row - 1) == Tile.BRICK else Errand.TOUCH


@kernel
def has_landed(x: float, y: float, vx: float, on_ground: bool, column: int, row: int) -> bool:
    """Mario stands in the cell, and is slow enough to stay there."""
    return bool(on_ground) and abs(vx) <= 4 and cell_of(x) == column and cell_of(y) == row
