"""`mario train hybrid`, on tiny budgets."""

import csv
import shutil
from statistics import mean

import pytest
import yaml
from command import ROOT
from training import settings, train

from hybrid_agent.recipe import CourseRecipe
from mario_bringup.pipeline import make_agent
from mario_sim.storage import load_arrays
from mario_sim.tasks.episode import Episode, play
from mario_sim.tasks.options import WorldOptions
from mario_sim.tasks.worlds import Specs

pytest.importorskip("torch", reason="the train extra is not installed")
pytestmark = pytest.mark.lengthy

SAMPLES = ROOT / "test/samples/format-1"
SMALL = settings("layers=[64]", "eyes=[16]", "rounds=[1]", "estimator.decisions=1")
HASTY = settings(
    "skill.batch=256",
    "skill.learning_rate=0.005",
    "skill.rollout=4",
    "skill.entropy_weight=0.01",
    "skill.reckless_share=1",
    "skill.drill_share=0.1",
)


def returns_with(weights, seeds):
    agent, specs = make_agent("hybrid", {"weights": weights}), WorldOptions(seed=seeds, time_limit=60)
    return [play(agent, Episode(spec))["return"] for spec in Specs.of(specs, "competition")]


def test_the_skill_and_the_objectives_learn(tmp_path):
    """A skill that does not learn reaches under a fifth of its waypoints, and earns about -13."""
    train("hybrid", "--task", "competition", "--budget", 0.002, *SMALL, *HASTY, "--out", tmp_path)
    assert float(list(csv.DictReader((tmp_path / "curve.csv").open()))[-1]["success"]) > 0.45
    assert mean(returns_with(tmp_path, "0-19")) > 3
    header, tables = load_arrays(tmp_path / "tables.npz", "SARSA tables", 1)
    assert header["episodes"] == 7
    assert len(set(tables["values"][:, 0].tolist())) > 3


def test_the_whole_games_skill_learns_and_one_command_trains_both(tmp_path):
    """A skill that does not learn wins none of these levels."""
    train("hybrid", "--budget", 0.0025, *SMALL, *HASTY, "--out", tmp_path)
    assert len(returns_with(tmp_path, "0")) == 1
    # This training leaves the estimator untrained and the skill reckless, so he plays without estimates or caution.
    agent = make_agent(
        "hybrid", {"weights": tmp_path, "harm_weight": 0, "object_harm": 0, "caution": 1.5}, "platformer"
    )
    specs = Specs.of(WorldOptions(seed="0-19", time_limit=60), "platformer")
    assert sum(play(agent, Episode(spec))["outcome"] == "won" for spec in specs) >= 3
    assert load_arrays(tmp_path / "platformer/tables.npz", "SARSA tables", 1)[0]["episodes"] == 4


def test_released_weights_play():
    assert len(returns_with(SAMPLES / "hybrid", "0")) == 1


def test_a_released_checkpoint_resumes_from_its_stored_recipe(tmp_path):
    shutil.copytree(SAMPLES / "hybrid-interrupted", tmp_path / "run")
    before = load_arrays(tmp_path / "run/checkpoint.npz", "SVP training", 1)[0]
    (tmp_path / "recipe.yaml").write_text(yaml.safe_dump(before["recipe"]))
    assert "25,000 decisions" in train("hybrid", "--settings", tmp_path / "recipe.yaml", "--out", tmp_path / "run")
    after = load_arrays(tmp_path / "run/checkpoint.npz", "SVP training", 1)[0]
    assert after["curve"][: len(before["curve"])] == before["curve"]
    assert CourseRecipe(**after["recipe"]) == CourseRecipe(**before["recipe"])
