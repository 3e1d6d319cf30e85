"""The ordered list of sprites: how one is created, starts dying, and leaves."""

from mario_sim.engine.journal import mark_spawn_point
from mario_sim.engine.state import NOTHING, Sprite, World, copy_sprite, f32, sprite_at
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind, Spawn

TUMBLE_FRAMES = 100


@inlined
def is_enemy(sprite: Sprite) -> bool:
    return Kind.RED_KOOPA <= sprite.kind <= Kind.PIRANHA


@inlined
def is_koopa(sprite: Sprite) -> bool:
    return sprite.kind == Kind.RED_KOOPA or sprite.kind == Kind.GREEN_KOOPA


@internal
def create(world: World, kind: int, x: f32, y: f32, facing: int) -> Sprite:
    """A sprite at rest, which joins the list at the end of the frame. The caller gives it its first update."""
    if world.created >= world.capacity - 1:
        raise OverflowError("too many sprites at once")
    sprite = sprite_at(world, world.created)
    world.created += 1
    sprite.kind = kind
    sprite.x = sprite.previous_x = x
    sprite.y = sprite.previous_y = y
    sprite.facing = facing
    sprite.half_width = 2 if kind == Kind.PIRANHA else 4
    sprite.height = 24 if is_koopa(sprite) else 8 if kind == Kind.FIREBALL else 12
    sprite.vx = sprite.vy = sprite.age = sprite.countdown = sprite.spawn_column = sprite.spawn_row = 0
    sprite.on_ground = sprite.sliding = sprite.winged = sprite.dying = sprite.squashed = False
    sprite.carried = sprite.striking = sprite.spent = sprite.removed = False
    return sprite


@internal
def start_dying(world: World, sprite: Sprite, countdown: int) -> None:
    sprite.dying = True
    sprite.countdown = countdown
    if is_enemy(sprite):
        mark_spawn_point(world, sprite, Spawn.KILLED.value, True)


@internal
def knock_out(world: World, sprite: Sprite, push: int) -> None:
    sprite.vx = 2 * push
    sprite.vy = -5
    sprite.winged = False
    start_dying(world, sprite, TUMBLE_FRAMES)


@internal
def settle_list(world: World) -> None:
    """New sprites go to the front in the order of their creation, and removed ones leave."""
    mario = world.mario
    held = mario.held_shell
    for _ in range(world.created - world.listed):
        for index in range(world.created, 0, -1):
            copy_sprite(world, index - 1, index)
        copy_sprite(world, world.created, 0)
        held += held != NOTHING
    mario.held_shell = NOTHING
    kept = 0
    for index in range(world.created):
        sprite = sprite_at(world, index)
        if not sprite.removed:
            if index == held:
                mario.held_shell = kept
            copy_sprite(world, index, kept)
            kept += 1
        elif is_enemy(sprite):
            mark_spawn_point(world, sprite, Spawn.OUT.value, False)
    world.listed = world.created = kept
