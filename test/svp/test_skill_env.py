"""`InfiniteMario/Skill-v0`, beyond the contract that every environment keeps."""

import pickle
import sys

import gymnasium
import numpy as np
import pytest
from command import PATIENCE, start
from gymnasium.utils.env_checker import data_equivalence

from mario_bringup.pipeline import make_agent
from mario_sim.controls import IDLE
from mario_sim.errors import InputError
from svp_planner.skill_observation import observe

SKILL, FEW = "mario_sim:InfiniteMario/Skill-v0", {"terrains": 40}


def same(one, other):
    return data_equivalence(one, other, exact=True)


def steps_of(env, policy, count):
    """Each with the observation before it."""
    before = env.reset(seed=0)[0]
    for _ in range(count):
        result = env.step(policy())
        yield before, *result
        before = env.reset()[0] if result[2] or result[3] else result[0]


def at_random():
    random = np.random.default_rng(0)
    return lambda: random.integers(12)


@pytest.mark.lengthy
def test_another_process_plays_the_same_without_torch():
    code = f"""
import gymnasium, sys
print(gymnasium.make("{SKILL}", **{FEW}).reset(seed=3)[0]["observation"].tolist())
assert "torch" not in sys.modules"""
    process = start(sys.executable, "-c", code)
    expected = gymnasium.make(SKILL, **FEW).reset(seed=3)[0]["observation"].tolist()
    assert (process.communicate(timeout=PATIENCE)[0], process.returncode) == (f"{expected}\n", 0)


def test_a_state_is_restored_and_pickled_in_mid_trial():
    def future(env):
        return [(env.step(action), action == 11 and env.reset()) for action in [6, 10, 11] * 9]

    env = gymnasium.make(SKILL, **FEW).unwrapped
    env.reset(seed=4)
    env.step(IDLE)
    state, twin = env.get_state(), pickle.loads(pickle.dumps(env))
    expected = future(env)
    env.set_state(state)
    assert same(tuple(future(twin)), tuple(expected))
    assert same(tuple(future(env)), tuple(expected))
    with pytest.raises(InputError, match="other levels, physics or settings"):
        gymnasium.make(SKILL, physics={"run": 1}, **FEW).unwrapped.set_state(state)


def test_our_own_skill_does_its_task_and_observe_shows_what_the_environment_does():
    env, ours = gymnasium.make(SKILL, **FEW).unwrapped, make_agent("svp").stages["controller"]
    successes = []
    for _, after, reward, terminated, truncated, info in steps_of(env, lambda: ours.act(*env.as_played()[:2]), 1500):
        assert same(observe(*env.as_played()), after)
        assert reward == env.compute_reward(after["achieved_goal"], after["desired_goal"], info)
        if terminated or truncated:
            successes.append(info["is_success"])
            assert reward == info["won"] == info["is_success"]
    assert np.mean(successes) > 0.6  # random actions reach a quarter at most


def test_a_relabelled_goal_gives_what_the_environment_would_have():
    env = gymnasium.make(SKILL, **FEW).unwrapped
    trial, random, kinds = env._batch.trials[0], np.random.default_rng(0), set()
    for seed in range(60):
        first, state = env.reset(seed=seed)[0], env.get_state()
        actions = random.integers(12, size=3)
        results = [env.step(action) for action in actions]
        goal = results[-1][0]["achieved_goal"]
        if any(result[2] for result in results):
            continue
        env.set_state(state)
        trial["column"], trial["row"], trial["goal_type"] = *(goal[:2] + env.as_played()[2]), goal[2]
        assert not first["achieved_goal"][:2].any()
        for action, (recorded, *_) in zip(actions, results, strict=True):
            real, reward, terminated, _, _ = env.step(action)
            if terminated:  # a touch ends the step at once
                assert reward == 1
                kinds.add(goal[2])
                break
            assert same(real, recorded | {"desired_goal": goal})
            assert env.compute_reward(recorded["achieved_goal"], goal, {}) == reward == 0
        assert terminated
    assert kinds == {0, 1}


def test_compute_reward_takes_any_number_of_goals():
    achieved = np.array([[2, -1, 1], [2, -1, 0], [2, -1, 1], [2, 0, 1]], np.float32)
    desired = np.array([[2, -1, 1], [2, -1, 1], [2, -1, 0], [2, -1, 0]], np.float32)
    for env in (gymnasium.make(SKILL, **FEW).unwrapped, gymnasium.make_vec(SKILL, **FEW)):
        assert env.compute_reward(achieved, desired, [{}] * 4).tolist() == [1, 0, 1, 0]
        assert env.compute_reward(achieved.reshape(2, 2, 3), desired[0], None).tolist() == [[1, 0], [1, 0]]


def test_running_out_of_steps_truncates():
    env, age, lengths = gymnasium.make(SKILL, max_steps=3, **FEW), 0, set()
    for *_, terminated, truncated, _ in steps_of(env, at_random(), 100):
        age += 1
        assert truncated == (age == 3 and not terminated)
        if terminated or truncated:
            lengths, age = lengths | {age}, 0
    assert max(lengths) == 3


@pytest.mark.parametrize("settings", [{"terrains": 0}, {"level_seed": 1}, {"physics": {"rum": 1}}, {"max_steps": 0}])
def test_a_bad_setting_is_named(settings):
    with pytest.raises(InputError, match=f"{next(iter(settings))}|rum"):
        gymnasium.make(SKILL, **settings)
