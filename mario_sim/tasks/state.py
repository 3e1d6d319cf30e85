"""The state of an episode: a record that ends with the world's, in the same buffer."""

from typing import Any, TypeAlias

import numpy as np

from mario_sim.engine.state import WORLD, Body, World, sprite_at
from mario_sim.jit import inlined
from mario_sim.kinds import Kind, Outcome, Size
from mario_sim.snapshot import Bodies

EpisodeState: TypeAlias = Any

REWARDS = np.dtype([(name, "f8") for name in ("step", "coin", "kill", "goal", "death")])

EPISODE = np.dtype(
    [
        ("rewards", REWARDS),
        ("limit", "i4"),  # the step (competition) or the frame (other tasks) at which time runs out
        ("steps", "i4"),
        ("coins", "i4"),  # those that have been rewarded
        ("kills", "i4"),
        ("goal_column", "i4"),
        ("goal_row", "i4"),
        ("keys", "u1"),  # of the latest action
        ("outcome", "u1"),
        ("world", WORLD),
    ],
    align=True,
)

WORLD_OFFSET = EPISODE.itemsize - WORLD.itemsize


@inlined
def begin_episode(episode: EpisodeState) -> None:
    episode.steps = episode.keys = episode.outcome = 0
    episode.coins, episode.kills = episode.world.coins, episode.world.kills


@inlined
def step_reward(episode: EpisodeState) -> float:
    """The reward of a step that does not end the episode."""
    world, rewards = episode.world, episode.rewards
    reward = rewards.step + rewards.coin * (world.coins - episode.coins) + rewards.kill * (world.kills - episode.kills)
    episode.coins, episode.kills = world.coins, world.kills
    return reward


@inlined
def end_episode(episode: EpisodeState, outcome: int) -> float:
    """The reward of the step that ends the episode."""
    episode.outcome = outcome
    return episode.rewards.goal if outcome == Outcome.WON else episode.rewards.death


@inlined
def mario_kind(world: World) -> int:
    return Kind.SMALL_MARIO.value if world.mario.size == Size.SMALL else Kind.BIG_MARIO + world.mario.size - Size.BIG


@inlined
def _show(seen: Any, body: Body, kind: int) -> None:
    seen.x, seen.y, seen.vx, seen.vy = body.x, body.y, body.vx, body.vy
    seen.kind, seen.facing, seen.on_ground = kind, body.facing, body.on_ground


@inlined
def show_mario(world: World, seen: Any) -> None:
    """Fill a BODY record with all that there is to know of Mario."""
    mario = world.mario
    _show(seen, mario, mario_kind(world))
    seen.sliding, seen.may_jump, seen.jump_counter = mario.sliding, mario.may_jump, mario.jump_counter


@inlined
def show_bodies(world: World, bodies: Bodies) -> None:
    """Mario and every sprite, into zeroed BODY records."""
    show_mario(world, bodies[0])
    for index in range(world.listed):
        sprite = sprite_at(world, index)
        _show(bodies[index + 1], sprite, sprite.kind)
        bodies[index + 1].winged = sprite.winged
