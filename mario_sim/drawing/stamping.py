"""Copying an atlas's art onto a picture, a vector of bytes at a time."""

from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from mario_sim.drawing.atlas import FIGURE_TILES, VECTOR_BYTES, Atlas
from mario_sim.drawing.tile_art import FORM_COUNT
from mario_sim.engine.state import copy_bytes
from mario_sim.jit import inlined, internal

Picture: TypeAlias = Any
"""A record of this dtype, and so a bare pointer to the pixels, row after row: one compilation serves every shape."""
PICTURE = np.dtype([("first_byte", "u1")])


@intrinsic
def _overlay(typing_context: Any, atlas: Any, source: Any, picture: Any, target: Any) -> Any:
    """Copy one vector between these offsets, but for its bytes that are 0. LLVM does not find this in a short loop."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector, byte = ir.VectorType(ir.IntType(8), VECTOR_BYTES), ir.IntType(8).as_pointer()
        over_at, under_at = (
            builder.bitcast(builder.gep(builder.bitcast(start, byte), [offset]), vector.as_pointer())
            for start, offset in (arguments[:2], arguments[2:])
        )
        over, under = builder.load(over_at, align=1), builder.load(under_at, align=1)
        clear = builder.icmp_unsigned("==", over, ir.Constant(vector, None))
        builder.store(builder.select(clear, under, over), under_at, align=1)

    return types.void(atlas, types.intp, picture, types.intp), generate


@inlined
def _stamp(atlas: Atlas, picture: Picture, start: int, number: int, side: int, left: int, top: int) -> None:
    """One of the squares that begin at the offset `start`. It touches no byte outside the picture."""
    row_bytes, begin, length = atlas.width * atlas.channels, left * atlas.channels, side * atlas.channels
    pitch, first_row, last_row = length + VECTOR_BYTES, max(top, 0), min(top + side, atlas.height)
    byte, end = max(begin, 0), min(begin + length, row_bytes)
    while byte < end:
        inside = min(byte, row_bytes - VECTOR_BYTES)
        source = start + (number * side + first_row - top) * pitch + inside - begin
        target = first_row * row_bytes + inside
        while target < last_row * row_bytes:
            _overlay(atlas, source, picture, target)
            source, target = source + pitch, target + row_bytes
        byte += VECTOR_BYTES


@inlined
def stamp_tile(atlas: Atlas, picture: Picture, theme: int, form: int, left: int, top: int) -> None:
    _stamp(atlas, picture, atlas.tiles, theme * FORM_COUNT + form, atlas.scale, left, top)


@internal
def stamp_figure(atlas: Atlas, picture: Picture, figure: int, middle: int, bottom: int) -> None:
    """`bottom` is the row under its feet."""
    side = FIGURE_TILES * atlas.scale
    _stamp(atlas, picture, atlas.figures, figure, side, middle - side // 2, bottom - side)


@internal
def fill_backdrop(atlas: Atlas, picture: Picture, theme: int, left: int, top: int) -> None:
    """From this point of it on. It repeats sideways."""
    row_bytes, period = atlas.width * atlas.channels, atlas.sky_width * atlas.channels
    start, first = atlas.backdrops + (theme * atlas.sky_height + top) * period, left * atlas.channels % period
    rows = min(atlas.height, atlas.sky_height - top)
    if period == row_bytes and not first:
        copy_bytes(atlas, start, picture, 0, rows * row_bytes)
        return
    for row in range(rows):
        byte, source = 0, first
        while byte < row_bytes:
            count = min(period - source, row_bytes - byte)
            copy_bytes(atlas, start + row * period + source, picture, row * row_bytes + byte, count)
            byte, source = byte + count, 0
