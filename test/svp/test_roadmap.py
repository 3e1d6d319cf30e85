"""The planner estimates only as much of a level as it needs."""

import numpy as np
import pytest

from mario_bringup.pipeline import make_agent
from mario_sim import Level
from mario_sim.levels.mazes import generate_maze
from mario_sim.tasks.episode import Episode, play
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tiles import Tile, feet_in
from svp_planner import roadmap
from svp_planner.estimator import Estimator


@pytest.fixture
def estimated(monkeypatch):
    """How many steps each call of the estimator gave."""
    counts, from_cells = [], Estimator.from_cells

    def counting(*arguments):
        counts.append(len(steps := from_cells(*arguments)))
        return steps

    monkeypatch.setattr(Estimator, "from_cells", counting)
    return counts


def plain(width, height=16):
    tiles = np.zeros((height, width), np.uint8)
    tiles[-1] = tiles[-2, 20::25] = Tile.STONE
    return Level.from_grids(tiles, start=feet_in((2, height - 2)))


def test_the_first_seconds_of_a_level_cost_the_same_however_long_it_is(estimated):
    totals, agent = [], make_agent("svp")
    for width in (1000, 20_000):
        estimated.clear()
        episode = Episode(EpisodeSpec.of("navigation", plain(width), (width - 1, 14), limit=100))
        play(agent, episode)
        totals.append(sum(estimated))
        assert episode.game.mario.x > 16 * 40
    assert totals[0] == pytest.approx(totals[1], rel=0.05)


@pytest.mark.parametrize("agent", ["svp", "svp-basis"])
def test_a_goal_beyond_the_horizon_is_reached(agent):
    assert play(make_agent(agent), Episode(EpisodeSpec.of("navigation", plain(500), (499, 14))))["outcome"] == "won"


def test_a_dead_end_beyond_the_horizon_is_left_again():
    """The lower way looks the shorter, but ends in a climb that only a bird could make."""
    tiles = np.zeros((40, 400), np.uint8)
    tiles[-1] = tiles[12, 12:390] = Tile.STONE
    tiles[:, 380:] = Tile.STONE
    tiles[:12, 380:] = tiles[12, 340:345] = Tile.AIR
    for row in range(15, 39, 3):
        tiles[row, 3:9] = Tile.PLATFORM
    level = Level.from_grids(tiles, start=feet_in((100, 38)))
    episode, columns = Episode(EpisodeSpec.of("navigation", level, (395, 11), limit=6000)), []
    result = play(make_agent("svp"), episode, lambda snapshot: columns.append(snapshot.mario_cell[0]))
    assert (result["outcome"], min(columns) < 12) == ("won", True)


def test_no_decision_estimates_more_than_its_allowance_and_the_plan_is_finished_later(estimated, monkeypatch):
    monkeypatch.setattr(roadmap, "_FIRST_ESTIMATES", 500)
    maze, agent, spent = generate_maze(0, "paper", 65), make_agent("svp"), []
    estimated.clear()

    def note(_):
        spent.append((sum(estimated), agent.overlay.plan[-1:] == (maze.goal,)))
        estimated.clear()

    assert play(agent, Episode(EpisodeSpec.of("navigation", maze.level)), note)["outcome"] == "won"
    assert not spent[0][1]
    assert spent[-2][1]
    assert max(count for count, _ in spent) < roadmap._LATER_ESTIMATES + 1000


def test_the_planner_gives_its_costs_and_its_reasons():
    episode, planner = Episode(EpisodeSpec.of("navigation", plain(60), (50, 14))), make_agent("svp").stages["planner"]
    planner.decide(episode.snapshot())
    costs = planner.costs_to_goal(range(10, 100))
    along = [costs[cell] for cell in planner.overlay.plan if cell[0] >= 10]
    assert (planner.replan_reason, along, along[-1]) == ("start", sorted(along, reverse=True), 0)
    assert min(column for column, _ in costs) >= 10
    episode.step(4)
    episode.move_goal((30, 14))
    planner.decide(episode.snapshot())
    assert (planner.replan_reason, planner.overlay.plan[-1]) == ("goal_moved", (30, 14))
