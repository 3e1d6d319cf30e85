"""The environment that nodes start in. No process here joins a ROS network."""

import json
import sys

import pytest
from command import PATIENCE, environment, start

from mario_bringup.run import resolve_run
from mario_bringup.supervisor import supervise
from mario_sim.errors import InputError
from mario_sim.ros.discovery import VARIABLE, discovery_environment

RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"
SOURCED = {RANGE: "SUBNET", "ROS_STATIC_PEERS": "127.0.0.2"}


@pytest.mark.parametrize(("asked", "expected"), [("", ["LOCALHOST", ""]), ("subnet", ["SUBNET", "127.0.0.2"])])
def test_mario_run_keeps_nodes_on_loopback_unless_it_is_asked(here, monkeypatch, asked, expected):
    for name, value in (SOURCED | {VARIABLE: asked}).items():
        monkeypatch.setenv(name, value)
    (here / "mine.py").write_text("import json, os, sys; json.dump([dict(os.environ), sys.argv], open('seen', 'w'))")
    (here / "mine.yaml").write_text("mine: {ros__parameters: {executable: mine.py}}")
    with pytest.raises(InputError, match="'mine' died"):
        supervise(resolve_run("mine.yaml"))
    seen, arguments = json.loads((here / "seen").read_text())
    assert [seen[name] for name in SOURCED] == expected
    assert environment()[RANGE] == "SUBNET"
    assert {"/clock:=clock", "/tf:=tf"} <= set(arguments)


def test_a_node_that_is_started_by_hand_stays_on_loopback():
    pytest.importorskip("rclpy", reason="the ros extra is not installed")
    program = (
        "import os, sys, rclpy; from mario_bringup.executables import main\n"
        f"rclpy.init = lambda **_: sys.exit(print(os.environ['{RANGE}']))\n"
        "main('keyboard')"
    )
    node = start(sys.executable, "-c", program, env=environment(**SOURCED))
    assert node.communicate(timeout=PATIENCE)[0] == "LOCALHOST\n"


def test_a_misspelt_range_is_refused(monkeypatch):
    monkeypatch.setenv(VARIABLE, "SUBNETS")
    with pytest.raises(InputError, match="one of LOCALHOST, SUBNET"):
        discovery_environment()
