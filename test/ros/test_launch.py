"""The launch files, under the real `ros2 launch`."""

import os
import pty
import re
import shutil
import signal
import sys
from pathlib import Path

import pytest
from command import PATIENCE, ROOT, group_of, mario_here, results_in

pytest.importorskip("launch_ros", reason="launch_ros is absent: it comes with ROS 2, and has no wheel")
from mario_sim.ros import topics

ROS2 = shutil.which("ros2", path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


def launch(bench, name, *arguments):
    file = ROOT / "launch" / f"{name}.launch.py"
    return bench.start(
        ROS2, "launch", file, *arguments, *([] if "-s" in arguments else [f"namespace:={bench.namespace}"])
    )


@pytest.mark.parametrize("name", sorted(path.name.split(".")[0] for path in (ROOT / "launch").glob("*.launch.py")))
def test_arguments_are_declared_and_described(bench, name):
    listing = bench.finish(launch(bench, name, "-s"))[0]
    assert all(f"'{argument}'" in listing for argument in ("rviz", "fast", "rate", "namespace", "params_file"))
    assert "no description given" not in listing
    assert "(default: '25.0')" in listing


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
    assert not re.search("Traceback|ERROR", "".join(process.communicate(timeout=PATIENCE)))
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
    assert cause in "".join(process.communicate(timeout=PATIENCE))
    assert process.returncode != 0
    assert (here / "mine").read_text() == "results"


def test_a_users_class_takes_a_stages_place(bench, here):
    settings = "controller:=walker:Walker", "foresight:=3", "planner:=toys:Ahead"
    bench.finish(launch(bench, "svp", *settings, "fast:=true", "time_limit:=2", "out:=out"))
    assert results_in(here / "out")[0]["settings"]["foresight"] == 3


def parent(bench, here, entities, *arguments):
    (here / "mine.launch.py").write_text(
        "from launch import LaunchDescription\n"
        "from launch.actions import *\n"
        "from launch_ros.actions import *\n"
        "def include(name, **given):\n"
        f"    return IncludeLaunchDescription(f'{ROOT}/launch/{{name}}.launch.py', launch_arguments=given.items())\n"
        "def group(name, *entities):\n"
        f"    return GroupAction([PushRosNamespace('{bench.namespace}/' + name), *entities])\n"
        "def generate_launch_description():\n"
        f"    return LaunchDescription([{entities}])"
    )
    return bench.start(ROS2, "launch", "mine.launch.py", *arguments)


def test_a_parent_may_have_arguments_of_its_own_and_go_on_afterwards(bench, here):
    arguments = "agent:=toys:Runner", "task:=platformer", "time_limit:=1", "out:=2024", "robot:=mine", "seeds:=3"
    waiter = "ExecuteProcess(cmd=['sh', '-c', 'until [ -e go ]; do sleep 0.1; done; echo still here'], output='screen')"
    entities = f"group('one', include('hrl', end_launch='false')), {waiter}"
    process, lines = parent(bench, here, entities, *arguments), []
    while not (lines and re.search("agent-.*finished cleanly|^$", lines[-1])):
        lines.append(process.stdout.readline())
    (here / "go").touch()
    assert "still here" in bench.finish(process)[0]
    assert "ignored the argument 'seeds': did you mean 'seed'?" in "".join(lines)
    assert results_in(here / "2024")[0]["task"] == "platformer"


def test_two_includes_both_finish_and_a_node_beside_one_has_its_clock(bench, here):
    watcher = f"Node(executable='{sys.executable}', arguments=['{ROOT}/test/toy_clock.py'], output='screen')"
    red = "group('red', include('svp', maze='1', fast='true', out='red'))"
    blue = f"group('blue', include('sim', out='blue', time_limit='1', fast='true'), {watcher})"
    process = parent(bench, here, f"{red}, {blue}")
    bench.until(lambda: (here / "clock").exists() and (here / "red").exists() and (here / "red").read_text())
    assert (here / "clock").read_text() == f"{bench.namespace}/blue/clock"
    agent = ROOT / "docs/examples/agent_node.py"
    bench.start(sys.executable, agent, "--ros-args", "-r", f"__ns:={bench.namespace}/blue")
    assert "ERROR" not in bench.finish(process)[0]
    assert [results_in(here / name)[0]["task"] for name in ("red", "blue")] == ["navigation", "competition"]


def test_a_graph_that_fails_lets_the_other_finish_and_then_fails_the_launch(bench, here):
    red = "group('red', include('svp', weights='nowhere'))"
    process = parent(bench, here, f"{red}, group('blue', include('astar', maze='1', out='blue'))")
    assert "/red/planner' failed" in process.communicate(timeout=PATIENCE)[0].replace("controller'", "planner'")
    assert process.returncode == 1
    assert len(results_in(here / "blue")) == 1
