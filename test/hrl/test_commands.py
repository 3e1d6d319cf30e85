"""`mario train` for tables, and `mario reproduce`."""

import csv
import json

import pytest
from command import mario, mario_here, results_in
from PIL import Image
from training import refused, train

from hrl_agent.agent import SarsaAgent

WORLD = "--seed", "3-4", "--difficulty", 1


def rows_in(folder):
    return list(csv.DictReader((folder / "episodes.csv").open()))


@pytest.mark.lengthy
def test_a_resumed_run_equals_an_unbroken_one_for_any_number_of_jobs(tmp_path):
    whole, resumed = tmp_path / "whole", tmp_path / "resumed"
    mario("train", "hrl", *WORLD, "--episodes", 30, "--runs", 2, "--out", whole, "--jobs", 2)
    for episodes in (11, 30):
        train("hrl", *WORLD, "--episodes", episodes, "--runs", 2, "--out", resumed)
    rows = rows_in(whole)
    assert rows == rows_in(resumed)
    assert list(rows[0]) == ["run", "episode", "return", "steps", "outcome"]
    assert [(row["run"], row["episode"]) for row in rows] == [(str(run), str(n)) for run in range(2) for n in range(30)]
    assert json.loads((whole / "episodes.json").read_text())["format"] == 1
    assert Image.open(whole / "curve.png").width > 500
    assert "another world" in refused("hrl", "--seed", 5, "--out", whole)
    assert "frames" in mario_here("eval", "hrl", "--seed", 99, "--weights", whole / "run-1")


def test_training_goes_on_with_the_settings_of_its_starting_tables(here):
    train("hrl", "--episodes", 1, "--set", "threat_range=5", "--set", "patience=9", "--out", "first")
    train("hrl", "--episodes", 1, "--weights", "first", "--set", "patience=7", "--out", "second")
    settings = SarsaAgent("hrl", weights="second").settings
    assert (settings.threat_range, settings.patience) == (5, 7)


@pytest.mark.lengthy
def test_learning_over_ros_equals_training(tmp_path):
    pytest.importorskip("rclpy", reason="the ros extra is not installed")
    world = "--seed", 121, "--difficulty", 1, "--episodes", 8
    train("hrl", *world, "--out", tmp_path / "trained")
    learning = "--weights", "none", "--set", f"save={tmp_path}/played"
    mario("run", "hrl", *world, "--fast", *learning, "--out", tmp_path / "out")
    assert [result["return"] for result in results_in(tmp_path / "out")] == [
        float(row["return"]) for row in rows_in(tmp_path / "trained")
    ]
    assert mario_here("eval", "hrl", "--weights", tmp_path / "played") == mario_here(
        "eval", "hrl", "--weights", tmp_path / "trained"
    )


@pytest.mark.parametrize(
    ("paper", "options", "figures", "published"), [("hrl", ("--runs", 2), "34", "149.48"), ("svp", (), "678", "97.1%")]
)
@pytest.mark.lengthy
def test_reproduce_draws_the_figures_and_prints_the_table(paper, options, figures, published, tmp_path):
    table = mario_here("reproduce", paper, "--episodes", 6, *options, "--jobs", 1, "--out", tmp_path)
    assert published in table
    assert (tmp_path / "table.md").read_text().strip() in table
    assert all(len(Image.open(tmp_path / f"figure{number}.png").getcolors(1 << 24)) > 50 for number in figures)
