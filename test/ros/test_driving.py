"""Steering a graph while it runs: goals, the level, the agent's settings and a gamepad."""

import itertools
import math
import signal
import subprocess
import sys

import pytest
from command import ROOT, mario_here, results_in
from room import ROOM

pytest.importorskip("rclpy", reason="the ros extra is not installed")
from geometry_msgs.msg import Point, PointStamped, Pose, PoseStamped
from rcl_interfaces.srv import GetParameters
from sensor_msgs.msg import Joy
from std_srvs.srv import SetBool, Trigger

from mario_sim.controls import Key
from mario_sim.ros import topics, wire

_stamps = itertools.count(1)


def send(bench, x, y, topic=topics.GOAL_POSE):
    header, point = wire.header_at(next(_stamps)), Point(x=x, y=y)
    is_pose = topic is topics.GOAL_POSE
    bench.publish(
        topic,
        PoseStamped(header=header, pose=Pose(position=point)) if is_pose else PointStamped(header=header, point=point),
    )
    return header


def result_of(bench, header):
    (result,) = bench.until(lambda: [each for each in bench.heard[topics.GOAL_RESULT] if each.header == header])
    return result.status[0].message


def diagnoses(bench, node):
    return [report.status[0].message for report in bench.heard[topics.DIAGNOSTICS] if report.status[0].name == node]


def test_every_goal_gets_one_result_and_the_example_makes_a_tour(bench, here):
    (here / "room.txt").write_text(ROOM)
    bench.listen(topics.STATUS, topics.DIAGNOSTICS, topics.GOAL_RESULT)
    run = bench.mario("run", "svp", "--level", "room.txt", "--stay-open", "--fast", "--record", "bag", "--out", "out")
    bench.until(lambda: bench.status()["outcome"] == "won")
    bench.until(lambda: diagnoses(bench, "simulator")[-1:] == diagnoses(bench, "planner")[-1:] == ["ok"])
    for topic in (topics.GOAL_POSE, topics.CLICKED_POINT):
        bench.advertise(topic, "simulator")
    places = {"malformed": (math.nan, 1.5), "off_map": (99.0, 1.5), "occupied": (5.5, 0.5), "over_pit": (22.5, 2.5)}
    for name, place in places.items():
        assert result_of(bench, send(bench, *place)) == f"goal_{name}"
        bench.until(lambda name=name: diagnoses(bench, "simulator")[-1] == f"goal_{name}")
    assert result_of(bench, send(bench, 25.5, 5.5, topics.CLICKED_POINT)) in ("timeout", "dead")
    bench.until(lambda: "no_path" in diagnoses(bench, "planner") and diagnoses(bench, "simulator")[-1] == "ok")

    bench.call(SetBool, "simulator/pause", data=True)
    first, second = send(bench, 3.5, 1.5), send(bench, 4.5, 1.5)
    assert result_of(bench, first) == "replaced"
    bench.call(Trigger, "simulator/reset")
    assert result_of(bench, second) == "cancelled"
    bench.call(Trigger, "simulator/step")
    bench.until(lambda: bench.status()["step"] == "1")
    under_way = send(bench, 8.2, 5.1)
    assert result_of(bench, send(bench, 99.0, 1.5)) == "goal_off_map"  # which leaves the other open
    bench.call(SetBool, "simulator/pause", data=False)
    assert result_of(bench, under_way) == "reached"
    bench.until(lambda: (bench.status()["goal"], bench.status()["outcome"]) == ("8 5", "won"))

    remap = "--ros-args", "-r", f"__ns:={bench.namespace}"
    tour = bench.start(sys.executable, ROOT / "docs/examples/tour.py", "14.5,3", "0.5,3", "3.5,3", *remap)
    assert bench.finish(tour)[0] == "14.5,3 reached\n0.5,3 goal_occupied\n3.5,3 reached\n"
    bench.call(SetBool, "simulator/pause", data=True)
    unfinished = send(bench, 9.5, 1.5)
    result_of(bench, send(bench, 99.0, 1.5))
    run.send_signal(signal.SIGINT)
    assert result_of(bench, unfinished) == "cancelled"
    bench.finish(run, 130)
    stamps = [wire.stamp_of(result) for result in bench.heard[topics.GOAL_RESULT]]
    assert len(stamps) == len(set(stamps)) == 14
    assert [result["goal_moved"] for result in results_in(here / "out")] == [False, True, True, True, True]
    assert all("match" in mario_here("replay", kept, "--verify") for kept in ("out", "bag"))


def test_the_level_and_the_planners_settings_change_while_it_runs(bench, here):
    (here / "room.txt").write_text(ROOM)
    bench.listen(topics.STATUS)
    run = bench.mario("run", "svp", "--maze", 1, "--family", "ledges", "--stay-open", "--fast", "--out", "out")

    def ends(episode):
        bench.until(lambda: bench.status()["episode"] == str(episode) and bench.status()["outcome"] != "playing")

    ends(0)
    assert "nowhere.txt" in bench.set("simulator", "level", "nowhere.txt")
    assert "nowhere/weights.npz" in bench.set("planner", "weights", "nowhere")
    assert "risk_weight" in bench.set("planner", "risk_weight", -1)
    assert not bench.set("simulator", "level", "room.txt")
    ends(1)
    values = bench.call(GetParameters, "simulator/get_parameters", names=["maze", "family", "level"]).values
    assert [value.string_value for value in values] == ["", "", "room.txt"]
    assert not bench.set("planner", "k", 0.3)
    assert not bench.set("simulator", "maze", "2-7")
    ends(7)
    run.send_signal(signal.SIGINT)
    bench.finish(run, 130)
    first, room, *tuned = results_in(here / "out")
    assert (first["id"], room["level"], room["settings"], "settings_changed" in room) == (1, "room.txt", {}, False)
    assert (tuned[-1]["settings"], tuned[-1]["settings_changed"]) == ({"k": 0.3}, True)
    for name, settings in (("tuned", ("--set", "k=0.3")), ("untuned", ())):
        mario_here("eval", "svp", "--maze", "2-7", *settings, "--out", name)
        assert ([each["keys"] for each in results_in(here / name)] == [each["keys"] for each in tuned]) == bool(
            settings
        )


def test_a_gamepad_drives_teleop(bench, here):
    """An Xbox pad as joy_node lays it out, whose triggers rest at 1, and then any pad under game_controller_node."""
    (here / "cell.txt").write_text("######\n#-M--#\n######\n-----F\nXXXXXX")
    bench.listen(topics.STATUS)
    bench.mario(
        "run",
        "teleop",
        "--level",
        "cell.txt",
        "--set",
        "terminal=none",
        "--set",
        "joy_timeout=0.2",
        stdout=subprocess.DEVNULL,
    )

    def joy(axes, pressed=(), count=11):
        return Joy(axes=axes, buttons=[int(index in pressed) for index in range(count)])

    for message, keys in (
        (joy([-0.9, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0, 0.0], [2]), Key.RIGHT | Key.SPEED),
        (joy([-0.2, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0, 0.0], [0]), Key.JUMP),
        (joy([0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0, 0.0]), Key.LEFT),
        (Joy(axes=[math.nan]), 0),
        (joy([0.0] * 6, [0, 14], 21), Key.RIGHT | Key.JUMP),
        (joy([0.0] * 6, [1, 13, 14], 21), Key.SPEED),
    ):
        bench.until(
            lambda sent=message, keys=keys: bench.publish(topics.JOY, sent) or int(bench.status()["keys"]) == keys
        )
    bench.until(lambda: bench.status()["keys"] == "0")  # as when it is unplugged
