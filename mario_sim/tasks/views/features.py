"""The parts that Gymnasium observations are made of. A flat observation's features are all from -1 to 1."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from mario_sim.engine.blocks import cell, tile_at
from mario_sim.engine.state import Body, Sprite, World, copy_bytes, f32, sprite_at
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind
from mario_sim.tasks.state import EpisodeState
from mario_sim.tiles import FLOOR, SOLID, Tile

Floats = NDArray[np.float32]

FARTHEST = 1e6
SPRITE_ROWS = 32
_NO_SPRITES = np.tile(np.array([-1, 0, 0, 0, 0, 0], f32), (SPRITE_ROWS, 1))
FOOTING = np.where(SOLID, 1, FLOOR * 0.5).astype(f32)

_ABOVE, _BELOW, _BEHIND, _AHEAD = 6, 6, 4, 8
_CELLS = (_ABOVE + 1 + _BELOW) * (_BEHIND + 1 + _AHEAD)
_MARIO_FEATURES, _NEAREST, _SPRITE_FEATURES = 10, 6, 9
SURROUNDINGS_FEATURES = 2 * _CELLS + _MARIO_FEATURES + _NEAREST * _SPRITE_FEATURES

_PRIZE = np.zeros(len(Tile), f32)
_PRIZE[Tile.COIN] = 1
_PRIZE[[Tile.COIN_QUESTION, Tile.POWER_UP_QUESTION]] = -1
_PRIZE[[Tile.BRICK, Tile.COIN_BRICK]] = -0.3


@inlined
def unit(value: float) -> float:
    return min(max(value, -1.0), 1.0)


@inlined
def encode_motion(features: Floats, at: int, mario: Body, vx: float, vy: float) -> None:
    """Four features: his speed, and where he is in his cell."""
    features[at], features[at + 1] = unit(vx / 12), unit(vy / 18)
    features[at + 2] = unit(mario.x / 8 - 2 * cell(mario.x) - 1)
    features[at + 3] = unit(mario.y / 8 - 2 * cell(mario.y) - 1)


@inlined
def _distance(world: World, sprite: Body) -> f32:
    return (sprite.x - world.mario.x) ** 2 + (sprite.y - world.mario.y) ** 2


def _ranking(is_shown: Any) -> Any:
    @internal
    def rank_of(world: World, index: int) -> int:
        """How many of the sprites that are shown are nearer to Mario than this one."""
        mine, rank = _distance(world, sprite_at(world, index)), 0
        for other in range(world.listed):
            sprite = sprite_at(world, other)
            theirs = _distance(world, sprite)
            if is_shown(sprite) and (theirs < mine or (theirs == mine and other < index)):
                rank += 1
        return rank

    return rank_of


def sprites_space(last_kind: Kind) -> spaces.Space:
    low = np.tile(np.array([-1, 0, *[-FARTHEST] * 4], f32), (SPRITE_ROWS, 1))
    return spaces.Box(low, np.tile(np.array([last_kind, 1, *[FARTHEST] * 4], f32), (SPRITE_ROWS, 1)))


def sprites_encoder(is_shown: Any, encode_place: Any) -> Any:
    """`encode_place(row, body, frame_of_reference)` fills the last four of a row's six values."""
    rank_of = _ranking(is_shown)

    @inlined
    def encode_sprites(world: World, mario_kind: int, frame_of_reference: Any, rows: Floats) -> None:
        copy_bytes(_NO_SPRITES, 0, rows, 0, _NO_SPRITES.nbytes)
        rows[0, 0], count = mario_kind, 1
        encode_place(rows[0], world.mario, frame_of_reference)
        for listed in range(world.listed):
            sprite = sprite_at(world, listed)
            if is_shown(sprite) and (world.listed < SPRITE_ROWS or rank_of(world, listed) < SPRITE_ROWS - 1):
                rows[count, 0], rows[count, 1] = sprite.kind, sprite.winged
                encode_place(rows[count], sprite, frame_of_reference)
                count += 1

    return encode_sprites


@inlined
def _encode_sprite(features: Floats, at: int, mario: Body, sprite: Sprite) -> None:
    prize = sprite.kind == Kind.MUSHROOM or sprite.kind == Kind.FLOWER
    features[at] = not prize and sprite.kind != Kind.FIREBALL
    features[at + 1], features[at + 2] = prize, sprite.kind == Kind.SPIKY or sprite.kind == Kind.PIRANHA
    features[at + 3], features[at + 4] = sprite.kind == Kind.SHELL, sprite.winged
    features[at + 5], features[at + 6] = unit((sprite.x - mario.x) / 128), unit((sprite.y - mario.y) / 128)
    features[at + 7] = unit((sprite.x - sprite.previous_x) / 8)
    features[at + 8] = unit((sprite.y - sprite.previous_y) / 8)


def surroundings_encoder(is_shown: Any) -> Any:
    rank_of = _ranking(is_shown)

    @internal
    def encode_surroundings(episode: EpisodeState, features: Floats) -> None:
        """Footing and prizes around Mario, his motion, size and last keys, and the nearest sprites."""
        world = episode.world
        mario, at = world.mario, 0
        for across in range(cell(mario.x) - _BEHIND, cell(mario.x) + _AHEAD + 1):
            for down in range(cell(mario.y) - _ABOVE, cell(mario.y) + _BELOW + 1):
                tile = tile_at(world, across, down)
                features[np.uint32(at)], features[np.uint32(at + _CELLS)] = FOOTING[tile], _PRIZE[tile]
                at += 1
        at += _CELLS
        for rest in range(at, SURROUNDINGS_FEATURES):
            features[rest] = 0
        encode_motion(features, at, mario, mario.x - mario.previous_x, mario.y - mario.previous_y)
        features[at + 4], features[at + 5] = mario.size / 2, unit(mario.y / (8 * world.height) - 1)
        for key in range(4):
            features[at + 6 + key] = episode.keys >> key & 1
        for listed in range(world.listed):
            sprite, rank = sprite_at(world, listed), rank_of(world, listed)
            if is_shown(sprite) and rank < _NEAREST:
                _encode_sprite(features, at + _MARIO_FEATURES + rank * _SPRITE_FEATURES, mario, sprite)

    return encode_surroundings
