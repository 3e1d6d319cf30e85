"""The skill's training environment."""

import numpy as np
import pytest

from svp_planner.recipes import RECIPES
from svp_planner.training.maze_env import MazeEnv
from svp_planner.training.replay_buffer import ReplayBuffer

pytestmark = pytest.mark.lengthy


def first_observations(scouted_share, training_skill):
    recipe = RECIPES["svp"].scaled(1e-5).changed(skill={"scouted_share": scouted_share})
    env = MazeEnv(recipe, 32, np.random.default_rng(0))
    env.training_skill = training_skill
    env.observe(timestep := ReplayBuffer(1, env.worlds, env.features).next_timestep())
    return timestep.features


@pytest.mark.parametrize("training_skill", [True, False])
def test_only_the_skill_is_given_scouted_waypoints(training_skill):
    """Each is known to be within reach, so they would make an estimator too hopeful."""
    plain, scouted = (first_observations(share, training_skill) for share in (0, 0.5))
    assert np.array_equal(plain, scouted) != training_skill
