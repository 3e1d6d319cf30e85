"""One frame of the game, phase by phase."""

from mario_sim.controls import Key
from mario_sim.engine.contacts import strike, touch, touches_mario
from mario_sim.engine.mario import update_mario
from mario_sim.engine.roster import settle_list
from mario_sim.engine.spawning import SCREEN_PIXELS, spawn_in_view
from mario_sim.engine.sprites import update_sprite
from mario_sim.engine.state import WORLD, Buffer, World, f32, record_at, sprite_at
from mario_sim.jit import compiled, inlined, internal
from mario_sim.kinds import Kind, Outcome

_MARGIN = 64


@inlined
def camera_x(world: World) -> f32:
    """The left edge of the screen, in pixels."""
    return min(max(world.mario.x - f32(SCREEN_PIXELS / 2), f32(0)), f32(16 * world.width - SCREEN_PIXELS))


@inlined
def _remove_strays(world: World, camera: f32) -> int:
    """Remove the sprites that are far off the screen, and count the fireballs that stay."""
    fireballs = 0
    for index in range(world.listed):
        sprite = sprite_at(world, index)
        across = -_MARGIN <= sprite.x - camera <= SCREEN_PIXELS + _MARGIN
        if across and -_MARGIN <= sprite.y <= 16 * world.height + _MARGIN:
            fireballs += sprite.kind == Kind.FIREBALL
        else:
            sprite.removed = True
    return fireballs


@inlined
def _stand_still(world: World) -> None:
    world.mario.previous_x, world.mario.previous_y = world.mario.x, world.mario.y
    for index in range(world.listed):
        sprite = sprite_at(world, index)
        sprite.previous_x, sprite.previous_y = sprite.x, sprite.y


@inlined
def _update_bodies(world: World, keys: int, fireballs: int) -> None:
    for index in range(world.listed):
        update_sprite(world, sprite_at(world, index))
    update_mario(world, keys, fireballs)


@inlined
def _make_contacts(world: World, keys: int) -> None:
    striking = False
    for index in range(world.created):
        sprite = sprite_at(world, index)
        striking |= sprite.striking
        if index < world.listed and touches_mario(world, sprite):
            touch(world, index, keys & Key.SPEED != 0)
    if striking:
        strike(world)


@inlined
def _list_has_changed(world: World) -> bool:
    changed = world.created > world.listed
    for index in range(world.listed):
        changed |= sprite_at(world, index).removed
    return changed


@internal
def play_frame(world: World, keys: int) -> None:
    """A game that is over stays as it is."""
    if world.outcome != Outcome.PLAYING:
        return
    world.frames += 1
    camera = camera_x(world)
    fireballs = _remove_strays(world, camera)
    if world.frozen_frames > 0:
        world.frozen_frames -= 1
        _stand_still(world)
    else:
        world.clock += 1
        spawn_in_view(world, camera)
        _update_bodies(world, keys, fireballs)
        _make_contacts(world, keys)
    if world.created and _list_has_changed(world):
        settle_list(world)


@compiled
def play_frame_in(buffer: Buffer, keys: int) -> None:
    play_frame(record_at(buffer, 0, WORLD), keys)
