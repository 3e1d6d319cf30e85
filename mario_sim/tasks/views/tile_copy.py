"""Copying tiles, which the engine keeps by columns, into an observation, which has them by rows.

Byte by byte, that costs as much as playing the step. So squares of 16 by 16 are transposed in vector registers, which
Numba cannot be made to do from Python. The instructions are LLVM's portable ones.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from mario_sim.engine.state import WORLD_BYTES, World, address_in, tiles_of
from mario_sim.jit import inlined
from mario_sim.tiles import Grid, Tile

_SIDE = 16


def _vector(values: Any, bits: int = 8) -> Any:
    return ir.VectorType(ir.IntType(bits), _SIDE)(values)


def _transposed(builder: Any, lines: list[Any]) -> list[Any]:
    """Four perfect shuffles of the two halves."""
    half = _SIDE // 2
    weaves = [_vector([at // 2 + at % 2 * _SIDE + first for at in range(_SIDE)], 32) for first in (0, half)]
    for _ in range(4):
        lines = [builder.shuffle_vector(lines[at], lines[at + half], weave) for at in range(half) for weave in weaves]
    return lines


def _looked_up(builder: Any, line: Any, table: tuple[int, ...]) -> Any:
    """LLVM makes one instruction of the look-ups in each 16 entries of the table."""
    places, result = builder.and_(line, _vector(_SIDE - 1)), _vector(0)
    for first in range(0, len(table), _SIDE):
        entries, found = _vector([*table[first:], *[0] * _SIDE][:_SIDE]), _vector(0)
        for lane in map(ir.IntType(32), range(_SIDE)):
            entry = builder.extract_element(entries, builder.extract_element(places, lane))
            found = builder.insert_element(found, entry, lane)
        result = builder.select(builder.icmp_unsigned(">=", line, _vector(first)), found, result) if first else found
    return result


def _square_copier(table: tuple[int, ...]) -> Any:
    @intrinsic
    def copy_square(typing_context: Any, source: Any, source_stride: Any, target: Any, stride: Any, rows: Any) -> Any:
        """It reads 16 columns of 16 bytes, and writes the first `rows` of their rows."""

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            source, source_stride, target, stride, rows = arguments

            def line_at(start: Any, stride: Any, number: int) -> Any:
                address = builder.gep(start, [builder.mul(stride, stride.type(number))])
                return builder.bitcast(address, _vector(0).type.as_pointer())

            columns = [builder.load(line_at(source, source_stride, at), align=1) for at in range(_SIDE)]
            for at, row in enumerate(_transposed(builder, columns)):
                with builder.if_then(builder.icmp_signed(">", rows, rows.type(at)), likely=True):
                    builder.store(_looked_up(builder, row, table) if table else row, line_at(target, stride, at), 1)

        return types.void(source, types.intp, target, types.intp, types.intp), generate

    return copy_square


def tiles_copier(codes: Grid) -> Any:
    """`codes` has what to show for each tile."""
    table = tuple(codes.tolist())
    copy_square = _square_copier(() if table == tuple(Tile) else table)

    @inlined
    def copy_tiles(world: World, left: int, top: int, width: int, height: int, target: Grid) -> None:
        """A part of the level, to the top left of `target`."""
        if width < _SIDE:
            for row in range(height):
                for column in range(width):
                    target[row, column] = codes[tiles_of(world)[top + row, left + column]]
            return
        for row in range(0, height, _SIDE):
            for first in range(0, width, _SIDE):
                # The last square overlaps the one before it. It may read on into the spawn points, which is harmless.
                column = min(first, width - _SIDE)
                source = address_in(world, WORLD_BYTES + (left + column) * world.height + top + row)
                corner = address_in(target, row * target.strides[0] + column)
                copy_square(source, world.height, corner, target.strides[0], height - row)

    return copy_tiles
