"""What the environments show: for each form, its space, and a function that fills its arrays for one world."""

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from mario_sim.engine.blocks import cell, tile_at
from mario_sim.engine.state import Body, World, f32, sprite_at, tiles_of
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind
from mario_sim.tasks.competition import SEEN_AS, STEP_FRAMES, observe_tiles
from mario_sim.tasks.competition_constants import VIEW_COLUMNS, VIEW_ROWS, Seen
from mario_sim.tasks.state import EpisodeState, mario_kind
from mario_sim.tiles import FLOOR, SOLID, Grid, Tile

Floats = NDArray[np.float32]

SPRITE_ROWS = 32
_FARTHEST = 1e6


@inlined
def _distance(world: World, sprite: Body) -> f32:
    return (sprite.x - world.mario.x) ** 2 + (sprite.y - world.mario.y) ** 2


@internal
def _nearness(world: World, index: int) -> int:
    """How many visible sprites are nearer to Mario than this one."""
    mine, rank = _distance(world, sprite_at(world, index)), 0
    for other in range(world.listed):
        sprite = sprite_at(world, other)
        theirs = _distance(world, sprite)
        if sprite.kind != Kind.BULLET and (theirs < mine or (theirs == mine and other < index)):
            rank += 1
    return rank


@inlined
def _sprite_row(row: Floats, body: Body, kind: int, winged: bool, top: int) -> None:
    row[0], row[1] = kind, winged
    row[2], row[3] = body.x / f32(16), VIEW_ROWS + top - np.float64(body.y) / 16
    row[4], row[5] = (body.x - body.previous_x) / f32(STEP_FRAMES), -(body.y - body.previous_y) / f32(STEP_FRAMES)


@internal
def fill_course(episode: EpisodeState, rows: Floats, tiles: Grid) -> int:
    """Returns the first column."""
    world = episode.world
    left, top = observe_tiles(world, tiles)
    for row in range(SPRITE_ROWS):
        rows[row, 0] = -1
        rows[row, 1] = rows[row, 2] = rows[row, 3] = rows[row, 4] = rows[row, 5] = 0
    _sprite_row(rows[0], world.mario, mario_kind(world), False, top)
    count = 1
    for listed in range(world.listed):
        sprite = sprite_at(world, listed)
        if sprite.kind != Kind.BULLET and (world.listed < SPRITE_ROWS or _nearness(world, listed) < SPRITE_ROWS - 1):
            _sprite_row(rows[count], sprite, sprite.kind, sprite.winged, top)
            count += 1
    return left


def course_space(width: int) -> spaces.Space:
    low = np.tile(np.array([-1, 0, *[-_FARTHEST] * 4], f32), (SPRITE_ROWS, 1))
    high = np.tile(np.array([Kind.FIERY_MARIO, 1, *[_FARTHEST] * 4], f32), (SPRITE_ROWS, 1))
    parts: dict[str, spaces.Space] = {
        "column": spaces.Discrete(width),
        "sprites": spaces.Box(low, high),
        "tiles": spaces.Box(0, len(Seen) - 1, (VIEW_ROWS, VIEW_COLUMNS), np.uint8),
    }
    return spaces.Dict(parts)


_ABOVE, _BELOW, _BEHIND, _AHEAD = 6, 6, 4, 8
_CELLS = (_ABOVE + 1 + _BELOW) * (_BEHIND + 1 + _AHEAD)
_MARIO_FEATURES, _NEAREST, _SPRITE_FEATURES = 10, 6, 9
_FOOTING = np.where(SOLID, 1, FLOOR * 0.5).astype(np.float32)
_PRIZE = np.select([SEEN_AS == Seen.COIN, SEEN_AS == Seen.QUESTION, SEEN_AS == Seen.BRICK], [1, -1, -0.3]).astype(f32)


@inlined
def _unit(value: float) -> float:
    return min(max(value, -1.0), 1.0)


@inlined
def _motion(features: Floats, at: int, mario: Body, vx: float, vy: float) -> None:
    features[at], features[at + 1] = _unit(vx / 12), _unit(vy / 18)
    features[at + 2], features[at + 3] = (
        _unit(mario.x / 8 - 2 * cell(mario.x) - 1),
        _unit(mario.y / 8 - 2 * cell(mario.y) - 1),
    )


@inlined
def _flat_sprite(features: Floats, at: int, world: World, sprite: Body) -> None:
    prize = sprite.kind == Kind.MUSHROOM or sprite.kind == Kind.FLOWER
    features[at] = not prize and sprite.kind != Kind.FIREBALL
    features[at + 1], features[at + 2] = prize, sprite.kind == Kind.SPIKY or sprite.kind == Kind.PIRANHA
    features[at + 3], features[at + 4] = sprite.kind == Kind.SHELL, sprite.winged
    features[at + 5], features[at + 6] = (
        _unit((sprite.x - world.mario.x) / 128),
        _unit((sprite.y - world.mario.y) / 128),
    )
    features[at + 7] = _unit((sprite.x - sprite.previous_x) / 8)
    features[at + 8] = _unit((sprite.y - sprite.previous_y) / 8)


@internal
def fill_flat_course(episode: EpisodeState, features: Floats) -> None:
    world = episode.world
    mario, at = world.mario, 0
    for across in range(cell(mario.x) - _BEHIND, cell(mario.x) + _AHEAD + 1):
        for down in range(cell(mario.y) - _ABOVE, cell(mario.y) + _BELOW + 1):
            tile = tile_at(world, across, down)
            features[np.uint32(at)], features[np.uint32(at + _CELLS)] = _FOOTING[tile], _PRIZE[tile]
            at += 1
    at += _CELLS
    for rest in range(at, len(features)):
        features[rest] = 0
    _motion(features, at, mario, mario.x - mario.previous_x, mario.y - mario.previous_y)
    features[at + 4], features[at + 5] = mario.size / 2, _unit(mario.y / (8 * world.height) - 1)
    for key in range(4):
        features[at + 6 + key] = episode.keys >> key & 1
    for listed in range(world.listed):
        sprite = sprite_at(world, listed)
        rank = _nearness(world, listed)
        if sprite.kind != Kind.BULLET and rank < _NEAREST:
            _flat_sprite(features, at + _MARIO_FEATURES + rank * _SPRITE_FEATURES, world, sprite)


def flat_course_space() -> spaces.Space:
    return spaces.Box(-1, 1, (2 * _CELLS + _MARIO_FEATURES + _NEAREST * _SPRITE_FEATURES,))


@internal
def fill_maze(episode: EpisodeState, goal: NDArray[np.int32], state: Floats, shown: Grid) -> None:
    world, mario = episode.world, episode.world.mario
    goal[0], goal[1] = episode.goal_column, episode.goal_row
    state[0], state[1], state[2], state[3] = mario.x, mario.y, mario.vx, mario.vy
    state[4], state[5], state[6], state[7] = mario.on_ground, mario.may_jump, mario.sliding, mario.jump_counter
    level = tiles_of(world)
    if level.shape != shown.shape:
        shown.fill(Tile.STONE.value)
    for row in range(world.height):
        for column in range(world.width):
            shown[row, column] = level[row, column]


def maze_space(width: int, height: int) -> spaces.Space:
    parts: dict[str, spaces.Space] = {
        "goal": spaces.Box(0, max(width, height), (2,), np.int32),
        "mario": spaces.Box(-_FARTHEST, _FARTHEST, (8,)),
        "tiles": spaces.Box(0, len(Tile) - 1, (height, width), np.uint8),
    }
    return spaces.Dict(parts)


_MAZE_REACH = 7
_MAZE_CELLS = (2 * _MAZE_REACH + 1) ** 2


@internal
def fill_flat_maze(episode: EpisodeState, features: Floats) -> None:
    world = episode.world
    mario, at = world.mario, 0
    for across in range(cell(mario.x) - _MAZE_REACH, cell(mario.x) + _MAZE_REACH + 1):
        for down in range(cell(mario.y) - _MAZE_REACH, cell(mario.y) + _MAZE_REACH + 1):
            features[np.uint32(at)] = _FOOTING[tile_at(world, across, down)]
            at += 1
    _motion(features, at, mario, mario.vx, mario.vy)
    features[at + 4], features[at + 5], features[at + 6] = mario.on_ground, mario.may_jump, mario.sliding
    features[at + 7] = _unit(mario.jump_counter / 7)
    features[at + 8] = _unit((episode.goal_column + 0.5 - mario.x / 16) / 16)
    features[at + 9] = _unit((episode.goal_row + 0.5 - mario.y / 16) / 16)


def flat_maze_space() -> spaces.Space:
    return spaces.Box(-1, 1, (_MAZE_CELLS + 10,))
