"""Sprites that touch Mario, and shells and fireballs that strike other sprites."""

from mario_sim.engine.mario import bounce, hurt, is_frozen, power_up
from mario_sim.engine.roster import TUMBLE_FRAMES, create, is_enemy, is_koopa, knock_out, start_dying
from mario_sim.engine.sprites import update_sprite
from mario_sim.engine.state import NOTHING, Sprite, World, f32, sprite_at
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind, Size

_SQUASHED_FRAMES = 10


@inlined
def touches_mario(world: World, sprite: Sprite) -> bool:
    mario = world.mario
    reach = 8 if sprite.kind == Kind.PIRANHA else 12 if is_enemy(sprite) else 16
    near = abs(mario.x - sprite.x) < reach and -sprite.height < mario.y - sprite.y < mario.height
    return near and not (sprite.dying or sprite.carried or sprite.kind == Kind.FIREBALL)


@inlined
def _stomp_enemy(world: World, enemy: Sprite) -> None:
    bounce(world, enemy)
    if enemy.winged:
        enemy.winged = False
        enemy.vy = 0
        return
    if not is_frozen(world):
        world.kills += 1
    start_dying(world, enemy, _SQUASHED_FRAMES)
    enemy.squashed = enemy.kind != Kind.PIRANHA
    if is_koopa(enemy):
        shell = create(world, Kind.SHELL.value, enemy.x, enemy.y, 0)
        shell.vy = -5
        update_sprite(world, shell)


@inlined
def _down_bullet(world: World, bullet: Sprite) -> None:
    bullet.vx = 0
    bullet.vy = 1
    start_dying(world, bullet, TUMBLE_FRAMES)


@inlined
def _touch_still_shell(world: World, index: int, stomp: bool, speed: bool) -> None:
    mario, shell = world.mario, sprite_at(world, index)
    if not is_frozen(world):
        if speed:
            shell.carried = True
            mario.held_shell = index
        elif stomp:
            bounce(world, shell)
        else:
            mario.invulnerability = 1
    shell.facing = mario.facing


@internal
def touch(world: World, index: int, speed: bool) -> None:
    """The sprite at `index` touches Mario, who may be holding the speed key."""
    mario, sprite = world.mario, sprite_at(world, index)
    stomp = mario.vy > 0 and mario.y - sprite.y <= 0 and not (mario.on_ground and mario.was_on_ground)
    if sprite.kind == Kind.MUSHROOM or sprite.kind == Kind.FLOWER:
        power_up(world, Size.BIG.value if sprite.kind == Kind.MUSHROOM else Size.FIERY.value)
        sprite.removed = True
    elif sprite.kind == Kind.SHELL and sprite.facing == 0:
        _touch_still_shell(world, index, stomp, speed)
    elif not stomp or sprite.kind == Kind.SPIKY:
        hurt(world, sprite)
    elif sprite.kind == Kind.SHELL:
        bounce(world, sprite)
        sprite.vx = sprite.facing = 0
    elif sprite.kind == Kind.BULLET:
        bounce(world, sprite)
        _down_bullet(world, sprite)
    else:
        _stomp_enemy(world, sprite)


@inlined
def _wreck(world: World, index: int) -> None:
    shell = sprite_at(world, index)
    shell.carried = shell.striking = False
    if world.mario.held_shell == index:
        world.mario.held_shell = NOTHING
    knock_out(world, shell, -shell.facing)


@inlined
def _shell_hits(world: World, index: int, target_index: int) -> None:
    target = sprite_at(world, target_index)
    if is_enemy(target):
        knock_out(world, target, sprite_at(world, index).facing)
        world.kills += 1
    elif target.kind == Kind.BULLET:
        _down_bullet(world, target)
    elif target.kind == Kind.SHELL:
        _wreck(world, target_index)
    else:
        return
    if target.kind == Kind.SHELL or world.mario.held_shell == index:
        _wreck(world, index)


@inlined
def _fireball_hits(world: World, fireball: Sprite, target: Sprite) -> None:
    fireball.spent = is_enemy(target) or target.kind == Kind.SHELL or target.kind == Kind.BULLET
    killed = is_enemy(target) and target.kind != Kind.SPIKY
    if killed or (target.kind == Kind.SHELL and target.facing == 0):
        knock_out(world, target, fireball.facing)
    world.kills += killed


@internal
def strike(world: World) -> None:
    """Every striking shell, then every striking fireball, is tested against the other sprites."""
    for kind in (Kind.SHELL, Kind.FIREBALL):
        for index in range(world.created):
            striker = sprite_at(world, index)
            if striker.kind != kind:
                continue
            for target_index in range(world.listed):
                if not striker.striking or striker.spent:
                    break
                target = sprite_at(world, target_index)
                overlaps = (
                    abs(striker.x - target.x) < f32(16) and -target.height < striker.y - target.y < striker.height
                )
                if target_index == index or target.dying or not overlaps:
                    continue
                if kind == Kind.SHELL:
                    _shell_hits(world, index, target_index)
                else:
                    _fireball_hits(world, striker, target)
