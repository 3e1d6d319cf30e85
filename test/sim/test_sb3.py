"""The adapter for Stable-Baselines3, against that library's own vector of single environments."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

from mario_sim.errors import InputError

pytest.importorskip("stable_baselines3", reason="the bench extra is not installed")

from stable_baselines3.common.vec_env import DummyVecEnv

from mario_sim.envs.sb3 import MarioVecEnv, make_vec_env

COURSE, SKILL = "mario_sim:InfiniteMario/Course-v0", "mario_sim:InfiniteMario/Skill-v0"


def same(one, other):
    return data_equivalence(dict(one), dict(other), exact=True)


@pytest.mark.parametrize(
    ("name", "settings"), [(COURSE, {"difficulty": 9, "max_steps": 30}), (SKILL, {"terrains": 40})]
)
def test_it_equals_a_dummy_vec_env(name, settings):
    ours = MarioVecEnv(*(gymnasium.make_vec(name, count, autoreset_mode="SameStep", **settings) for count in (2, 3)))
    theirs = DummyVecEnv([lambda: gymnasium.make(name, **settings)] * 5)
    for envs in (ours, theirs):
        envs.seed(7)
        envs.set_options([{}, {}, {}, {"level_seed": 2}, {}])
    assert same(ours.reset(), theirs.reset())
    ends = 0
    for actions in np.random.default_rng(0).integers(12, size=(70, 5)):
        assert ours.reset_infos == theirs.reset_infos
        (observations, *rest, infos), (expected, *expected_rest, expected_infos) = (
            ours.step(actions),
            theirs.step(actions),
        )
        assert same(observations, expected)
        assert data_equivalence(rest, expected_rest, exact=True)
        assert all(map(same, infos, expected_infos))
        ends += rest[1].sum()
    assert ends >= 10


def test_episodes_are_monitored_and_goals_can_be_relabelled():
    envs = make_vec_env(SKILL, 2, 0, {"terrains": 40, "max_steps": 1}, {"info_keywords": ("is_success",)})
    goals = envs.reset()["desired_goal"]
    assert envs.step(np.zeros(2, int))[3][0]["episode"].keys() == {"r", "l", "t", "is_success"}
    assert envs.env_method("compute_reward", goals, goals, None, indices=[0])[0].tolist() == [1, 1]


def test_another_autoreset_mode_is_refused():
    with pytest.raises(InputError, match="SAME_STEP"):
        MarioVecEnv(gymnasium.make_vec(COURSE))
