"""Writing a PNG band by band. Pillow needs the whole picture at once, which for the largest level is 82 MB."""

import struct
import zlib
from collections.abc import Iterable
from typing import IO

import numpy as np

from mario_sim.drawing.palette import Pixels

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BITS, _WITH_PALETTE, _COMPRESSION = 8, 3, 3


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def write_png(file: IO[bytes], size: tuple[int, int], palette: bytes, bands: Iterable[Pixels]) -> None:
    """`size` is the width and the height. The bands hold indices into the palette, from the top down."""
    header, packer = struct.pack(">IIBBxxx", *size, _BITS, _WITH_PALETTE), zlib.compressobj(_COMPRESSION)
    file.write(_SIGNATURE + _chunk(b"IHDR", header) + _chunk(b"PLTE", palette))
    for band in bands:
        unfiltered = np.pad(band, ((0, 0), (1, 0)))  # each row begins with its filter's number
        file.write(_chunk(b"IDAT", packer.compress(unfiltered.data)))
    file.write(_chunk(b"IDAT", packer.flush()) + _chunk(b"IEND", b""))
