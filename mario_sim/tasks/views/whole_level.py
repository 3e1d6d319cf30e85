"""A view of every tile, and of all that there is to know of Mario. Its Gymnasium observations have no sprites."""

from typing import Any

import numpy as np
from gymnasium import spaces

from mario_sim.engine.blocks import cell, tile_at
from mario_sim.engine.state import WORLD, Body, Buffer, Sprite, World, record_at, sprite_at
from mario_sim.game import Game
from mario_sim.jit import compiled, inlined, internal
from mario_sim.snapshot import BODY, Bodies
from mario_sim.tasks.state import EpisodeState
from mario_sim.tasks.views.features import FARTHEST, FOOTING, Floats, encode_motion, unit
from mario_sim.tasks.views.tile_copy import tiles_copier
from mario_sim.tasks.views.view import Encoding, View, mario_kind
from mario_sim.tiles import Cell, Grid, Tile

_REACH = 7
_CELLS = (2 * _REACH + 1) ** 2
_MOTION_FEATURES = 4
BEARING_FEATURES = 6

_copy_tiles = tiles_copier(np.arange(len(Tile), dtype=np.uint8))


@inlined
def _observe_body(seen: Any, body: Body, kind: int) -> None:
    seen.x, seen.y, seen.vx, seen.vy = body.x, body.y, body.vx, body.vy
    seen.kind, seen.facing, seen.on_ground = kind, body.facing, body.on_ground


@inlined
def observe_mario(world: World, seen: Any) -> None:
    """Fill a BODY record."""
    mario = world.mario
    _observe_body(seen, mario, mario_kind(world))
    seen.sliding, seen.may_jump, seen.jump_counter = mario.sliding, mario.may_jump, mario.jump_counter


def bodies_observer(is_shown: Any) -> Any:
    @internal
    def observe_bodies(world: World, bodies: Bodies) -> int:
        """Mario and the sprites, into zeroed BODY records. Returns how many."""
        count = 1
        observe_mario(world, bodies[0])
        for index in range(world.listed):
            sprite = sprite_at(world, index)
            if is_shown(sprite):
                _observe_body(bodies[count], sprite, sprite.kind)
                bodies[count].winged = sprite.winged
                count += 1
        return count

    return observe_bodies


def from_python(observe_bodies: Any) -> Any:
    @compiled
    def observe_bodies_in(buffer: Buffer, bodies: Bodies) -> int:
        return observe_bodies(record_at(buffer, 0, WORLD), bodies)

    return staticmethod(observe_bodies_in)


@inlined
def _any_sprite(sprite: Sprite) -> bool:
    return True


def level_spaces(width: int, height: int) -> dict[str, spaces.Space]:
    return {
        "goal": spaces.Box(-1, max(width, height), (2,), np.int32),
        "mario": spaces.Box(-FARTHEST, FARTHEST, (8,)),
        "tiles": spaces.Box(0, len(Tile) - 1, (height, width), np.uint8),
    }


@inlined
def _goal_of(episode: EpisodeState) -> Cell:
    """With no goal, the exit's column, and a row of -1."""
    if episode.goal_column < 0:
        return cell(min(episode.world.exit_x, 16 * episode.world.width)), -1
    return int(episode.goal_column), int(episode.goal_row)


@internal
def encode_level(episode: EpisodeState, goal: Any, state: Floats, shown: Grid) -> None:
    world, mario = episode.world, episode.world.mario
    goal[0], goal[1] = _goal_of(episode)
    state[0], state[1], state[2], state[3] = mario.x, mario.y, mario.vx, mario.vy
    state[4], state[5], state[6], state[7] = mario.on_ground, mario.may_jump, mario.sliding, mario.jump_counter
    if shown.shape != (world.height, world.width):
        shown.fill(Tile.STONE.value)
    _copy_tiles(world, 0, 0, world.width, world.height, shown)


@inlined
def encode_bearing(episode: EpisodeState, features: Floats, at: int) -> None:
    """What decides whether Mario can jump, and the way to the goal or the exit."""
    mario, (column, row) = episode.world.mario, _goal_of(episode)
    features[at], features[at + 1], features[at + 2] = mario.on_ground, mario.may_jump, mario.sliding
    features[at + 3] = unit(mario.jump_counter / 7)
    features[at + 4] = unit((column + 0.5 - mario.x / 16) / 16)
    features[at + 5] = unit((row + 0.5 - mario.y / 16) / 16) if row >= 0 else 0


def _space(width: int, height: int) -> spaces.Space:
    return spaces.Dict(level_spaces(width, height))


@inlined
def _encode(episode: EpisodeState, index: int, arrays: Any) -> None:
    goal, mario, tiles = arrays
    encode_level(episode, goal[index], mario[index], tiles[index])


def _flat_space(width: int, height: int) -> spaces.Space:
    return spaces.Box(-1, 1, (_CELLS + _MOTION_FEATURES + BEARING_FEATURES,))


@inlined
def _encode_flat(episode: EpisodeState, index: int, arrays: Any) -> None:
    world, features = episode.world, arrays[0][index]
    mario, at = world.mario, 0
    for across in range(cell(mario.x) - _REACH, cell(mario.x) + _REACH + 1):
        for down in range(cell(mario.y) - _REACH, cell(mario.y) + _REACH + 1):
            features[np.uint32(at)] = FOOTING[tile_at(world, across, down)]
            at += 1
    encode_motion(features, at, mario, mario.vx, mario.vy)
    encode_bearing(episode, features, at + _MOTION_FEATURES)


class WholeLevel(View):
    structured = Encoding(_space, _encode)
    flat = Encoding(_flat_space, _encode_flat)
    observe_bodies: Any = from_python(bodies_observer(_any_sprite))

    def look(self, game: Game, sprites: int) -> tuple[Grid, Cell, Bodies]:
        bodies = np.zeros(sprites + 1, BODY)
        return game.copy_of_tiles(), (0, 0), bodies[: self.observe_bodies(game.buffer, bodies)]
