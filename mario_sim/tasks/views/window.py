"""The competition's kind of view: a window of `Seen` codes that follows Mario, and the sprites but for bullets."""

from typing import Any

import numpy as np
from gymnasium import spaces

from mario_sim.engine.blocks import cell
from mario_sim.engine.state import WORLD, Body, Buffer, Sprite, World, copy_bytes, f32, record_at, sprite_at
from mario_sim.game import Game
from mario_sim.jit import compiled, inlined, internal
from mario_sim.kinds import Kind
from mario_sim.snapshot import BODY, Bodies
from mario_sim.tasks.competition_constants import SEEN_AS, Seen
from mario_sim.tasks.state import EpisodeState
from mario_sim.tasks.views.features import (
    SURROUNDINGS_FEATURES,
    Floats,
    sprites_encoder,
    sprites_space,
    surroundings_encoder,
)
from mario_sim.tasks.views.tile_copy import tiles_copier
from mario_sim.tasks.views.view import Encoding, View, mario_kind
from mario_sim.tiles import Cell, Grid

_copy_seen_tiles = tiles_copier(SEEN_AS)


class Window(View):
    """Its size is compiled in, which lets the compiler unroll its loops."""

    def __init__(self, rows: int, columns: int) -> None:
        self.shape = rows, columns
        self.observe_tiles = observe_tiles = _tiles_observer(rows, columns)

        @compiled
        def observe(buffer: Buffer, window: Grid, bodies: Bodies) -> tuple[Cell, int]:
            world = record_at(buffer, 0, WORLD)
            return observe_tiles(world, window), observe_bodies(world, bodies)

        @inlined
        def encode(episode: EpisodeState, index: int, arrays: Any) -> None:
            world, (column, sprites, tiles) = episode.world, arrays
            column[index], top = observe_tiles(world, tiles[index])
            _encode_sprites(world, mario_kind(world), (top + rows, f32(episode.step_frames)), sprites[index])

        self._observe = observe
        self.structured = Encoding(self._space, encode)
        self.flat = Encoding(_flat_space, _encode_flat)

    def look(self, game: Game, sprites: int) -> tuple[Grid, Cell, Bodies]:
        window, bodies = np.empty(self.shape, np.uint8), np.zeros(sprites + 1, BODY)
        origin, count = self._observe(game.buffer, window, bodies)
        return window, origin, bodies[:count]

    def _space(self, width: int, height: int) -> spaces.Space:
        parts: dict[str, spaces.Space] = {
            "column": spaces.Discrete(width),
            "sprites": sprites_space(Kind.FIERY_MARIO),
            "tiles": spaces.Box(0, len(Seen) - 1, self.shape, np.uint8),
        }
        return spaces.Dict(parts)


def _tiles_observer(rows: int, columns: int) -> Any:
    @internal
    def observe_tiles(world: World, window: Grid) -> Cell:
        """Fill the window, and return its origin. As in the original, it can reach one column past the level."""
        mario = world.mario
        left = max(min(cell(mario.x) - columns // 2, world.width - columns + 1), 0)
        top = max(min(cell(mario.y) - rows // 2, world.height - rows), 0)
        width, height = min(columns, world.width - left), min(rows, world.height)
        _copy_seen_tiles(world, left, top, width, height, window)
        for across in range(width, columns):
            for down in range(height):
                window[down, across] = window[down, width - 1]
        for down in range(height, rows):
            copy_bytes(window, (height - 1) * columns, window, down * columns, columns)
        if 16 * left <= world.exit_x < 16 * (left + columns):
            window[:, cell(world.exit_x) - left] = Seen.EXIT.value
        across = cell(mario.x) - left
        down = rows - 1 - int(rows + top - np.float64(mario.y) / 16)
        if 0 <= across < columns and 0 <= down < rows:
            window[down, across] = Seen.MARIO.value
        return left, top

    return observe_tiles


@inlined
def _is_shown(sprite: Sprite) -> bool:
    return sprite.kind != Kind.BULLET


@inlined
def _observe_body(seen: Any, body: Body, kind: int, winged: bool) -> None:
    seen.x, seen.y, seen.vx, seen.vy = body.x, body.y, body.x - body.previous_x, body.y - body.previous_y
    seen.kind, seen.winged = kind, winged


@internal
def observe_bodies(world: World, bodies: Bodies) -> int:
    """Mario and the sprites, into at least `world.listed + 1` BODY records. Returns how many."""
    _observe_body(bodies[0], world.mario, mario_kind(world), False)
    count = 1
    for index in range(world.listed):
        sprite = sprite_at(world, index)
        if _is_shown(sprite):
            _observe_body(bodies[count], sprite, sprite.kind, sprite.winged)
            count += 1
    return count


@inlined
def _encode_place(row: Floats, body: Body, frame_of_reference: tuple[int, f32]) -> None:
    """In tiles, with y up from the window's bottom, and with the original's speeds."""
    bottom, step_frames = frame_of_reference
    row[2], row[3] = body.x / f32(16), bottom - np.float64(body.y) / 16
    row[4], row[5] = (body.x - body.previous_x) / step_frames, -(body.y - body.previous_y) / step_frames


_encode_sprites = sprites_encoder(_is_shown, _encode_place)
_encode_surroundings = surroundings_encoder(_is_shown)


def _flat_space(width: int, height: int) -> spaces.Space:
    return spaces.Box(-1, 1, (SURROUNDINGS_FEATURES,))


@inlined
def _encode_flat(episode: EpisodeState, index: int, arrays: Any) -> None:
    _encode_surroundings(episode, arrays[0][index])
