"""Mario's own update, and what can happen to him."""

import numpy as np

from mario_sim.controls import Key
from mario_sim.engine.movement import face_the_motion, move_sideways, move_vertically
from mario_sim.engine.roster import create
from mario_sim.engine.sprites import update_sprite
from mario_sim.engine.state import NOTHING, Mario, Sprite, World, f32, sprite_at
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind, Outcome, Size
from mario_sim.physics import FREEZE_FRAMES

_MOST_FIREBALLS = 2

# By the keys: 1 if this one is among them. The compiler would turn a test into a branch, which nothing can predict.
_HOLDS_LEFT, _HOLDS_RIGHT, _HOLDS_JUMP, _HOLDS_SPEED = (np.sign(np.arange(16) & key) for key in Key)


@inlined
def is_frozen(world: World) -> bool:
    """While it is, nothing happens to Mario."""
    return world.frozen_frames > 0 or world.outcome != Outcome.PLAYING


@internal
def resize(mario: Mario, size: int) -> None:
    mario.size = size
    mario.height = 12 if size == Size.SMALL else 24


@inlined
def _take_off(mario: Mario, lift: f32, counter: int, push: int) -> None:
    mario.push = push
    mario.lift = lift
    mario.jump_counter = counter
    mario.vy = f32(abs(counter)) * lift
    mario.on_ground = mario.sliding = False


@inlined
def _jump(world: World, held: int) -> None:
    mario, physics = world.mario, world.physics
    has_footing = mario.on_ground | mario.sliding
    if mario.jump_counter < 0 and (held or not has_footing):
        mario.vx = mario.push
        mario.vy = f32(-mario.jump_counter) * mario.lift
        mario.jump_counter += 1
    elif held + mario.may_jump + has_footing == 3:  # one branch, which is seldom taken
        world.jumps += 1
        if mario.on_ground:
            _take_off(mario, physics.jump, physics.jump_frames, 0)
        else:
            _take_off(mario, physics.wall_jump, -physics.wall_jump_frames, -6 * mario.facing)
            mario.vx = mario.push
            mario.facing = -mario.facing
    elif mario.jump_counter * held > 0:
        mario.vy = f32(mario.jump_counter) * mario.lift
        mario.jump_counter -= 1
    else:
        mario.jump_counter = 0


@inlined
def _steer(world: World, keys: int) -> None:
    mario, left, right = world.mario, _HOLDS_LEFT[keys], _HOLDS_RIGHT[keys]
    acceleration = world.physics.run if keys & Key.SPEED else world.physics.walk
    mario.vx = mario.vx + f32(-left) * acceleration + f32(right) * acceleration
    facing, can_turn = mario.facing, mario.jump_counter >= 0
    leftward = facing + (-1 - facing) * left * can_turn
    mario.facing = leftward + (1 - leftward) * right * can_turn
    if mario.sliding:
        lets_go = (left and facing == 1) or (right and leftward == -1) or not (left or right)
        mario.sliding = mario.vy >= 0 and not mario.on_ground and not lets_go


@internal
def _throw_fireball(world: World, held: int, fireballs: int) -> None:
    mario = world.mario
    if not (held and mario.may_throw and fireballs < _MOST_FIREBALLS):
        return
    facing = mario.facing
    fireball = create(world, Kind.FIREBALL.value, mario.x + f32(6 * facing), mario.y - f32(20), facing)
    fireball.vy = 4
    update_sprite(world, fireball)


@inlined
def _meet_the_edges(world: World) -> None:
    mario = world.mario
    if mario.y > 16 * world.height + 16:
        world.outcome = Outcome.DEAD.value
    if mario.x < 0:
        mario.x = mario.vx = 0
    if mario.x > world.exit_x:
        world.outcome = Outcome.WON.value
    if mario.x > 16 * world.width:
        mario.x = 16 * world.width
        mario.vx = 0


@inlined
def _carry_shell(world: World, holding_on: bool) -> None:
    mario = world.mario
    shell = sprite_at(world, mario.held_shell)
    ahead = f32(8 * mario.facing)
    shell.x = mario.x + ahead
    shell.y = mario.y - f32(2)
    if not holding_on:
        mario.held_shell = NOTHING
        shell.carried = False
        shell.facing = mario.facing
        shell.x += ahead


@inlined
def update_mario(world: World, keys: int, fireballs: int) -> None:
    mario = world.mario
    keys &= 15
    jump, speed = _HOLDS_JUMP[keys], _HOLDS_SPEED[keys]
    mario.previous_x, mario.previous_y = mario.x, mario.y
    mario.invulnerability -= mario.invulnerability > 0
    mario.was_on_ground = mario.on_ground
    face_the_motion(mario)
    _jump(world, jump)
    _steer(world, keys)
    if mario.size == Size.FIERY:
        _throw_fireball(world, speed, fireballs)
    mario.may_throw = not speed
    mario.may_jump = (mario.on_ground | mario.sliding) & (not jump)

    mario.vx = f32(0) if abs(mario.vx) < 0.5 else mario.vx
    if mario.sliding:
        mario.vy *= f32(0.5)
    mario.on_ground = False
    move_sideways(world, mario, mario.vx)
    move_vertically(world, mario, mario.vy)
    _meet_the_edges(world)

    mario.vy = np.float64(mario.vy) * world.physics.fall_drag
    mario.vx *= f32(0.89)
    if not mario.on_ground:
        mario.vy += f32(3)
    if mario.held_shell != NOTHING:
        _carry_shell(world, speed != 0)


@internal
def bounce(world: World, sprite: Sprite) -> None:
    if not is_frozen(world):
        mario = world.mario
        move_vertically(world, mario, sprite.y - sprite.height / f32(2) - mario.y)
        _take_off(mario, f32(-1.9), 8, 0)
        mario.invulnerability = 1


@internal
def _change_size(world: World, size: int) -> None:
    resize(world.mario, size)
    world.frozen_frames = FREEZE_FRAMES


@internal
def hurt(world: World, by: Sprite) -> None:
    mario = world.mario
    if is_frozen(world) or mario.invulnerability > 0:
        return
    if mario.size == Size.SMALL:
        world.outcome, world.killer = Outcome.DEAD.value, by.kind
    else:
        _change_size(world, mario.size - 1)
        mario.invulnerability = 32


@internal
def power_up(world: World, size: int) -> None:
    """A power-up that Mario does not need counts as a coin."""
    if is_frozen(world):
        return
    if world.mario.size < size:
        _change_size(world, size)
    else:
        world.coins += 1
