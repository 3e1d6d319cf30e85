"""One contract, for every environment and form of observation."""

import copy
import pickle
import warnings
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from reference import recorded

from mario_sim import Level
from mario_sim.controls import IDLE, action_index
from mario_sim.errors import InputError
from mario_sim.tiles import Tile

COURSE, MAZE = "mario_sim:InfiniteMario/Course-v0", "mario_sim:InfiniteMario/Maze-v0"
PLATFORMER = "mario_sim:InfiniteMario/Platformer-v0"
SHORT = Level(["------", "------", "XXXXXX"], exit=4)
TALL = Level(["-" * 30] * 39 + ["X" * 30], exit=28, enemies=[(12, 38, "spiky", True)], start=(40, 600))
VARIANTS = {
    "courses": (COURSE, {"difficulty": 5, "max_steps": 40}),
    "flat courses": (COURSE, {"level_seed": [0, 7, -3], "difficulty": 9, "max_steps": 40, "flat": True}),
    "given levels": (COURSE, {"levels": [SHORT, TALL], "max_steps": 30}),
    "mazes": (MAZE, {"level_seed": range(5), "max_steps": 25}),
    "flat mazes": (MAZE, {"level_seed": 3, "max_steps": 25, "flat": True}),
    "platformer": (PLATFORMER, {"difficulty": 9, "cannons": True, "max_steps": 40}),
    "flat platformer": (PLATFORMER, {"levels": [SHORT, TALL], "max_steps": 40, "flat": True}),
    "navigating levels": (MAZE, {"levels": [SHORT, TALL], "max_steps": 25}),
}
WITH_TRIALS = VARIANTS | {"trials": ("mario_sim:InfiniteMario/Skill-v0", {"terrains": 40, "scouted_share": 0.2})}
every_task, every_variant = (
    pytest.mark.parametrize(("name", "settings"), variants.values(), ids=variants)
    for variants in (VARIANTS, WITH_TRIALS)
)


def same(one, other):
    return data_equivalence(one, other, exact=True)


def rollout(env, steps):
    results = []
    for action in np.random.default_rng(1).integers(12, size=steps):
        results.append(env.step(action))
        if results[-1][2] or results[-1][3]:
            results.append(env.reset())
    return tuple(results)


@every_variant
def test_check_env_has_no_warning(name, settings):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(name, render_mode="rgb_array", **settings).unwrapped)


@every_variant
@pytest.mark.parametrize(
    ("mode", "threads", "limit"),
    [
        (AutoresetMode.NEXT_STEP, 1, None),
        (AutoresetMode.NEXT_STEP, 3, 17),
        (AutoresetMode.SAME_STEP, 3, None),
        (AutoresetMode.SAME_STEP, 1, 17),
        (AutoresetMode.DISABLED, 1, 26),
    ],
)
def test_vector_equals_sync_across_episode_ends(name, settings, mode, threads, limit):
    make = partial(gymnasium.make_vec, name, num_envs=5, max_episode_steps=limit, **settings)
    ours = make(threads=threads, autoreset_mode=mode)
    theirs = make(vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode})
    assert not isinstance(ours, gymnasium.vector.SyncVectorEnv)
    assert ours.metadata["autoreset_mode"] == mode
    assert same(ours.reset(seed=0), theirs.reset(seed=0))
    ends = 0
    for actions in np.random.default_rng(0).integers(12, size=(90, 5)):
        result = ours.step(actions)
        assert same(result, theirs.step(actions))
        ends += (ended := result[2] | result[3]).sum()
        if mode == AutoresetMode.DISABLED and ended.any():
            assert same(ours.reset(options={"reset_mask": ended}), theirs.reset(options={"reset_mask": ended}))
    assert ends >= 10
    assert result[0] in ours.observation_space
    options = {"reset_mask": np.array([True, False, True, False, False]), "level_seed": 1}
    assert same(ours.reset(options=options), theirs.reset(options=options))


def test_with_no_autoreset_a_world_waits_at_its_end():
    envs = gymnasium.make_vec(COURSE, num_envs=2, autoreset_mode="Disabled", max_episode_steps=3)
    envs.reset()
    *_, last, later = (envs.step([[11], [11]]) for _ in range(4))
    assert same(later[0], last[0])
    assert (later[1].tolist(), later[3].tolist()) == ([0, 0], [True, True])


@every_variant
def test_a_reset_takes_a_level_and_refuses_other_options(name, settings):
    for env in (gymnasium.make(name, **settings), gymnasium.make_vec(name, **settings)):
        assert [env.reset(options={"level_seed": level})[1]["level"] for level in (1, 0, 1)] == [1, 0, 1]
        state = env.get_state()
        for options, cause in (({"level": 1}, "unknown option 'level'"), ({"level_seed": 0.5}, "whole number")):
            with pytest.raises(InputError, match=cause):
                env.reset(seed=1, options=options)
        assert same(env.get_state(), state)


@pytest.mark.parametrize(("name", "seed", "called"), [(COURSE, -7, "seed -7"), (MAZE, 5000, "maze 5000")])
def test_any_seed_can_be_asked_for_and_holds_for_one_episode(name, seed, called):
    env, expected = gymnasium.make(name, level_seed=3), gymnasium.make(name, level_seed=seed).reset()
    assert same(env.reset(options={"level_seed": seed}), expected)
    assert (expected[1]["level_name"], env.reset()[1]["level"]) == (called, 3)
    envs = gymnasium.make_vec(name, num_envs=2, level_seed=3)
    assert envs.reset(options={"level_seed": [4, seed]})[1]["level"].tolist() == [4, seed]


def test_info_tells_progress_the_level_and_the_cause_of_a_loss():
    pit = Level(["------------"] * 3 + ["XXXX-------X"], exit=11)
    guarded = Level(["--------------", "---oo---------", "X" * 14], exit=13, enemies=[(9, 1, "spiky", False)])
    env = gymnasium.make(PLATFORMER, levels=[pit, guarded, "meadow"])
    for level, cause, coins in ((0, "pit", 0), (1, "spiky", 2)):
        env.reset(options={"level_seed": level})
        while not (result := env.step(action_index(1)))[2]:
            assert "cause" not in result[4]
        progress = {"x": env.game.mario.x, "y": env.game.mario.y, "coins": coins, "kills": 0}
        assert result[4] == progress | {"level": level, "level_name": f"level {level}", "won": False, "cause": cause}
    assert env.reset(options={"level_seed": 2})[1]["level_name"] == "meadow"
    with pytest.raises(InputError, match="from 0 to 2"):
        env.reset(options={"level_seed": 3})


def test_a_step_or_a_picture_needs_a_reset():
    env = gymnasium.make(COURSE, render_mode="rgb_array")
    before = env.get_state()
    env.reset()
    env.set_state(before)
    for call in (partial(env.step, 0), env.render, partial(gymnasium.make_vec(COURSE).step, [0])):
        with pytest.raises(gymnasium.error.ResetNeeded):
            call()


@every_variant
def test_a_reset_forgets_the_past_and_kept_observations_stay(name, settings):
    used, fresh = gymnasium.make(name, **settings), gymnasium.make(name, **settings)
    first, _ = used.reset(seed=9)
    kept = copy.deepcopy(first)
    rollout(used, 77)
    assert same(first, kept)
    assert same(used.reset(seed=0), fresh.reset(seed=0))
    assert same(rollout(used, 90), rollout(fresh, 90))


@every_task
def test_state_is_saved_restored_and_pickled_in_mid_jump(name, settings):
    env = gymnasium.make(name, **settings)
    env.reset(seed=4)
    while not env.game.mario.may_jump:
        env.step(IDLE)
    env.step(action_index(0, jump=True))
    assert not env.game.mario.on_ground
    state, twin = env.get_state(), pickle.loads(pickle.dumps(env))
    future = rollout(env, 90)
    assert same(rollout(twin, 90), future)
    env.set_state(state)
    assert same(rollout(env, 90), future)


def blank(width, height):
    return Level(["-" * width] * (height - 1) + ["X" * width], exit=width - 2)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"levels": blank(100, 20)}, {"levels": blank(20, 100)}),
        ({}, {"difficulty": 1}),
        ({"level_seed": range(5)}, {"level_seed": range(6)}),
        ({}, {"physics": {"run": 1}}),
        ({}, {"rewards": {"coin": 2}}),
        ({}, {"max_steps": 9}),
    ],
)
def test_a_state_of_other_levels_or_settings_is_refused(ours, theirs):
    for make in (gymnasium.make, gymnasium.make_vec):
        env, twin, other = (make(COURSE, **settings).unwrapped for settings in (ours, ours, theirs))
        twin.reset()
        other.reset()
        env.set_state(twin.get_state())
        with pytest.raises(ValueError, match="other levels, physics or settings"):
            env.set_state(other.get_state())


def test_seed_zero_is_a_fixed_level_and_no_seed_draws_levels():
    fixed, drawn = gymnasium.make(COURSE, level_seed=0), gymnasium.make(COURSE)
    assert [fixed.reset()[1]["level"] for _ in range(3)] == [0, 0, 0]
    assert fixed.unwrapped.game.rows == Level.generate(0).rows
    seeds = [drawn.reset()[1]["level"] for _ in range(3)]
    assert len(set(seeds)) == 3
    assert drawn.unwrapped.game.rows == Level.generate(seeds[-1]).rows


def test_running_out_of_steps_truncates_and_winning_terminates():
    env = gymnasium.make(COURSE, levels=SHORT, max_steps=9)
    env.reset()
    assert [env.step(IDLE)[1:4] for _ in range(9)] == [(-0.01, False, False)] * 8 + [(-10, False, True)]
    env.reset()
    while not (result := env.step(action_index(1, speed=True)))[2]:
        assert not result[3]
    assert (*result[1:4], result[4]["won"], result[4]["cause"]) == (100, True, False, True, None)


def test_in_a_crowd_the_farthest_sprites_are_left_out():
    enemies = [(column, row, "goomba", False) for column in range(6, 21) for row in (9, 11, 13)]
    env = gymnasium.make(COURSE, levels=Level(["-" * 40] * 14 + ["X" * 40], exit=38, enemies=enemies))
    sprites, game = env.reset()[0]["sprites"], env.unwrapped.game
    nearest = sorted(game.sprites, key=lambda s: (s.x - game.mario.x) ** 2 + (s.y - game.mario.y) ** 2)[:31]
    assert len(game.sprites) == 45
    assert sprites[1:, 2].tolist() == [s.x / 16 for s in game.sprites if s in nearest]


@pytest.mark.parametrize(("width", "height"), [(15, 40), (16, 1), (17, 16), (33, 33), (50, 17)])
def test_the_whole_level_is_observed_and_padded_with_stone(width, height):
    tiles = np.random.default_rng(width).integers(len(Tile), size=(height, width))
    env = gymnasium.make(PLATFORMER, levels=[Level.from_grids(tiles, exit=width), blank(35, 20)])
    shown = env.reset(options={"level_seed": 0})[0]["tiles"]
    padding = (0, max(20 - height, 0)), (0, max(35 - width, 0))
    assert np.array_equal(shown, np.pad(tiles, padding, constant_values=Tile.STONE))


def test_recorded_observations():
    for record in recorded("episodes"):
        course = {key: record[key] for key in ("difficulty", "theme", "max_steps")}
        env = gymnasium.make(COURSE, level_seed=record["seed"], **course)
        env.reset()
        for step in record["steps"]:
            observation, reward, terminated, truncated, _ = env.step(action_index(*step["action"]))
            assert (reward, terminated or truncated) == (pytest.approx(step["reward"], abs=1e-9), step["terminal"])
            if not step["terminal"]:
                count = len(step["sprites"])
                assert np.array_equal(observation["sprites"][:count, 1:], np.float32(step["sprites"])[:, 1:])
                assert (observation["sprites"][count:, 0] == -1).all()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"level_seed": []}, "level_seed"),
        ({"level_seed": 1.5}, "level_seed"),
        ({"instance": 10}, "no instance 10"),
        ({"difficulty": -1}, "difficulty"),
        ({"max_steps": 0}, "max_steps"),
        ({"physics": {"gravity": 1}}, "gravity"),
        ({"levels": "missing.txt"}, "missing.txt"),
        ({"levels": SHORT, "level_seed": 1}, "do not go together"),
        ({"levels": SHORT, "difficulty": 5}, "levels and difficulty do not go together"),
        ({"family": "caves", "cannons": True}, "family and cannons do not go together"),
    ],
)
def test_bad_settings_are_named(settings, cause):
    with pytest.raises(InputError, match=cause):
        gymnasium.make(COURSE, **settings)


def test_an_action_may_come_in_an_array():
    env, results = gymnasium.make(COURSE), []
    for action in (11, np.int8(11), np.array(11), np.array([11]), [11], np.array([[11.0]])):
        env.reset(seed=0)
        results.append(env.step(action))
    assert all(same(result, results[0]) for result in results)


@pytest.mark.parametrize("settings", [{"autoreset_mode": "same"}, {"max_episode_steps": 0}, {"threads": 0}])
def test_bad_settings_of_a_vector_are_named(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        gymnasium.make_vec(COURSE, **settings)


def test_bad_actions_are_refused():
    env, vector = gymnasium.make(COURSE).unwrapped, gymnasium.make_vec(COURSE, num_envs=2)
    env.reset()
    vector.reset()
    singles = [(env.step, action) for action in (12, -1, 0.5, None, "3", np.array([1, 2]))]
    for step, action in (*singles, (vector.step, [0, 12]), (vector.step, [0])):
        with pytest.raises(InputError, match="from 0 to 11"):
            step(action)
