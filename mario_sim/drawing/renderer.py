"""The one renderer: it draws a world straight from the engine's buffer, in the format of an atlas.

A corner is the level's point at its top left, in the picture's pixels.
"""

from typing import Any

import numpy as np

from mario_sim.drawing.atlas import ATLAS, FIGURE_TILES, FIRST_SPRITE, FLAG_FIGURE, LARGE_SCALE, MARKER_FIGURE, Atlas
from mario_sim.drawing.palette import Pixels
from mario_sim.drawing.sprite_art import LOOK_COUNT, Look
from mario_sim.drawing.stamping import PICTURE, Picture, fill_backdrop, stamp_figure, stamp_tile
from mario_sim.drawing.tile_art import FIRST_PIPE, HILLTOP, TURF
from mario_sim.engine.state import WORLD, Buffer, World, record_at, spawns_of, sprite_at, tiles_of
from mario_sim.jit import inlined, internal, kernel
from mario_sim.kinds import Kind, Outcome, Spawn
from mario_sim.tasks.views.view import mario_kind
from mario_sim.tiles import FLOOR, SOLID, TILE_PIXELS, Tile

# Of int64 only: Numba would compile everything again for a tuple of other integers.
Corner = tuple[Any, Any]
Goal = tuple[Any, Any, Any]
"""Its column, which is negative where there is none, its row and its figure."""

_PARALLAX = 3
_PIPES_COUNTED = 64  # to pair a row of pipes from its left; an even number


@inlined
def _scaled(atlas: Atlas, position: float) -> int:
    """The edge between the picture's pixels that is nearest to this pixel of the level."""
    return (int(position) * atlas.scale + TILE_PIXELS // 2) // TILE_PIXELS


@internal
def _corner_of(atlas: Atlas, world: World) -> Corner:
    """Mario is in the middle, except near the level's edges."""
    left = min(_scaled(atlas, world.mario.x) - atlas.width // 2, atlas.scale * world.width - atlas.width)
    top = min(_scaled(atlas, world.mario.y) - atlas.height // 2, atlas.scale * world.height - atlas.height)
    return max(left, 0), max(top, 0)


@internal
def _pipe_form(world: World, column: int, row: int) -> int:
    tiles, first = tiles_of(world), column
    while first > max(column // _PIPES_COUNTED - 1, 0) * _PIPES_COUNTED and tiles[row, first - 1] == Tile.PIPE:
        first -= 1
    is_right = (column - first) % 2
    alone = not is_right and (column + 1 == world.width or tiles[row, column + 1] != Tile.PIPE)
    return FIRST_PIPE + is_right + 2 * alone + 3 * (tiles[max(row - 1, 0), column] != Tile.PIPE)


@internal
def _draw_tiles(atlas: Atlas, picture: Picture, world: World, theme: int, corner: Corner) -> None:
    """Below a level that is lower than the picture, its last row goes on."""
    tiles, scale, (left, top) = tiles_of(world), atlas.scale, corner
    first_row, last_row, bottom = top // scale, (top + atlas.height - 1) // scale, world.height - 1
    for column in range(left // scale, min((left + atlas.width - 1) // scale + 1, world.width)):
        tile = tiles[np.uint32(max(first_row - 1, 0)), np.uint32(column)]
        for row in range(first_row, last_row + 1):
            above, tile = tile, tiles[np.uint32(min(row, bottom)), np.uint32(column)]
            if tile == Tile.AIR:
                continue
            form: Any = np.int64(tile)
            if tile == Tile.PIPE:
                form = _pipe_form(world, column, row) if row <= bottom else Tile.AIR.value
            elif row > bottom and tile != Tile.GROUND and tile != Tile.BURIED:
                break
            elif tile == Tile.PLATFORM and row < bottom and tiles[row + 1, column] == Tile.HILL_FACE:
                form = HILLTOP
            elif (tile == Tile.GROUND) & (above != Tile.GROUND) & (above != Tile.BURIED):
                form = TURF
            stamp_tile(atlas, picture, theme, form, column * scale - left, row * scale - top)


@inlined
def _sprite_figure(kind: int, look: int, pose: int, facing: int) -> int:
    return FIRST_SPRITE + ((kind * LOOK_COUNT + look) * 2 + pose) * 2 + (facing < 0)


@internal
def _stand(atlas: Atlas, picture: Picture, corner: Corner, figure: int, x: float, y: float) -> None:
    """With its feet at this position in the level."""
    stamp_figure(atlas, picture, figure, _scaled(atlas, x) - corner[0], _scaled(atlas, y + 1) - corner[1])


@internal
def _draw_sprites(atlas: Atlas, picture: Picture, world: World, corner: Corner, piranhas: bool) -> None:
    for index in range(world.listed):
        sprite = sprite_at(world, index)
        if (sprite.kind == Kind.PIRANHA) == piranhas:
            look = Look.WINGED.value if sprite.winged else Look.PLAIN.value
            if sprite.squashed or sprite.dying:
                look = Look.SQUASHED.value if sprite.squashed else Look.DYING.value
            figure = _sprite_figure(sprite.kind, look, world.frames // 4 % 2, sprite.facing)
            _stand(atlas, picture, corner, figure, np.float64(sprite.x), np.float64(sprite.y))


@internal
def draw_mario(atlas: Atlas, picture: Picture, world: World, corner: Corner) -> None:
    mario = world.mario
    pose = 1 if not mario.on_ground else int(mario.x) // 10 % 2 if mario.vx else 0
    look = Look.DYING.value if world.outcome == Outcome.DEAD else Look.PLAIN.value
    figure = _sprite_figure(mario_kind(world), look, pose, mario.facing)
    _stand(atlas, picture, corner, figure, np.float64(mario.x), np.float64(mario.y))


@internal
def _draw_goals(atlas: Atlas, picture: Picture, world: World, corner: Corner, goal: Goal) -> None:
    """The exit's flag is on the lowest floor of its column. A goal that is out of view is marked at the edge."""
    scale, (left, top), (column, row, figure) = atlas.scale, corner, goal
    if column >= 0:
        x, y = column * scale - left, row * scale - top
        shown = min(max(x, 0), atlas.width - scale), min(max(y, 0), atlas.height - scale)
        in_view = -scale < x < atlas.width and -scale < y < atlas.height
        stamp_figure(atlas, picture, figure if in_view else MARKER_FIGURE, shown[0] + scale // 2, shown[1] + scale)
    if world.exit_x < np.inf:
        tiles, column, floor = tiles_of(world), min(int(world.exit_x) // TILE_PIXELS, world.width - 1), world.height
        for row in range(world.height - 1):
            if FLOOR[tiles[row + 1, column]] and not SOLID[tiles[row, column]] and tiles[row, column] != Tile.BURIED:
                floor = row + 1
        stamp_figure(atlas, picture, FLAG_FIGURE, column * scale + scale // 2 - left, floor * scale - top)


@internal
def draw_world(atlas: Atlas, picture: Picture, world: World, theme: int, goal: Goal) -> Corner:
    """All but Mario."""
    corner = _corner_of(atlas, world)
    fill_backdrop(atlas, picture, theme, corner[0] // _PARALLAX if atlas.scale >= LARGE_SCALE else 0, 0)
    _draw_sprites(atlas, picture, world, corner, True)  # behind their pipes
    _draw_tiles(atlas, picture, world, theme, corner)
    _draw_goals(atlas, picture, world, corner, goal)
    _draw_sprites(atlas, picture, world, corner, False)
    return corner


@kernel
def draw_game(atlas: Buffer, pixels: Pixels, game: Buffer, theme: int, goal: Goal) -> Corner:
    """`add_mario` finishes the picture."""
    return draw_world(record_at(atlas, 0, ATLAS), record_at(pixels, 0, PICTURE), record_at(game, 0, WORLD), theme, goal)


@kernel
def add_mario(atlas: Buffer, pixels: Pixels, game: Buffer, corner: Corner) -> None:
    """He blinks while he cannot be hurt."""
    world = record_at(game, 0, WORLD)
    if world.mario.invulnerability < 2 or world.frames % 4:
        draw_mario(record_at(atlas, 0, ATLAS), record_at(pixels, 0, PICTURE), world, corner)


@internal
def _draw_spawn_points(atlas: Atlas, picture: Picture, world: World, corner: Corner, piranhas: bool) -> None:
    spawns, first_row = spawns_of(world), corner[1] // atlas.scale
    for column in range(world.width):
        for row in range(first_row, min(first_row + atlas.height // atlas.scale + FIGURE_TILES, world.height)):
            kind, winged = spawns[row, column] & Spawn.KIND.value, spawns[row, column] & Spawn.WINGED.value
            if kind and (kind == Kind.PIRANHA) == piranhas:
                figure = _sprite_figure(kind, Look.WINGED.value if winged else Look.PLAIN.value, 0, -1)
                x, y = (15.0, 1.0) if piranhas else (8.0, 15.0)
                _stand(atlas, picture, corner, figure, TILE_PIXELS * column + x, TILE_PIXELS * row + y)


@kernel
def draw_level(atlas_buffer: Buffer, pixels: Pixels, game: Buffer, theme: int, goal: Goal, first_row: int) -> None:
    """A band of a game that has not begun, with each enemy where it will appear."""
    atlas, world = record_at(atlas_buffer, 0, ATLAS), record_at(game, 0, WORLD)
    picture, corner = record_at(pixels, 0, PICTURE), (np.int64(0), first_row * atlas.scale)
    fill_backdrop(atlas, picture, theme, 0, corner[1])
    _draw_spawn_points(atlas, picture, world, corner, True)
    _draw_tiles(atlas, picture, world, theme, corner)
    _draw_goals(atlas, picture, world, corner, goal)
    _draw_spawn_points(atlas, picture, world, corner, False)
    mario = _sprite_figure(Kind.SMALL_MARIO.value, Look.PLAIN.value, 0, 1)
    _stand(atlas, picture, corner, mario, np.float64(world.mario.x), max(np.float64(world.mario.y), 15.0))
