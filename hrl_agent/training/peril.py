"""Teaching the skill which actions are perilous, by trying them all on a copy of the world.

A death in play labels one action in hundreds of steps. This labels every action of every step.
"""

from mario_sim.controls import ACTION_KEYS, ACTIONS
from mario_sim.engine.blocks import cell, tile_at
from mario_sim.engine.roster import settle_list
from mario_sim.engine.state import SPRITE_BYTES, Buffer, World, record_at, sprite_at
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Outcome
from mario_sim.levels.java_random import JavaRandom, draw
from mario_sim.tasks import competition
from mario_sim.tasks.state import EPISODE, WORLD_OFFSET, EpisodeState
from mario_sim.tiles import Tile

SCRATCH_ROWS = 3
_LIVE, _START, _BRANCH = range(SCRATCH_ROWS)

_ESCAPES = 7
_NEAR = 120
_HEADER_BYTES = EPISODE.itemsize


@inlined
def _copy_bytes(source: Buffer, target: Buffer, first: int, last: int) -> None:
    theirs, ours = source[first:last], target[first:last]
    for index in range(len(ours)):
        ours[index] = theirs[index]


@internal
def _copy_bodies(source: Buffer, target: Buffer) -> None:
    """All but the tiles. The few that a branch changes make no difference to who gets hurt."""
    world = record_at(source, 0, EPISODE).world
    sprites = WORLD_OFFSET + world.sprites_offset
    _copy_bytes(source, target, 0, _HEADER_BYTES)
    _copy_bytes(source, target, sprites, sprites + world.listed * SPRITE_BYTES)


@inlined
def _is_near_a_pit(world: World) -> bool:
    near = False
    for column in range(cell(world.mario.x) - 7, cell(world.mario.x) + 8):
        near |= tile_at(world, column, world.height - 1) == Tile.AIR
    return near


@internal
def _is_hurt_by(episode: EpisodeState, action: int, most_steps: int) -> bool:
    """In one step or, if more are allowed, in two and then until Mario has landed."""
    world, size = episode.world, episode.world.mario.size
    for step in range(most_steps):
        competition.step(episode, ACTION_KEYS[action])
        if world.outcome != Outcome.PLAYING or world.mario.size != size or (step and world.mario.on_ground):
            break
    return world.outcome == Outcome.DEAD or world.mario.size < size or world.mario.y > 16 * world.height


@internal
def perilous_actions(buffer: Buffer, scratch: Buffer, random: JavaRandom) -> int:
    """A bit for each action that hurts Mario, or after which several random ways to go on all do."""
    live, start, branch = scratch[_LIVE], scratch[_START], scratch[_BRANCH]
    _copy_bodies(buffer, live)
    episode = record_at(live, 0, EPISODE)
    world = episode.world
    near = 0
    for index in range(world.listed):
        sprite = sprite_at(world, index)
        sprite.removed = abs(sprite.x - world.mario.x) > _NEAR or sprite.dying
        near += not sprite.removed
    if not near and not _is_near_a_pit(record_at(buffer, 0, EPISODE).world):
        return 0
    _copy_bytes(buffer, live, _HEADER_BYTES, WORLD_OFFSET + world.sprites_offset)
    settle_list(world)
    _copy_bodies(live, start)
    perils = 0
    for action in range(ACTIONS):
        if action // 4 == 1 and action & 1:  # speed changes nothing while he stands still
            perils |= (perils >> action - 1 & 1) << action
            continue
        _copy_bodies(start, live)
        perilous = _is_hurt_by(episode, action, 1)
        if not perilous:
            _copy_bodies(live, branch)
            for _ in range(_ESCAPES):
                perilous = _is_hurt_by(episode, draw(random, ACTIONS), 3)
                if not perilous:
                    break
                _copy_bodies(branch, live)
        perils |= perilous << action
    return perils
