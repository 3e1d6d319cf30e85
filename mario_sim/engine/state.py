"""The state of a game: one buffer of bytes, so that a copy is one memcpy.

    | WORLD record | tiles | spawn points | sprites ... | a search's journal |

The rules pass only the record around, which is a bare pointer, and find the rest behind it. So one compiled engine
serves levels of every size, and nothing is reference-counted. Allocate buffers in Python: a record does not keep its
buffer alive.
"""

from typing import Any, TypeAlias

import numpy as np
from numba import carray, farray, types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from mario_sim.jit import inlined, viewing
from mario_sim.tiles import Grid

f32 = np.float32

# Records of the dtypes below, which only Numba can type.
World: TypeAlias = Any
Body: TypeAlias = Any
Mario: TypeAlias = Any
Sprite: TypeAlias = Any
Buffer: TypeAlias = NDArray[np.uint8]

NOTHING = -1

_BODY = [
    ("x", "f4"),
    ("y", "f4"),
    ("vx", "f4"),
    ("vy", "f4"),
    ("previous_x", "f4"),  # at the start of its latest update
    ("previous_y", "f4"),
    ("half_width", "f4"),
    ("height", "f4"),
    ("kind", "u1"),
    ("facing", "i1"),
    ("on_ground", "?"),
    ("sliding", "?"),  # pressed against a wall; only Mario makes anything of it
]

MARIO = np.dtype(
    [
        *_BODY,
        ("size", "u1"),
        ("was_on_ground", "?"),
        ("may_jump", "?"),
        ("may_throw", "?"),
        ("jump_counter", "i4"),  # frames of lift left; negative during a wall jump
        ("lift", "f4"),
        ("push", "f4"),
        ("invulnerability", "i4"),
        ("held_shell", "i4"),  # its index among the sprites
    ],
    align=True,
)

SPRITE = np.dtype(
    [
        *_BODY,
        ("spawn_column", "i4"),
        ("spawn_row", "i4"),
        ("age", "i4"),  # a piranha's wait, or how far a power-up has risen
        ("countdown", "i2"),
        ("winged", "?"),
        ("dying", "?"),
        ("squashed", "?"),
        ("carried", "?"),
        ("striking", "?"),
        ("spent", "?"),
        ("removed", "?"),
    ],
    align=True,
)

PHYSICS = np.dtype(
    [
        ("fall_drag", "f8"),
        ("walk", "f4"),
        ("run", "f4"),
        ("jump", "f4"),
        ("wall_jump", "f4"),
        ("jump_frames", "i4"),
        ("wall_jump_frames", "i4"),
    ],
    align=True,
)

WORLD = np.dtype(
    [
        ("physics", PHYSICS),
        ("mario", MARIO),
        ("width", "i4"),
        ("height", "i4"),
        ("exit_x", "f4"),  # infinite where there is no exit
        ("frames", "i4"),
        ("clock", "i4"),  # frames that were not frozen
        ("frozen_frames", "i4"),
        ("coins", "i4"),
        ("kills", "i4"),
        ("jumps", "i4"),
        ("window_first", "i4"),  # the columns that were in view at the last tick of the clock
        ("window_last", "i4"),
        ("listed", "i4"),  # sprites in the list
        ("created", "i4"),  # those, and this frame's new ones behind them
        ("capacity", "i4"),
        ("sprites_offset", "i4"),
        ("journal_offset", "i4"),  # 0 where there is none
        ("last_edit", "i4"),  # in the journal
        ("outcome", "u1"),
        ("killer", "i1"),  # the kind of the sprite that killed Mario, or NOTHING
        ("tiles_written", "u2"),  # it wraps round: only a change in it means anything
        ("has_cannons", "?"),
    ],
    align=True,
)

WORLD_BYTES = WORLD.itemsize
SPRITE_BYTES = SPRITE.itemsize


@intrinsic
def address_in(typing_context: Any, base: Any, offset: Any) -> Any:
    """The address `offset` bytes into a record or an array."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        start = arguments[0]
        if isinstance(base, types.Array):
            start = context.make_array(base)(context, builder, start).data
        return builder.gep(builder.bitcast(start, context.get_value_type(types.voidptr)), [arguments[1]])

    return types.voidptr(base, types.intp), generate


@intrinsic
def _memcpy(typing_context: Any, target: Any, source: Any, count: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        cgutils.raw_memcpy(builder, *arguments, 1)

    return types.void(target, source, types.intp), generate


@inlined
def copy_bytes(source: Any, source_offset: int, target: Any, target_offset: int, count: int) -> None:
    """Between buffers or records."""
    _memcpy(address_in(target, target_offset), address_in(source, source_offset), count)


@viewing
def record_at(base: Any, offset: int, dtype: Any) -> Any:
    """The record that lies `offset` bytes into a buffer or another record. For compiled callers only."""
    return carray(address_in(base, offset), 1, dtype)[0]


# The grids are stored column by column, so that what is in view is contiguous.
@viewing
def tiles_of(world: World) -> Grid:
    return farray(address_in(world, WORLD_BYTES), (world.height, world.width), np.uint8)


@viewing
def spawns_of(world: World) -> Grid:
    return farray(address_in(world, WORLD_BYTES + world.width * world.height), (world.height, world.width), np.uint8)


@viewing
def cells_of(world: World) -> Buffer:
    """The tiles and then the spawn points, in one line."""
    return carray(address_in(world, WORLD_BYTES), 2 * world.width * world.height, np.uint8)


@viewing
def sprite_at(world: World, index: int) -> Sprite:
    return carray(address_in(world, world.sprites_offset), world.capacity, SPRITE)[np.uint32(index)]


@viewing
def copy_sprite(world: World, source: int, target: int) -> None:
    sprites = carray(address_in(world, world.sprites_offset), world.capacity, SPRITE)
    sprites[target] = sprites[source]
