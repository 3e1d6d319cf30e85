"""The shipped `hybrid` on the whole game."""

import pytest
from command import mario, mario_here, results_in
from reference import shared_path

from mario_bringup.pipeline import make_agent
from mario_bringup.run import resolve_run
from mario_sim import Level
from mario_sim.controls import IDLE
from mario_sim.errors import InputError
from mario_sim.tasks.episode import Episode, play
from mario_sim.tasks.options import WorldOptions
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tasks.worlds import Specs

SKY = ("-" * 44 + "\n") * 7


@pytest.fixture(scope="module")
def agent():
    return make_agent("hybrid", task="platformer")


def episode_of(text):
    return Episode(EpisodeSpec.of("platformer", Level.parse(text)))


def results(agent, **world):
    return [play(agent, Episode(spec)) for spec in Specs.of(WorldOptions(**world), "platformer")]


def wins(agent, **world):
    return sum(result["outcome"] == "won" for result in results(agent, **world))


@pytest.mark.parametrize(
    ("world", "task"),
    [
        ({}, "competition"),
        ({"seed": "3"}, "competition"),
        ({"level": "meadow"}, "platformer"),
        ({"maze": "1"}, "platformer"),
    ],
)
def test_its_default_task_follows_the_world(world, task):
    assert resolve_run("hybrid", world).task == task


def test_a_setting_of_the_other_task_is_refused():
    with pytest.raises(InputError, match="k has no effect on the task platformer"):
        make_agent("hybrid", {"k": 0.3}, "platformer")
    with pytest.raises(InputError, match="lookahead has no effect on the task competition"):
        make_agent("hybrid", {"lookahead": 3})


def test_it_wins_our_levels_courses_with_cannons_and_mazes(agent):
    assert wins(agent, level=["meadow", "orchard", "canopy", "belfry"]) == 4
    assert wins(agent, seed="0-99", difficulty=5, cannons=True) >= 90
    assert wins(agent, maze="0-19") >= 18


def test_it_wins_world_1_1_and_levels_whose_way_leads_back(agent):
    levels = shared_path("levels")
    assert wins(agent, level=[levels / "framework/original-1.txt", levels / "vglc/smb-mario-1-1.txt"]) == 2
    assert wins(agent, level=levels / "routes") >= 27


def test_an_episode_does_not_depend_on_those_before_it(agent):
    assert (
        results(agent, level=["canopy", "orchard"])[1]["keys"]
        == results(make_agent("hybrid", task="platformer"), level="orchard")[0]["keys"]
    )


def test_it_goes_for_objects_that_are_safe(agent):
    level = (
        SKY + "--------Q-----------------------------------\n" + "--------------oo-------o---------o----------\n" * 2
    )
    level += "-M" + "-" * 42 + "\n" + "X" * 44
    keen, wary = episode_of(level), episode_of(level)
    play(agent, keen)
    play(make_agent("hybrid", {"object_harm": 0}, "platformer"), wary)
    assert keen.outcome == wary.outcome == "won"
    assert keen.game.coins >= max(wary.game.coins + 2, 6)


def test_every_waypoint_is_a_place_whose_estimate_allows_for_sprites(agent):
    def first_plan(floor):
        episode = episode_of(("#" * 44 + "\n") * 12 + "-" * 44 + "\n" + floor.ljust(44, "-") + "\n" + "X" * 44)
        agent.act(episode.snapshot())
        episode.step(IDLE)
        agent.act(episode.snapshot())
        return agent.overlay

    clear = first_plan("-M")
    assert [row for _, row in clear.plan] == [13] * 4
    assert min(clear.chances) > 0.9 > 0.05 > max(clear.harms)
    for step, guarded in enumerate([first_plan("-M---y"), first_plan("-M---------y")]):
        assert guarded.chances[step] < clear.chances[step] - 0.1
        assert guarded.harms[step] > 2 * clear.harms[step]


def test_it_goes_back_for_a_run_up(agent):
    episode, columns = episode_of(SKY + "-------M" + "-" * 36 + "\n" + "X" * 8 + "-" * 9 + "X" * 27), []
    assert play(agent, episode, lambda seen: columns.append(seen.mario_cell[0]))["outcome"] == "won"
    assert min(columns) < 7


def test_it_waits_for_a_piranha(agent):
    """The roof leaves no room to jump over it. He sets off at each moment of its cycle."""
    rows = ["#" * 30] * 4 + ["-" * 8 + "#" * 6 + "-" * 16, "-" * 30, "-" * 30]
    rows += ["-" * 10 + "TT" + "-" * 18, "-----M----TT" + "-" * 18, "X" * 30]
    times = []
    for delay in range(0, 40, 3):
        episode = episode_of("\n".join(rows))
        for _ in range(delay):
            agent.act(episode.snapshot())
            episode.step(IDLE)
        start = episode.snapshot().frame
        result = play(agent, episode)
        assert result["outcome"] == "won"
        times.append(result["frames"] - start)
    assert max(times) > min(times) + 10


def test_a_goal_sends_him_back_among_enemies(agent):
    episode = episode_of(SKY + "--------#---g---#--------M-------------k----\n" + "X" * 44)
    episode.move_goal((3, 7))
    result = play(agent, episode)
    assert (result["outcome"], result["goal_moved"], episode.snapshot().mario_cell) == ("won", True, (3, 7))


@pytest.mark.lengthy
def test_its_four_nodes_play_as_eval_does_and_the_bag_verifies(tmp_path):
    pytest.importorskip("rclpy", reason="the ros extra is not installed")
    world = "--level", "orchard", "--level", "belfry"
    mario("run", "hybrid", *world, "--fast", "--out", tmp_path / "run", "--record", tmp_path / "bag")
    mario_here("eval", "hybrid", *world, "--out", tmp_path / "eval")
    assert results_in(tmp_path / "run") == results_in(tmp_path / "eval")
    assert "match" in mario_here("replay", tmp_path / "bag", "--verify")
