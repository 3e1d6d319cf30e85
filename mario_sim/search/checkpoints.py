"""The worlds of a search's nodes, without their grids, which the engine's journal restores.

They lie in a ring of bytes, where the newest replace the oldest. One that starts near the end runs on past it.
"""

from mario_sim.engine.journal import journal_of, switch_branch
from mario_sim.engine.state import (
    SPRITE,
    SPRITE_BYTES,
    WORLD,
    WORLD_BYTES,
    Buffer,
    Sprite,
    World,
    copy_bytes,
    record_at,
)
from mario_sim.jit import inlined
from mario_sim.search.state import Search


@inlined
def save(search: Search, ring: Buffer, world: World) -> int:
    """Returns the checkpoint."""
    checkpoint, sprite_bytes = search.saved_bytes, world.listed * SPRITE_BYTES
    offset = checkpoint % search.ring_bytes
    copy_bytes(world, 0, ring, offset, WORLD_BYTES)
    copy_bytes(world, world.sprites_offset, ring, offset + WORLD_BYTES, sprite_bytes)
    search.saved_bytes += WORLD_BYTES + (sprite_bytes + 7) // 8 * 8
    search.edits = journal_of(world).edits
    return checkpoint


@inlined
def is_kept(search: Search, checkpoint: int) -> bool:
    return search.saved_bytes <= checkpoint + search.ring_bytes


@inlined
def saved_world(search: Search, ring: Buffer, checkpoint: int) -> World:
    """Only its record may be read, and its sprites through `saved_sprite`."""
    return record_at(ring, checkpoint % search.ring_bytes, WORLD)


@inlined
def saved_sprite(saved: World, index: int) -> Sprite:
    return record_at(saved, WORLD_BYTES + index * SPRITE_BYTES, SPRITE)


@inlined
def restore(search: Search, saved: World, world: World) -> None:
    switch_branch(world, saved.last_edit)
    journal_of(world).edits = search.edits  # later ones belong to a move that came to nothing
    copy_bytes(saved, 0, world, 0, WORLD_BYTES)
    copy_bytes(saved, WORLD_BYTES, world, world.sprites_offset, saved.listed * SPRITE_BYTES)
