"""How each sprite moves in a frame."""

import numpy as np

from mario_sim.engine.blocks import rise
from mario_sim.engine.movement import face_the_motion, move_sideways, move_vertically
from mario_sim.engine.state import Sprite, World, f32
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind
from mario_sim.physics import WALKING_SPEED

_RISING_FRAMES = 9


@internal
def _walk(world: World, sprite: Sprite, speed: f32) -> None:
    sprite.vx = f32(sprite.facing) * speed
    if move_sideways(world, sprite, sprite.vx):
        if sprite.kind == Kind.FIREBALL:
            sprite.spent = True
            sprite.vy = -5
        else:
            sprite.facing = -sprite.facing
    sprite.on_ground = False
    move_vertically(world, sprite, sprite.vy)


@inlined
def _fall(sprite: Sprite, drag: f32, gravity: f32) -> None:
    sprite.vy *= drag
    if not sprite.on_ground:
        sprite.vy += gravity


@inlined
def _update_walker(world: World, walker: Sprite) -> None:
    _walk(world, walker, f32(WALKING_SPEED))
    if walker.winged:
        _fall(walker, f32(0.95), f32(0.6))
        if walker.on_ground:
            walker.vy = -10
    else:
        _fall(walker, f32(0.85), f32(2))


@inlined
def piranha_home(row: int) -> int:
    return 16 * row + 24


@inlined
def _update_piranha(world: World, piranha: Sprite) -> None:
    home = piranha_home(piranha.spawn_row)
    if piranha.y >= home:
        piranha.y = home
        piranha.age += 1
        piranha.vy = -8 if piranha.age > 40 and int(abs(world.mario.x - piranha.x)) > 24 else 0
    else:
        piranha.age = 0
    piranha.y += piranha.vy
    piranha.vy = f32(np.float64(piranha.vy) * 0.9) + f32(0.1)


@inlined
def _update_shell(world: World, shell: Sprite) -> None:
    face_the_motion(shell)
    shell.striking = shell.facing != 0
    _walk(world, shell, f32(11))
    shell.vx *= f32(0.89)
    _fall(shell, f32(0.85), f32(2))


@inlined
def _update_fireball(world: World, fireball: Sprite) -> None:
    if fireball.spent:
        fireball.removed = True
        return
    fireball.striking = True
    _walk(world, fireball, f32(8))
    if fireball.on_ground:
        fireball.vy = -10
    _fall(fireball, f32(0.95), f32(1.5))


@inlined
def _update_dying(sprite: Sprite) -> None:
    sprite.countdown -= 1
    if sprite.countdown == 0:
        sprite.removed = True
    if not sprite.squashed:
        sprite.x += sprite.vx
        sprite.y += sprite.vy
        sprite.vy = f32(np.float64(sprite.vy) * 0.95) + f32(1)


@internal
def update_sprite(world: World, sprite: Sprite) -> None:
    sprite.previous_x, sprite.previous_y = sprite.x, sprite.y
    sprite.striking = sprite.carried
    if sprite.carried:
        return
    if sprite.dying:
        _update_dying(sprite)
    elif sprite.kind == Kind.PIRANHA:
        _update_piranha(world, sprite)
    elif sprite.kind == Kind.SHELL:
        _update_shell(world, sprite)
    elif sprite.kind == Kind.FIREBALL:
        _update_fireball(world, sprite)
    elif sprite.kind == Kind.BULLET:
        sprite.x += f32(4 * sprite.facing)
    elif (sprite.kind == Kind.MUSHROOM or sprite.kind == Kind.FLOWER) and sprite.age < _RISING_FRAMES:
        rise(sprite)
    elif sprite.kind != Kind.FLOWER:
        _update_walker(world, sprite)
