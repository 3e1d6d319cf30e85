"""The executables of our nodes. Each file in scripts/ only calls `main`."""

import os
import signal
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

NODES = {
    "simulator": "mario_sim.ros.simulator:Simulator",
    "planner": "svp_planner.ros.planner_node:PlannerNode",
    "controller": "svp_planner.ros.controller_node:ControllerNode",
    "objective": "hybrid_agent.ros.objective_node:ObjectiveNode",
    "course_planner": "hybrid_agent.ros.routing_nodes:CoursePlannerNode",
    "course_controller": "hybrid_agent.ros.routing_nodes:CourseControllerNode",
    "agent": "mario_bringup.ros.agent_node:AgentNode",
    "keyboard": "mario_bringup.ros.keyboard:Keyboard",
    "recorder": "mario_bringup.ros.recorder:Recorder",
    "player": "mario_bringup.ros.player:Player",
}
LEADERS = ("simulator", "player")
"""A graph ends when one of these does."""

BAD_INPUT = 3
CAUSE_VARIABLE = "MARIO_CAUSE_FILE"
"""Under `mario run`, where a node writes why it refused its input, so that the cause is printed only once."""


def node_class(executable: str) -> Any:
    module, name = NODES[executable].split(":")
    return getattr(import_module(module), name)


def stay_on_loopback() -> None:
    os.environ.setdefault("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")


def die_quietly_on_interrupt() -> None:
    """Until a handler is in place, Ctrl-C ends the process at once, where it would print a traceback."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)


def main(executable: str) -> None:
    die_quietly_on_interrupt()
    stay_on_loopback()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # no node uses its threads, and starting them is slow
    from mario_sim.errors import InputError, cause_of
    from mario_sim.ros.node import spin

    make_node = node_class(executable)
    if executable == "simulator":
        from mario_sim.jit import announce_compiling

        announce_compiling()
    try:
        finished = spin(make_node)
    except (InputError, OSError) as error:
        if cause_file := os.environ.get(CAUSE_VARIABLE):
            Path(cause_file).write_text(cause_of(error), encoding="utf-8")
        else:
            print(f"{executable}: {cause_of(error)}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    sys.exit(0 if finished or executable not in LEADERS else 130)
