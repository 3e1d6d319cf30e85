"""The launch files, under the real `ros2 launch`."""

import os
import pty
import shutil
import signal
import sys
from pathlib import Path

import pytest
from command import ROOT, group_of, mario_here, results_in

pytest.importorskip("launch_ros", reason="launch_ros is absent: it comes with ROS 2, and has no wheel")
from mario_sim.ros import topics

ROS2 = shutil.which("ros2", path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


def launch(bench, name, *arguments):
    file = ROOT / "launch" / f"{name}.launch.py"
    return bench.start(
        ROS2, "launch", file, *arguments, *([] if "-s" in arguments else [f"namespace:={bench.namespace}"])
    )


@pytest.mark.parametrize("name", sorted(path.name.split(".")[0] for path in (ROOT / "launch").glob("*.py")))
def test_arguments_are_declared_and_described(bench, name):
    listing = bench.finish(launch(bench, name, "-s"))[0]
    assert all(f"'{argument}'" in listing for argument in ("rviz", "fast", "rate", "namespace", "params_file"))
    assert "no description given" not in listing


@pytest.mark.parametrize(
    ("agent", "world"),
    [*((name, "maze") for name in ("svp", "svp-basis", "svp-flexi", "astar")), ("hrl", "seed"), ("hybrid", "seed")],
)
def test_a_launch_plays_as_eval_does_and_ends_with_its_episodes(bench, agent, world, tmp_path):
    bench.finish(launch(bench, agent, f"{world}:=3-4", "fast:=true", f"out:={tmp_path}/run"))
    mario_here("eval", agent, f"--{world}", "3-4", "--out", tmp_path / "eval")
    assert results_in(tmp_path / "run") == results_in(tmp_path / "eval")


def test_record_and_replay(bench, tmp_path):
    (tmp_path / "params.yaml").write_text("/**/simulator: {ros__parameters: {maze: 2}}")
    bench.finish(launch(bench, "svp", "rate:=250", f"record:={tmp_path}/bag", f"params_file:={tmp_path}/params.yaml"))
    assert "match" in mario_here("replay", tmp_path / "bag", "--verify")
    assert "snapshots" in bench.finish(launch(bench, "replay", f"bag:={tmp_path}/bag", "rate:=250.0"))[0]


def test_sim_alone_waits_for_an_agent(bench):
    process = launch(bench, "sim", "time_limit:=2", "fast:=true")
    bench.start(sys.executable, ROOT / "docs/examples/agent_node.py", "--ros-args", "-r", f"__ns:={bench.namespace}")
    assert "frames), return" in bench.finish(process)[0]


def test_teleop_runs_until_ctrl_c(bench, tmp_path):
    ours, theirs = pty.openpty()
    (tmp_path / "params.yaml").write_text(f"keyboard: {{ros__parameters: {{terminal: {os.ttyname(theirs)}}}}}")
    bench.listen(topics.STATUS)
    process = launch(bench, "teleop", f"params_file:={tmp_path}/params.yaml")
    os.read(ours, 1000)
    os.write(ours, b"d")
    bench.until(lambda: bench.status()["keys"] == "2")
    os.killpg(process.pid, signal.SIGINT)
    assert "Traceback" not in "".join(process.communicate(timeout=20))
    assert not group_of(process)


@pytest.mark.parametrize(
    ("argument", "cause"),
    [
        ("weights:=nowhere", "weights.npz: no such file"),
        ("mazes:=7", "unknown argument 'mazes'"),
        ("task:=platformer", "it plays navigation"),
        ("out:=mine", "add --overwrite"),
    ],
)
def test_bad_input_fails_a_launch(bench, here, argument, cause):
    (here / "mine").write_text("results")
    process = launch(bench, "svp", argument)
    assert cause in "".join(process.communicate(timeout=120))
    assert process.returncode != 0
    assert (here / "mine").read_text() == "results"


def test_a_users_launch_file_may_include_ours_and_have_arguments_of_its_own(bench, here):
    (here / "mine.launch.py").write_text(
        "from launch import LaunchDescription, actions\n"
        "def generate_launch_description():\n"
        f"    return LaunchDescription([actions.IncludeLaunchDescription('{ROOT}/launch/hrl.launch.py')])"
    )
    arguments = "agent:=toys:Runner", "task:=platformer", "time_limit:=1", "out:=2024", "robot:=mine"
    bench.finish(bench.start(ROS2, "launch", "mine.launch.py", *arguments, f"namespace:={bench.namespace}"))
    assert results_in(here / "2024")[0]["task"] == "platformer"
