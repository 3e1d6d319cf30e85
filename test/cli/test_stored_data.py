"""Files from released versions, which every later release must open. Never rewrite the samples."""

import shutil

import pytest
import yaml
from command import ROOT, mario_here, results_in
from training import train

from mario_bringup.pipeline import make_agent
from mario_sim import Game, Level
from mario_sim.storage import load_arrays
from mario_sim.tasks.episode import Episode, play
from mario_sim.tasks.options import WorldOptions
from mario_sim.tasks.worlds import Specs

SAMPLES = ROOT / "test/samples/format-1"


def test_results_replay():
    (result,) = results_in(SAMPLES / "results.jsonl")
    game = Game(Level.generate(result["id"]))
    for keys in result["keys"]:
        game.frame(int(keys, 16))
    assert (game.outcome, game.frames) == (result["outcome"], result["frames"])


@pytest.mark.parametrize(("version", "episodes"), [(1, "1 episode"), (2, "4 episodes")])
def test_results_verify(version, episodes):
    assert f"{episodes} match" in mario_here("replay", SAMPLES.parent / f"format-{version}/results.jsonl", "--verify")


def test_a_forfeit_verifies():
    sample = SAMPLES.parent / "format-2/forfeit.jsonl"
    assert results_in(sample)[0]["outcome"] == "forfeit"
    assert "1 episode match" in mario_here("replay", sample, "--verify")


def test_every_field_of_a_result_is_documented_and_still_written(here):
    samples = results_in(SAMPLES.parent / "format-2/results.jsonl")
    pages = "".join((ROOT / "docs" / name).read_text() for name in ("command.md", "solving.md"))
    assert [field for sample in samples for field in sample if f"`{field}`" not in pages] == []
    mario_here("eval", "svp", "--out", "out")
    assert {*results_in(SAMPLES / "results.jsonl")[0], *samples[0]} <= {*results_in(here / "out")[0]}


def test_tables_play_and_resume(tmp_path):
    shutil.copytree(SAMPLES / "hrl", tmp_path / "hrl")
    train("hrl", "--episodes", 4, "--out", tmp_path / "hrl")
    assert (tmp_path / "hrl/episodes.csv").read_text().startswith((SAMPLES / "hrl/episodes.csv").read_text())
    assert make_agent("hrl", {"weights": str(SAMPLES / "hrl")}).stages["agent"]._learner.table.size[0] > 100


@pytest.mark.parametrize(
    ("agent", "sample", "settings"),
    [
        ("svp", "svp", {}),
        ("svp", "svp-ranges", {}),
        ("svp", "estimator", {"controller": "walker:Walker"}),
        ("hybrid", "hybrid-whole-game", {}),
    ],
)
def test_weights_play(agent, sample, settings):
    task = "platformer" if agent == "hybrid" else "navigation"
    spec = Specs.of(WorldOptions(maze="0", time_limit=1), task)[0]
    assert play(make_agent(agent, {"weights": SAMPLES / sample, **settings}, task), Episode(spec))["frames"] > 0


def test_a_checkpoint_resumes(tmp_path):
    pytest.importorskip("torch", reason="the train extra is not installed")
    shutil.copytree(SAMPLES / "svp", tmp_path / "svp")
    recipe = load_arrays(SAMPLES / "svp/checkpoint.npz", "SVP training", 1)[0]["recipe"]
    (tmp_path / "recipe.yaml").write_text(yaml.safe_dump(recipe))
    assert "23,000 decisions" in train("svp", "--settings", tmp_path / "recipe.yaml", "--out", tmp_path / "svp")


@pytest.mark.parametrize("version", [1, 2])
def test_a_bag_verifies(version):
    pytest.importorskip("rclpy", reason="the ros extra is not installed")
    assert "match" in mario_here("replay", SAMPLES.parent / f"format-{version}/bag", "--verify")
