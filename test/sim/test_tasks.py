"""The platformer task, and a task and an agent from outside our packages."""

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from toys import Runner

from mario_bringup.pipeline import make_agent
from mario_sim import Game, Level, Physics, register_environment
from mario_sim.controls import ACTION_KEYS, IDLE, action_index
from mario_sim.kinds import Kind
from mario_sim.tasks.episode import Episode, play
from mario_sim.tasks.spec import EpisodeSpec

PLATFORMER = "mario_sim:InfiniteMario/Platformer-v0"
RIGHT = action_index(1)


def platformer(text, **changes):
    return Episode(EpisodeSpec.of("platformer", Level.parse(text), **changes))


def test_each_action_holds_its_keys_for_two_frames_with_none_before():
    episode = platformer("-----M-----F\nXXXXXXXXXXXX")
    assert episode.snapshot().frame == 0
    for action in range(12):
        episode.step(action)
    assert episode.keys == "".join(f"{keys:x}" * 2 for keys in ACTION_KEYS)


@pytest.mark.parametrize("seed", range(4))
def test_keys_replay_on_a_game_and_the_environment_agrees(seed):
    level, snapshots = Level.generate(seed, difficulty=4, cannons=True), []
    result = play(Runner(), Episode(EpisodeSpec.of("platformer", level)), snapshots.append)
    game = Game(level, physics=Physics(fall_drag=0.85))
    for keys in result["keys"]:
        assert game.outcome == "playing"
        game.frame(int(keys, 16))
    assert game.outcome == result["outcome"]
    assert (snapshots[0].tiles == level.tiles).all()
    env = gymnasium.make(PLATFORMER, level_seed=seed, difficulty=4, cannons=True)
    env.reset()
    steps = [env.step(Runner().act(snapshot)) for snapshot in snapshots[:-1]]
    assert [step[1] for step in steps] == [snapshot.reward for snapshot in snapshots[1:]]
    assert [step[2] for step in steps] == [False] * (len(steps) - 1) + [True]


def test_bullets_are_in_view():
    text = "---------*---\n-M-------*--F\nXXXXXXXXXXXXX"
    episode, env = platformer(text), gymnasium.make(PLATFORMER, levels=Level.parse(text))
    env.reset()
    while Kind.BULLET not in episode.snapshot().bodies["kind"]:
        episode.step(IDLE)
        observation = env.step(IDLE)[0]
    assert Kind.BULLET in observation["sprites"][:, 0]


def test_a_killed_sprite_is_out_of_view():
    episode = platformer("---M-----F\n----------\n--#g#-----\nXXXXXXXXXX")
    while not episode.game.kills:
        episode.step(IDLE)
    assert episode.reward == pytest.approx(1 - 0.004)
    assert (len(episode.game.sprites), len(episode.snapshot().bodies)) == (1, 1)


@pytest.mark.parametrize(("floor", "outcome", "last"), [("XXXXXXXXX", "won", 100), ("XXXX-----", "dead", -10)])
def test_rewards_are_the_competitions_at_the_same_cost_a_second(floor, outcome, last):
    episode = platformer(f"-Mo--------F\n{floor}XXX")
    while episode.outcome == "playing":
        episode.step(RIGHT)
    assert (episode.outcome, episode.reward) == (outcome, last)
    assert episode.total_reward == pytest.approx(last + 1 - 0.01 / 5 * 2 * (episode.steps - 1))


def test_a_goal_ends_the_episode():
    episode = platformer("-M---------F\nXXXXXXXXXXXX", goal=(4, 0))
    while episode.outcome == "playing":
        episode.step(RIGHT)
    assert (episode.outcome, episode.snapshot().mario_cell) == ("won", (4, 0))


@pytest.mark.parametrize(("width", "seconds"), [(10, 64), (100, 100)])
def test_the_time_limit_grows_with_the_level(width, seconds):
    episode = platformer(f"{'-M':-<{width - 1}}F\n{'X' * width}")
    while episode.outcome == "playing":
        episode.step(IDLE)
    assert (episode.outcome, episode.frames, episode.reward) == ("timeout", 25 * seconds, -10)


def test_a_task_and_a_two_stage_agent_from_outside_play_in_process_and_in_gymnasium():
    episode, snapshots = Episode(EpisodeSpec.of("toy_task:Dash", Level.generate(3))), []
    start = episode.game.mario.x
    result = play(make_agent("toys:TWO_STAGES"), episode, snapshots.append)
    assert (result["outcome"], result["frames"], result["keys"][:24]) == ("timeout", 75, "aaa666666666aaa666111666")
    assert result["return"] == pytest.approx(episode.game.mario.x - start, abs=1e-3)

    register_environment("Dash-v0", "toy_task:Dash")
    check_env(gymnasium.make("Dash-v0").unwrapped, skip_render_check=True)
    envs = gymnasium.make_vec("Dash-v0", num_envs=2, level_seed=3)
    envs.reset()
    for keys, snapshot in zip(result["keys"][::3], snapshots[1:], strict=True):
        observations, rewards, _, truncated, _ = envs.step(["1a6".index(keys)] * 2)
        assert (observations["tiles"] == snapshot.tiles).all()
        assert (rewards == snapshot.reward).all()
    assert truncated.all()
