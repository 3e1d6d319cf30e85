"""Every change to a world's grids, and the journal of them that a search may ask for.

Each edit names the one before it, so the edits of all a search's branches form a tree. A branch is known by its last
edit, and going from one to another costs only the edits in which they differ, whatever the size of the level.
"""

from typing import Any

import numpy as np

from mario_sim.engine.state import SPRITE_BYTES, WORLD, Buffer, Sprite, World, cells_of, record_at
from mario_sim.jit import inlined, internal, kernel
from mario_sim.tiles import SOLID

JOURNAL = np.dtype([("edits", "i4"), ("room", "i4")])
"""Its head. The edits follow, and are numbered from 1: 0 stands for the level as it began."""
EDIT = np.dtype([("previous", "i4"), ("cell", "i4"), ("flipped_bits", "u1")], align=True)
EDIT_BYTES = EDIT.itemsize


@inlined
def journal_of(world: World) -> Any:
    return record_at(world, world.journal_offset, JOURNAL)


@inlined
def _edit_at(world: World, number: int) -> Any:
    return record_at(world, world.journal_offset + number * EDIT_BYTES, EDIT)


@kernel
def open_journal(buffer: Buffer, sprites: int, edits: int) -> None:
    """Begin one, or enlarge it, in a buffer that has room for this many sprites and then this many edits."""
    world = record_at(buffer, 0, WORLD)
    if not world.journal_offset:
        world.capacity, world.journal_offset = sprites, world.sprites_offset + sprites * SPRITE_BYTES
        journal_of(world).edits = 0
    journal_of(world).room = edits


@internal
def _write(world: World, cell: int, value: int) -> None:
    if world.journal_offset:
        journal = journal_of(world)
        if journal.edits == journal.room:
            raise OverflowError("too many changes at once")
        journal.edits += 1
        edit = _edit_at(world, journal.edits)
        edit.previous, edit.cell, edit.flipped_bits = world.last_edit, cell, cells_of(world)[cell] ^ value
        world.last_edit = journal.edits
    cells_of(world)[cell] = value


@inlined
def write_tile(world: World, column: int, row: int, tile: int) -> None:
    world.tiles_written += 1
    _write(world, column * world.height + row, tile)


@inlined
def mark_spawn_point(world: World, enemy: Sprite, bit: int, is_set: bool) -> None:
    cell = (world.width + enemy.spawn_column) * world.height + enemy.spawn_row
    _write(world, cell, cells_of(world)[cell] & ~bit | bit * is_set)


@inlined
def switch_branch(world: World, last_edit: int) -> None:
    """Make the grids as they were just after an edit. Flipping bits both undoes and redoes, in any order."""
    one, other = world.last_edit, last_edit
    while one != other:
        edit = _edit_at(world, max(one, other))
        cells_of(world)[edit.cell] ^= edit.flipped_bits
        one, other = edit.previous, min(one, other)
    world.last_edit = last_edit


@inlined
def blocks_changed_since(world: World, earlier_edit: int) -> int:
    """How many tiles have become solid, or ceased to be."""
    count, number = 0, world.last_edit
    while number != earlier_edit:
        edit = _edit_at(world, number)
        if edit.cell < world.width * world.height:
            tile = cells_of(world)[edit.cell]
            count += SOLID[tile] != SOLID[tile ^ edit.flipped_bits]
        number = edit.previous
    return count
