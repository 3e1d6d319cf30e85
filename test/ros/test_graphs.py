"""Whole graphs, as real processes."""

import os
import pty
import sys

import pytest
from command import MARIO, ROOT, group_of, mario, refusal, results_in, start
from PIL import Image

pytest.importorskip("rclpy", reason="the ros extra is not installed")
from mario_sim.ros import topics


@pytest.mark.parametrize(
    "arguments",
    [
        ("svp", "--maze", "0-39"),
        ("svp-basis", "--maze", "0-3", "--set", "k=0.3"),
        ("astar", "--maze", "0-3", "--set", "nodes=300"),
        ("hopper:Hopper", "--seed", "0-3", "--difficulty", "2", "--set", "reach=60"),
    ],
    ids=lambda arguments: arguments[0],
)
def test_run_and_eval_give_the_same_keys(arguments, tmp_path):
    mario("eval", *arguments, "--out", tmp_path / "eval")
    line = mario("run", *arguments, "--fast", "--out", tmp_path / "run")
    assert results_in(tmp_path / "run") == results_in(tmp_path / "eval")
    assert line.startswith(f"{arguments[0]}: won ")
    assert line.count("\n") == 1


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


def test_a_graph_file_can_hold_a_node_of_ones_own(tmp_path):
    graph = tmp_path / "mine.yaml"
    graph.write_text(
        "simulator: {ros__parameters: {executable: simulator, seed: 3, time_limit: 2}}\n"
        f"mine: {{ros__parameters: {{executable: {ROOT}/docs/examples/agent_node.py}}}}\n"
    )
    process = [*MARIO, "run", graph, "--fast", "--out", tmp_path / "out"]
    assert start(*process).wait(120) == 0
    (result,) = results_in(tmp_path / "out")
    assert result["id"] == 3
    assert "a" in result["keys"]
    assert "only ROS can run" in refusal("eval", graph)


def test_teleop_plays_from_the_keyboard(bench, tmp_path):
    ours, theirs = pty.openpty()
    (tmp_path / "step.txt").write_text("-" * 12 + "\n" * 6 + "-M--#-----F-\nXXXXXXXXXXXX\n")
    bench.listen(topics.STATUS)
    level = "--level", tmp_path / "step.txt"
    run = bench.mario("run", "teleop", *level, "--set", f"terminal={os.ttyname(theirs)}", "--out", tmp_path / "out")
    assert b"jump" in os.read(ours, 1000)
    os.write(ours, b"\x1b[Cx")
    bench.until(lambda: int(bench.status()["frame"]) > 25)
    os.write(ours, b" ")
    bench.finish(run)
    (result,) = results_in(tmp_path / "out")
    assert result["outcome"] == "won"
    assert set(result["keys"]) - {"0"} == {"a", "e"}


def test_two_runs_at_once_do_not_hear_each_other(bench, tmp_path):
    worlds = {"a": "0-14", "b": "15-29"}
    runs = [bench.start(*MARIO, "run", "svp", "--fast", "--maze", worlds[n], "--out", tmp_path / n) for n in worlds]
    assert sum("namespace /run" in bench.finish(run)[1] for run in runs) >= 1
    mario("eval", "svp", "--maze", "0-29", "--out", tmp_path / "both")
    assert results_in(tmp_path / "a") + results_in(tmp_path / "b") == results_in(tmp_path / "both")


def test_a_params_file_reaches_the_nodes(tmp_path):
    params = tmp_path / "params.yaml"
    params.write_bytes(
        b"\xef\xbb\xbf/**:\r\n  ros__parameters: {rate: 500}\r\nsimulator:\r\n  ros__parameters: {maze: 4}\r\n"
    )
    mario("run", "svp", "--params-file", params, "--out", tmp_path / "out")
    assert results_in(tmp_path / "out")[0]["id"] == 4


@pytest.mark.parametrize(
    ("arguments", "params", "cause"),
    [
        (("svp", "--tasks", "missing.jsonl"), None, "missing.jsonl: No such file"),
        (("svp", "--weights", "nowhere"), None, "nowhere/weights.npz: no such file"),
        (("svp", "--set", "kk=1"), None, "unknown setting 'kk'"),
        (("svp", "--namespace", "a b"), None, "not a ROS namespace"),
        (("luigi",), None, "unknown agent 'luigi'"),
        (("hopper:Hopper", "--maze", "1"), None, "a maze has none"),
        (("svp",), "/**: {ros__parameters: {rat: 5}}", "for every node: unknown setting 'rat'"),
        (("svp",), "planer: {ros__parameters: {k: 1}}", "no node 'planer'"),
        (("svp",), "planner: {ros__parameters: {k: 2}}", "k = 2"),
        (("svp",), "rate: 5", "under a node's name"),
    ],
)
def test_bad_input_gets_one_line(arguments, params, cause, tmp_path):
    if params:
        (tmp_path / "params.yaml").write_text(params)
    assert cause in refusal("run", *arguments, *(("--params-file", "params.yaml") if params else ()), cwd=tmp_path)
