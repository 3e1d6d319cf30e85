"""`mario train` for networks, on tiny budgets."""

import csv
import os
import signal

import pytest
from command import MARIO, mario, refusal, start, wait_until

from mario_sim.storage import load_arrays

pytest.importorskip("torch", reason="the train extra is not installed")

SMALL = (
    "--set",
    "layers=[64]",
    "--set",
    "skill.batch=256",
    "--set",
    "skill.learning_rate=0.005",
    "--set",
    "rounds=[0.5, 0.5]",
)


def test_training_learns_resumes_after_ctrl_c_and_gives_weights_that_play(tmp_path):
    (tmp_path / "physics.yaml").write_text("jump_frames: 8")
    out = tmp_path / "run"
    command = "train", "svp", "--budget", 0.003, *SMALL, "--physics", tmp_path / "physics.yaml", "--out", out
    process = start(*MARIO, *command)
    wait_until((out / "checkpoint.npz").exists)
    os.killpg(process.pid, signal.SIGINT)
    assert "the same command resumes" in process.communicate()[1]
    assert process.returncode == 130
    before = load_arrays(out / "checkpoint.npz", "SVP training", 1)[0]["curve"]
    assert "another recipe" in refusal("train", "svp", "--out", out)
    assert "525,000 decisions" in mario(*command)
    rows = list(csv.DictReader((out / "curve.csv").open()))
    assert [float(row["success"]) for row in rows[: len(before)]] == [row["success"] for row in before]
    skill = [float(row["success"]) for row in rows if row["network"] == "skill"]
    assert min(skill[-5:]) > max(skill[2:7]) + 0.1
    assert load_arrays(out / "weights.npz", "SVP weights", 1)[0]["recipe"]["physics"]["jump_frames"] == 8
    assert "won" in mario("eval", "svp", "--weights", out, "--maze", "0-9")
    assert "trained for svp, not svp-basis" in refusal("eval", "svp-basis", "--weights", out)


def test_hybrid_trains_its_networks_and_its_objectives(tmp_path):
    mario("train", "hybrid", "--budget", 0.0004, "--set", "layers=[32]", "--out", tmp_path)
    assert load_arrays(tmp_path / "tables.npz", "SARSA tables", 1)[0]["episodes"] == 2
    assert "frames" in mario("eval", "hybrid", "--weights", tmp_path, "--time-limit", 5)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--device", "abacus"), "cannot use the device 'abacus'"),
        (("--set", "skill.discont=0.5"), "unknown setting 'discont'"),
        (("--maze", "3"), "--maze does not apply"),
    ],
)
def test_bad_options_get_one_line(options, cause, tmp_path):
    assert cause in refusal("train", "svp", "--out", tmp_path, *options)
