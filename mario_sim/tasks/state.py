"""The state of an episode, a record that ends with the world's in the same buffer, and the steps that tasks share."""

from typing import Any, TypeAlias

import numpy as np

from mario_sim.engine.blocks import cell
from mario_sim.engine.frame import play_frame
from mario_sim.engine.state import WORLD, World
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Outcome

EpisodeState: TypeAlias = Any

MOST_STEP_FRAMES = 16
REWARDS = np.dtype([(name, "f8") for name in ("step", "coin", "kill", "goal", "death")])

EPISODE = np.dtype(
    [
        ("rewards", REWARDS),
        ("history", "u8"),  # a hex digit for the keys of each of the latest frames
        ("limit", "i4"),  # when time runs out: see `Task.limit_frames`
        ("steps", "i4"),
        ("coins", "i4"),  # those that have been rewarded
        ("kills", "i4"),
        ("goal_column", "i4"),
        ("goal_row", "i4"),
        ("step_frames", "u1"),
        ("idle_frames", "u1"),
        ("keys", "u1"),  # of the latest action
        ("outcome", "u1"),
        ("theme", "u1"),  # its index in THEMES, for pictures
        ("world", WORLD),
    ],
    align=True,
)

WORLD_OFFSET = EPISODE.itemsize - WORLD.itemsize
NO_GOAL = -1000
"""The column and the row of the goal in an episode that has none."""


@inlined
def play_keys(episode: EpisodeState, keys: int) -> None:
    """One frame, kept for the episode's result."""
    episode.history = episode.history << np.uint64(4) | np.uint64(keys)
    play_frame(episode.world, keys)


@internal
def begin_episode(episode: EpisodeState) -> None:
    """On a world that has just begun."""
    for _ in range(episode.idle_frames):
        play_keys(episode, 0)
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
def is_in_cell(world: World, column: int, row: int) -> bool:
    return cell(world.mario.x) == column and cell(world.mario.y) == row and world.mario.y >= 0


@internal
def hold_keys(episode: EpisodeState, keys: int) -> float:
    """One step, cut short by the frame that ends the episode. Returns its reward."""
    world = episode.world
    episode.steps += 1
    episode.keys = keys
    for _ in range(episode.step_frames):
        play_keys(episode, keys)
        if is_in_cell(world, episode.goal_column, episode.goal_row):
            return end_episode(episode, Outcome.WON.value)
        if world.outcome != Outcome.PLAYING:
            return end_episode(episode, world.outcome)
        if world.frames >= episode.limit:
            return end_episode(episode, Outcome.TIMEOUT.value)
    return step_reward(episode)
