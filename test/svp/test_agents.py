"""The shipped SVP agents, and A*."""

from itertools import pairwise

import pytest
from reference import shared_path

from mario_bringup.pipeline import make_agent
from mario_sim import Game, Level
from mario_sim.controls import IDLE
from mario_sim.physics import CLASSIC
from mario_sim.tasks.episode import Episode, play
from mario_sim.tasks.options import WorldOptions
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tasks.worlds import Specs
from mario_sim.tiles import feet_in


def wins(agent, **world):
    player = make_agent(agent)
    return [play(player, Episode(spec))["outcome"] == "won" for spec in Specs.of(WorldOptions(**world), "navigation")]


@pytest.mark.parametrize(
    ("agent", "family", "least"),
    [
        ("svp", "familiar", 58),
        ("svp", "held-out", 57),
        ("svp-basis", "paper", 55),
        ("svp-flexi", "paper", 53),
        ("astar", "paper", 35),
    ],
)
def test_agents_solve_mazes(agent, family, least):
    assert sum(wins(agent, maze="0-59", family=family)) >= least


def test_svp_beats_the_paper_on_a_part_of_the_benchmark():
    specs, agent = (
        Specs.of(WorldOptions(tasks=shared_path("reference/mazes.jsonl.gz")), "navigation"),
        make_agent("svp"),
    )
    assert sum(play(agent, Episode(specs[index]))["outcome"] == "won" for index in range(200)) >= 197


@pytest.mark.parametrize("theme", ["overground", "castle"])
def test_svp_crosses_courses(theme):
    assert all(wins("svp", seed="0-4", difficulty=8, theme=theme, cannons=True))


def test_keys_replay_on_a_plain_game_and_do_not_depend_on_earlier_episodes():
    specs, agent = list(Specs.of(WorldOptions(maze="0-5"), "navigation")), make_agent("svp")
    results = [play(agent, Episode(spec)) for spec in specs]
    assert results[-1] == play(make_agent("svp"), Episode(specs[-1]))
    game = Game(specs[0].level, CLASSIC)
    for keys in results[0]["keys"]:
        game.frame(int(keys, 16))
    assert (game.mario.x // 16, game.mario.y // 16) == specs[0].goal


def test_the_papers_agents_keep_exploring_and_still_play_a_maze_the_same_way_twice():
    specs = list(Specs.of(WorldOptions(maze="0-4", family="paper"), "navigation"))
    first, again, greedy = (
        [play(agent, Episode(spec))["keys"] for spec in specs]
        for agent in (make_agent("svp-flexi"), make_agent("svp-flexi"), make_agent("svp-flexi", {"epsilon": 0}))
    )
    assert first == again != greedy


def test_a_fall_longer_than_the_window_needs_waypoints_in_the_air():
    level = Level(["#-----#", "###-###", *["###-###"] * 25, "#-----#", "#######"], start=feet_in((1, 0)))
    spec, blind = EpisodeSpec.of("navigation", level, (5, 27)), make_agent("svp", {"air_waypoints": False})
    assert play(make_agent("svp"), Episode(spec))["outcome"] == "won"
    episode = Episode(spec)
    episode.step(IDLE)
    assert (blind.act(episode.snapshot()), blind.overlay.label) == (IDLE, "no_path")


def test_a_plan_does_not_rest_in_the_air_over_a_pit_that_it_can_jump():
    level = Level(["-" * 40] * 13 + ["X" * 8 + "-" * 6 + "X" * 6 + "-" * 6 + "X" * 14], start=feet_in((2, 12)))
    agent, rows = make_agent("svp"), set()
    episode = Episode(EpisodeSpec.of("navigation", level, (38, 12)))
    result = play(agent, episode, lambda _: rows.update(level.rows[-1][column] for column, _ in agent.overlay.plan))
    assert (result["outcome"], rows) == ("won", {"X"})


def test_mario_does_not_linger_on_a_waypoint():
    def stands_on_its_waypoint(episode):
        snapshot = episode.snapshot()
        return agent.overlay.plan[:1] == (snapshot.mario_cell,) and bool(snapshot.bodies[0]["on_ground"])

    agent = make_agent("svp")
    for spec in Specs.of(WorldOptions(maze="100-199", family="held-out"), "navigation"):
        episode, lingering = Episode(spec), 0
        while episode.outcome == "playing":
            action = agent.act(episode.snapshot())
            lingering = lingering + 1 if stands_on_its_waypoint(episode) else 0
            assert lingering <= 4
            episode.step(action)


def test_the_planner_copes_with_mario_beyond_its_map():
    """As he can be in one of `hybrid`'s detours."""
    snapshot = Episode(
        EpisodeSpec.of("navigation", Level(["-" * 20, "X" * 20], start=feet_in((2, 0))), (12, 0))
    ).snapshot()
    bodies, planner = snapshot.bodies.copy(), make_agent("svp").stages["planner"]
    bodies["x"], bodies["on_ground"] = 16 * 21, True
    assert (planner.decide(snapshot._replace(bodies=bodies)), planner.overlay.label) == (None, "no_path")


def test_the_replanning_threshold_decides_when_a_step_has_failed():
    def plans(k):
        agent, seen = make_agent("svp-basis", {"k": k}), []
        for spec in Specs.of(WorldOptions(maze="0-3", family="paper"), "navigation"):
            play(agent, Episode(spec), lambda _: seen.append(agent.stages["planner"]._failures))
        return sum(after > before for before, after in pairwise(seen))

    assert plans(1) > 3 * plans(0)


def test_astar_walks_into_a_dead_end_unless_its_budget_sees_round_it():
    rows = ["#" * 30, "#" + "-" * 28 + "#", "#-" + "#" * 28, "#" + "-" * 28 + "#", "#" * 30]
    spec = EpisodeSpec.of("navigation", Level(rows, start=feet_in((20, 1))), (25, 3))
    outcomes = [play(make_agent("astar", {"nodes": nodes}), Episode(spec))["outcome"] for nodes in (200, 200_000)]
    assert outcomes == ["timeout", "won"]
