"""The shipped `hybrid` agent."""

import pytest
from command import ROOT, mario, mario_here, results_in

from hybrid_agent.routing import CoursePlanner
from mario_bringup.pipeline import make_agent
from mario_sim import Level
from mario_sim.controls import IDLE
from mario_sim.tasks.episode import Episode, play
from mario_sim.tasks.options import WorldOptions
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tasks.worlds import Specs


def test_it_wins_unseen_levels_and_takes_what_is_in_them():
    agent = make_agent("hybrid")
    results = [play(agent, Episode(spec)) for spec in Specs.of(WorldOptions(seed="0-19"), "competition")]
    assert sum(result["outcome"] == "won" for result in results) >= 18
    assert sum(result["return"] for result in results) / len(results) > 140
    assert results[-1] == play(make_agent("hybrid"), Episode(Specs.of(WorldOptions(seed="19"), "competition")[0]))


def test_the_planners_estimate_allows_for_enemies():
    def chance(enemies):
        level = Level(["-" * 30] * 10 + ["#" * 30] * 2 + ["-" * 30] + ["X" * 30] * 2, 29, enemies, start=(88, 207))
        episode, planner = Episode(EpisodeSpec.of("competition", level)), CoursePlanner()
        episode.step(IDLE)
        planner.decide(episode.snapshot(), (12, 12))
        return planner.overlay.chances[0]

    assert chance([(9, 12, "spiky", False)]) < chance([]) - 0.3


@pytest.mark.lengthy
def test_its_four_nodes_play_as_eval_does_and_one_can_be_replaced(tmp_path):
    pytest.importorskip("rclpy", reason="the ros extra is not installed")
    world = "--seed", "1-2", "--difficulty", 2
    mario("run", "hybrid", *world, "--fast", "--out", tmp_path / "run")
    mario_here("eval", "hybrid", *world, "--out", tmp_path / "eval")
    assert results_in(tmp_path / "run") == results_in(tmp_path / "eval")

    graph = (
        (ROOT / "config/hybrid.yaml")
        .read_text()
        .replace("executable: objective", f"executable: {ROOT}/test/hybrid/onward.py")
    )
    (tmp_path / "mine.yaml").write_text(graph)
    (tmp_path / "flat.txt").write_text("-" * 40 + "\n" * 12 + "--M\n" + "X" * 40 + "\n" + "X" * 40)
    assert "won after" in mario("run", tmp_path / "mine.yaml", "--level", tmp_path / "flat.txt", "--fast")
