"""The simulator node: its services, modes, parameters and displays."""

import math
import signal
import time

import pytest
from command import ROOT, mario_here, results_in
from room import ROOM

pytest.importorskip("rclpy", reason="the ros extra is not installed")
from geometry_msgs.msg import Point
from rcl_interfaces.srv import DescribeParameters, ListParameters, SetParameters
from rclpy.parameter import Parameter
from sensor_msgs.msg import Joy
from std_msgs.msg import String
from std_srvs.srv import SetBool, Trigger

from mario_sim import Game, Level
from mario_sim.drawing.picture import Marks, Painter
from mario_sim.ros import topics, wire


def stamps(bench):
    return [wire.stamp_of(status) for status in bench.heard[topics.STATUS]]


def answer(bench, keys):
    step, joy = bench.status()["step"], wire.keys_to_joy(keys, bench.heard[topics.STATUS][-1].header)
    while bench.status()["step"] == step:
        bench.publish(topics.ACTION, joy)
        idle(bench, 0.05)


def idle(bench, seconds):
    deadline = time.monotonic() + seconds
    bench.until(lambda: time.monotonic() > deadline)


def test_pause_step_and_reset(bench):
    bench.listen(topics.STATUS, topics.SPEC)
    bench.launch("simulator", fast=True, start_paused=True, seed=121, episodes=9999)
    bench.launch("agent", agent="hopper:Hopper")
    bench.until(lambda: bench.heard[topics.STATUS] and bench.heard[topics.SPEC])
    for step in ("1", "2"):
        assert bench.call(Trigger, "simulator/step").success
        bench.until(lambda step=step: bench.status()["step"] == step)
        idle(bench, 0.3)
        assert bench.status()["step"] == step
    bench.call(Trigger, "simulator/reset")
    bench.until(lambda: bench.status()["episode"] == "1" and len(bench.heard[topics.SPEC]) == 2)
    assert bench.status()["step"] == "0"
    bench.call(SetBool, "simulator/pause", data=False)
    bench.until(lambda: len(set(stamps(bench))) >= 10)
    assert stamps(bench) == sorted(stamps(bench))


def test_parameters_are_described_and_live_or_read_only(bench):
    for executable in ("simulator", "planner", "controller"):
        bench.launch(executable, rate=25, start_paused=True, task="navigation")
    bench.listen(topics.ACTION)
    bench.until(lambda: bench.heard[topics.ACTION])
    live = set()
    for node in ("simulator", "planner", "controller"):
        names = bench.call(ListParameters, f"{node}/list_parameters").result.names
        for descriptor in bench.call(DescribeParameters, f"{node}/describe_parameters", names=names).descriptors:
            assert descriptor.description or descriptor.name == "use_sim_time"
            live |= set() if descriptor.read_only else {descriptor.name}
    assert live >= {"rate", "fast", "real_time", "maze", "level", "weights", "risk_weight"}
    assert not live & {"task", "out", "agent", "controller"}
    changes = [
        Parameter(name, value=value) for name, value in (("rate", 50), ("rate", 12.5), ("rate", -1), ("task", "manual"))
    ]
    results = bench.call(SetParameters, "simulator/set_parameters", parameters=[p.to_parameter_msg() for p in changes])
    assert [result.successful for result in results.results] == [True, True, False, False]


def test_in_real_time_the_last_keys_stay_held_and_misses_are_counted(bench, tmp_path):
    bench.listen(topics.STATUS)
    run = bench.mario("run", ROOT / "config/sim.yaml", "--real-time", "--time-limit", 1.6, "--record", tmp_path / "bag",
                      "--out", tmp_path / "out")  # fmt: skip
    bench.until(lambda: bench.heard[topics.STATUS])
    answer(bench, 2)
    assert "7 deadline misses" in bench.finish(run)[0]
    assert results_in(tmp_path / "out")[0]["keys"] == "0" * 6 + "2" * 34
    assert "match" in mario_here("replay", tmp_path / "bag", "--verify")


def test_bad_actions_and_overlays_are_logged_and_ignored(bench, tmp_path):
    bench.listen(topics.STATUS)
    simulator = bench.launch("simulator", fast=True, gif=tmp_path / "a.gif")
    header = bench.until(lambda: bench.heard[topics.STATUS])[-1].header
    bad = {
        "stale": wire.keys_to_joy(2, wire.header_at(1)),
        "four buttons": Joy(header=header, buttons=[1]),
        "NaN": Joy(header=header, buttons=[0, 1, 0, 0], axes=[math.nan]),
        "left and right": wire.keys_to_joy(3, header),
    }
    for cause, joy in bad.items():
        bench.publish(topics.ACTION, joy)
        bench.line_with(simulator, cause)
    bench.publish(topics.OVERLAY, String(data='{"episode":[0],"frame":1}'))
    bench.line_with(simulator, "ignored an overlay")
    bench.publish(topics.OVERLAY, String(data='{"episode":0,"frame":1,"label":"two\\nlines"}'))
    repeats = len(bench.heard[topics.STATUS])
    bench.until(lambda: len(bench.heard[topics.STATUS]) > repeats + 3)
    assert bench.status()["step"] == "0"
    answer(bench, 2)
    simulator.send_signal(signal.SIGINT)
    bench.finish(simulator)
    assert (tmp_path / "a.gif").exists()


def test_displays_agree_with_the_snapshot(bench, tmp_path):
    (tmp_path / "room.txt").write_text(ROOM)
    bench.listen(topics.MARKERS, topics.ODOM, topics.CLOCK, topics.BODIES)
    bench.launch("simulator", task="navigation", level=tmp_path / "room.txt")
    bench.launch("planner")

    def markers():
        return {m.ns: m for array in bench.heard[topics.MARKERS] for m in array.markers if m.points}

    bench.until(lambda: {"tiles", "bodies", "goal", "plan"} <= set(markers()) and len(bench.heard) == 4)
    bench.listen(topics.MAP, topics.PLAN, topics.CAMERA)  # late, so they must be latched or repeated
    bench.until(lambda: all(bench.heard.values()))
    assert len(markers()["tiles"].points) == ROOM.count("#")
    assert len(markers()["plan"].colors) == 2 * len(bench.heard[topics.PLAN][0].poses)
    grid, odometry = bench.heard[topics.MAP][0], bench.heard[topics.ODOM][0]
    assert (grid.info.width, grid.info.height, list(grid.data[21:24])) == (30, 7, [100, 0, 100])
    assert (odometry.pose.pose.position.x, odometry.pose.pose.position.y) == (1.5, 1 + 1 / 16)
    assert bench.heard[topics.CLOCK][0].clock == odometry.header.stamp == bench.heard[topics.BODIES][0].header.stamp
    assert bench.heard[topics.PLAN][0].poses[-1].pose.position == Point(x=18.5, y=1.5)
    image, level = bench.heard[topics.CAMERA][0], Level.parse(ROOM)
    assert (image.encoding, image.width, image.height, image.step) == ("rgb8", 480, 112, 1440)
    assert image.header.stamp == odometry.header.stamp
    assert image.data.tobytes() == Painter(level, (480, 112)).rgb(Game(level), Marks((18, 5))).tobytes()
