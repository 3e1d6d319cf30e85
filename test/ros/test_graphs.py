"""Whole graphs, as real processes."""

import json
import os
import pty
import shutil
import sys

import pytest
from command import MARIO, PATIENCE, ROOT, group_of, mario, mario_here, refusal, results_in
from PIL import Image

pytest.importorskip("rclpy", reason="the ros extra is not installed")
from mario_sim.errors import InputError
from mario_sim.ros import topics


@pytest.mark.parametrize(
    "arguments",
    [
        ("svp", "--maze", "0-19"),
        ("svp-basis", "--maze", "0-3", "--set", "k=0.3", "--set", "controller=walker:Walker", "--set", "foresight=3"),
        ("astar", "--maze", "0-3", "--set", "nodes=300"),
        ("toys:Runner", "--level", "belfry", "--level", "canopy", "--time-limit", "20"),
        ("toys:TWO_STAGES", "--maze", "0-2", "--set", "tiles=2", "--set", "hop_every=3"),
    ],
    ids=lambda arguments: arguments[0],
)
def test_run_and_eval_give_the_same_keys(arguments, tmp_path):
    mario_here("eval", *arguments, "--out", tmp_path / "eval")
    line = mario("run", *arguments, "--fast", "--out", tmp_path / "run", "--record", tmp_path / "bag")
    results = results_in(tmp_path / "run")
    assert results == results_in(tmp_path / "eval")
    assert line.startswith(f"{arguments[0]}: won ")
    assert line.count("\n") == 1
    snapshots = sum(result["steps"] + 1 for result in results)
    assert f" {snapshots} snapshots of {len(results)} episodes match" in mario_here(
        "replay", tmp_path / "bag", "--verify"
    )
    if arguments[0] == "toys:TWO_STAGES":
        assert "to load it, add --task toy_task:Dash" in refusal("replay", tmp_path / "run", "--verify")


def test_the_demo_is_three_processes_drawn_live_with_a_gif(bench, tmp_path):
    ours, theirs = pty.openpty()
    run = bench.mario("run", "svp", "--gif", tmp_path / "demo.gif", stdout=theirs)
    os.close(theirs)
    screen = os.read(ours, 1)
    nodes = {line.split()[1].rpartition("/")[2] for line in group_of(run).values() if "--ros-args" in line}
    assert nodes == {"simulator", "planner", "controller"}
    while b"GIF in" not in screen:
        screen += os.read(ours, 65536)
    bench.finish(run)
    assert all(text in screen for text in (b"M>" if b"M>" in screen else b"<M", b"()", b"|>", b"svp: won after"))
    assert Image.open(tmp_path / "demo.gif").n_frames > 15


def test_the_example_node_plays_against_the_simulator_alone(bench, tmp_path):
    example = ROOT / "docs/examples/agent_node.py"
    assert len(example.read_text().splitlines()) < 40
    (tmp_path / "wall.txt").write_text(
        "-" * 30 + "\n" * 5 + "-M--------#------------------------F\n" + "X" * 24 + "--" + "X" * 12
    )
    run = bench.mario("run", ROOT / "config/sim.yaml", "--level", tmp_path / "wall.txt", "--fast")
    bench.start(sys.executable, example, "--ros-args", "-r", f"__ns:={bench.namespace}")
    assert "won after" in bench.finish(run)[0]


def test_a_users_class_and_node_get_their_settings_and_the_time_to_save(bench, here):
    """Side by side, since most of the time is waiting."""
    (here / "mine.yaml").write_text(
        "simulator: {ros__parameters: {executable: simulator, seed: 3, time_limit: 2}}\n"
        f"mine: {{ros__parameters: {{executable: {ROOT}/test/toy_node.py}}}}\n"
    )
    values = {"a={a: 1}": {"a": 1}, "b=[]": [], "c=null": None, "d=[1,2.5]": [1, 2.5], "e=1e-3": 0.001, "f='1'": "1"}
    settings = [part for each in (*values, "diary=2024", "seconds=6") for part in ("--set", each)]
    diarist = bench.mario("run", "toys:Diarist", "--fast", "--time-limit", 1, *settings)
    node = bench.start(*MARIO, "run", "mine.yaml", "--fast", "--out", "out", "--set", "look=3")
    bench.finish(diarist)
    assert json.loads((here / "2024").read_text()) == {typed[0]: value for typed, value in values.items()}
    node.communicate(timeout=PATIENCE)
    (result,) = results_in(here / "out")
    assert (node.returncode, result["id"], result["settings"], result["keys"][-1]) == (0, 3, {"look": 3}, "2")
    assert (here / "node_saved").read_text() == "3"

    assert "unknown setting 'lok'" in refusal("run", "mine.yaml", "--set", "lok=3", "--record", "bag")
    assert not (here / "bag").exists()
    with pytest.raises(InputError, match="only ROS can run"):
        mario_here("run", "mine.yaml", "--in-process")


def test_teleop_plays_from_the_keyboard(bench, tmp_path):
    ours, theirs = pty.openpty()
    (tmp_path / "step.txt").write_text("-" * 12 + "\n" * 6 + "-M--#-----F-\nXXXXXXXXXXXX\n")
    bench.listen(topics.STATUS)
    level = "--level", tmp_path / "step.txt"
    run = bench.mario("run", "teleop", *level, "--set", f"terminal={os.ttyname(theirs)}", "--out", tmp_path / "out")
    assert b"jump" in os.read(ours, 1000)
    os.write(ours, b"\x1b[Cx")
    running = int(bench.until(lambda: bench.status()["keys"] == "10" and bench.status())["frame"])
    bench.until(lambda: int(bench.status()["frame"]) > running + 25)  # he is at the wall
    os.write(ours, b" ")
    bench.finish(run)
    (result,) = results_in(tmp_path / "out")
    assert result["outcome"] == "won"
    assert set(result["keys"]) - {"0"} == {"a", "e"}


def test_two_runs_at_once_do_not_hear_each_other(bench, tmp_path):
    worlds = {"a": "0-14", "b": "15-29"}
    runs = [bench.start(*MARIO, "run", "svp", "--fast", "--maze", worlds[n], "--out", tmp_path / n) for n in worlds]
    assert sum("namespace /run" in bench.finish(run)[1] for run in runs) >= 1
    mario_here("eval", "svp", "--maze", "0-29", "--out", tmp_path / "both")
    assert results_in(tmp_path / "a") + results_in(tmp_path / "b") == results_in(tmp_path / "both")


def test_an_unreadable_level_stops_no_other_and_fails_the_run(bench, here):
    (here / "levels").mkdir()
    for name, text in (("1", ""), ("2", "-M--F\nXXXXX"), ("3", "-M-~F\nXXXXX"), ("10", "-M---F\nXXXXXX")):
        (here / f"levels/{name}.txt").write_text(text)
    run = bench.mario("run", "toys:Runner", "--level", "levels", "--fast", "--out", "out")
    errors = run.communicate(timeout=PATIENCE)[1]
    assert all(
        text in errors for text in ("skipped levels/1.txt", "skipped levels/3.txt", "2 level files were skipped")
    )
    assert run.returncode == 1
    assert [result["level"] for result in results_in(here / "out")] == ["levels/2.txt", "levels/10.txt"]


def test_a_released_graph_file_runs_and_a_params_file_reaches_its_nodes(here):
    (here / "params.yaml").write_bytes(
        b"\xef\xbb\xbf/**:\r\n  ros__parameters: {rate: 500}\r\n"
        b"simulator:\r\n  ros__parameters: {seed: 4, difficulty: 5, time_limit: 9}\r\n"
    )
    graph = ROOT / "test/samples/format-1/config/hrl.yaml"
    mario("run", graph, "--params-file", "params.yaml", "--seed", 121, "--out", "run", "--record", "bag")
    mario_here("eval", "hrl", "--seed", 121, "--difficulty", 5, "--time-limit", 9, "--out", "eval")
    assert results_in(here / "run") == results_in(here / "eval")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("svp", "--tasks", "missing.jsonl"), "missing.jsonl: No such file"),
        (("svp", "--weights", "nowhere"), "nowhere/weights.npz: no such file"),
    ],
)
def test_bad_input_to_a_node_gets_one_line_and_loses_nothing(arguments, cause, here):
    shutil.copytree(ROOT / "test/samples/format-1/bag", "bag")
    (here / "out").write_text("results")
    before = {path: path.is_file() and path.read_bytes() for path in here.rglob("*")}
    assert cause in refusal("run", *arguments, "--record", "bag", "--out", "out", "--overwrite")
    assert {path: path.is_file() and path.read_bytes() for path in here.rglob("*")} == before
