"""The skill's training environment, whole and in shards."""

import numpy as np
import pytest

from svp_planner.recipes import RECIPES
from svp_planner.training.env import Timestep
from svp_planner.training.maze_env import MazeEnv
from svp_planner.training.replay_buffer import ReplayBuffer
from svp_planner.training.shards import ShardedEnv

pytestmark = pytest.mark.lengthy

PLAIN = RECIPES["svp"].scaled(1e-5).changed(terrain="distorted")
SCOUTED = PLAIN.changed(skill={"scouted_share": 0.5})


def env_of(recipe, worlds):
    return MazeEnv(recipe, worlds, np.random.default_rng(worlds))


def played(env, training_skill):
    env.training_skill, buffer = training_skill, ReplayBuffer(20, env.worlds, env.features)
    for tick in range(20):
        env.observe(timestep := buffer.next_timestep())
        timestep.actions[:] = tick % 12
        env.play(timestep, 6)
    return buffer.ring


def test_shards_play_as_they_would_apart():
    together = played(ShardedEnv([env_of(SCOUTED, worlds) for worlds in (3, 5)]), True)
    apart = [played(env_of(SCOUTED, worlds), True) for worlds in (3, 5)]
    for name in Timestep._fields:
        assert np.array_equal(getattr(together, name), np.hstack([getattr(shard, name) for shard in apart]))


@pytest.mark.parametrize("training_skill", [True, False])
def test_only_the_skill_is_given_scouted_waypoints(training_skill):
    """Each is known to be within reach, so they would make an estimator too hopeful."""
    plain, scouted = (played(env_of(recipe, 8), training_skill).features for recipe in (PLAIN, SCOUTED))
    assert np.array_equal(plain, scouted) != training_skill
