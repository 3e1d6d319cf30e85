"""`mario train` for networks, on tiny budgets."""

import csv
import os
import signal
from statistics import mean

import pytest
from command import MARIO, start, wait_until
from training import refused, settings, train

from mario_bringup.pipeline import make_agent
from mario_sim import Level
from mario_sim.errors import InputError
from mario_sim.storage import load_arrays
from mario_sim.tasks.episode import Episode, play
from mario_sim.tasks.options import WorldOptions
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tasks.worlds import Specs
from mario_sim.tiles import feet_in
from svp_planner.agents import SHIPPED
from svp_planner.controller import Controller
from svp_planner.model import load_model

pytest.importorskip("torch", reason="the train extra is not installed")
pytestmark = pytest.mark.lengthy

SMALL = settings("layers=[64]", "skill.batch=256", "skill.learning_rate=0.005", "rounds=[0.5, 0.5]")


def test_training_learns_resumes_after_ctrl_c_and_gives_weights_that_play(tmp_path):
    (tmp_path / "physics.yaml").write_text("jump_frames: 8")
    out = tmp_path / "run"
    command = "svp", "--budget", 0.003, *SMALL, "--physics", tmp_path / "physics.yaml", "--out", out
    process = start(*MARIO, "train", *command, "--jobs", 1)
    wait_until((out / "checkpoint.npz").exists)
    os.killpg(process.pid, signal.SIGINT)
    assert "the same command resumes" in process.communicate()[1]
    assert process.returncode == 130
    before = load_arrays(out / "checkpoint.npz", "SVP training", 1)[0]["curve"]
    assert "another recipe" in refused("svp", "--out", out)
    assert "525,000 decisions" in train(*command)
    rows = list(csv.DictReader((out / "curve.csv").open()))
    assert [float(row["success"]) for row in rows[: len(before)]] == [row["success"] for row in before]
    skill = [float(row["success"]) for row in rows if row["network"] == "skill"]
    assert mean(skill[-5:]) > mean(skill[2:7]) + 0.15  # means, since the moment of the interrupt changes each sample
    assert load_arrays(out / "weights.npz", "SVP weights", 1)[0]["recipe"]["physics"]["jump_frames"] == 8
    agent = make_agent("svp", {"weights": out})
    mazes = Specs.of(WorldOptions(maze="0-29", family="paper", physics=tmp_path / "physics.yaml"), "navigation")
    assert sum(play(agent, Episode(spec))["outcome"] == "won" for spec in mazes) >= 6  # untrained, it wins none
    with pytest.raises(InputError, match="trained for svp, not svp-basis"):
        make_agent("svp-basis", {"weights": out})


def test_training_can_start_from_weights_with_another_window(tmp_path):
    start = "--weights", SHIPPED / "svp", "--budget", 1e-5, *settings("rounds=[1]", "skill.learning_rate=1e-9")
    train("svp", *start, *settings("sight.behind=5", "sight.above=7"), "--out", tmp_path / "wider")
    old, new = (Controller(load_model("svp", folder, "skill")) for folder in (None, tmp_path / "wider"))
    level = Level(["-" * 30] * 9 + ["X" * 9 + "---" + "X" * 18], start=feet_in((7, 8)))
    snapshot = Episode(EpisodeSpec.of("navigation", level, (29, 8))).snapshot()
    waypoints = [(column, row) for column in range(2, 16) for row in (4, 6, 8)]
    assert [new.act(snapshot, each) for each in waypoints] == [old.act(snapshot, each) for each in waypoints]
    assert "other layers" in refused("svp", *start, *settings("layers=[64]"), "--out", tmp_path / "small")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--device", "abacus"), "cannot use the device 'abacus'"),
        (("--set", "skill.discont=0.5"), "unknown setting 'discont'"),
        (("--maze", "3"), "--maze does not apply"),
    ],
)
def test_bad_options_get_one_line(options, cause, tmp_path):
    assert cause in refused("svp", "--out", tmp_path, *options)
