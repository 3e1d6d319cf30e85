"""The executables of our nodes. Each file in scripts/ only calls `main`."""

import gc
import os
import signal
import sys
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

NODES = {
    "simulator": "mario_sim.ros.simulator:Simulator",
    "keyboard": "mario_bringup.ros.keyboard:Keyboard",
    "recorder": "mario_bringup.ros.recorder:Recorder",
    "player": "mario_bringup.ros.player:Player",
}
STAGES = {
    "objective": ("objective", "hybrid"),
    "planner": ("planner", "svp"),
    "controller": ("controller", "svp"),
    "course_planner": ("planner", "hybrid"),
    "course_controller": ("controller", "hybrid"),
    "agent": ("agent", ""),
}
"""These all run the one node for stages: in this role, and for this agent unless the parameter `agent` says."""
LEADERS = ("simulator", "player")
"""A graph ends when one of these does."""

ROS_PARAMETERS = ("use_sim_time", "qos_overrides", "start_type_description_service")
"""Every ROS node has these."""
STAGE_SETTINGS = "stage_settings"

BAD_INPUT = 3
CAUSE_VARIABLE = "MARIO_CAUSE_FILE"
"""Under `mario run`, where a node writes why it refused its input, so that the cause is printed only once."""


def _node_class(path: str) -> Any:
    from mario_bringup.extras import require_recent_rclpy

    require_recent_rclpy()
    module, name = path.split(":")
    return getattr(import_module(module), name)


def models_of(executable: str) -> tuple[Any, ...]:
    """The settings that one of NODES declares. The simulator's are also needed where there is no ROS."""
    if executable == "simulator":
        from mario_sim.simulator_settings import MODELS

        return MODELS
    return _node_class(NODES[executable]).models


def die_quietly_on_interrupt() -> None:
    """Until a handler is in place, Ctrl-C ends the process at once, where it would print a traceback."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)


def _end_well_on_interrupt() -> None:
    """Before it spins, a node has nothing to save. `ros2 launch` would report any other status as an error."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, lambda *_: os._exit(0))


def _refuse_unknown_parameters(node: Any) -> None:
    """ROS would ignore them. The simulator's do take effect when a launch gives one set to every node."""
    from mario_sim.errors import InputError

    shared = {name for model in models_of("simulator") for name in model.model_fields}
    for key, value in node.undeclared_overrides().items():
        if key.split(".")[0] not in (*ROS_PARAMETERS, "executable", "package", *shared) and value != "":
            known = [name for name in node.get_parameters_by_prefix("") if name not in ROS_PARAMETERS]
            raise InputError(f"unknown setting '{key}' (known: {', '.join(known)})")


def main(executable: str) -> None:
    _end_well_on_interrupt()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # no node uses its threads, and starting them is slow
    try:
        from mario_sim.errors import InputError, cause_of
        from mario_sim.stopping import INTERRUPTED
    except ModuleNotFoundError as error:
        sys.exit(f"{executable}: {sys.executable} has no {error.name}: activate the virtual environment that has it")

    try:
        finished = _spin(executable)
    except (InputError, OSError) as error:
        try:
            Path(os.environ[CAUSE_VARIABLE]).write_text(cause_of(error), "utf-8", "replace")
        except (KeyError, OSError):  # a full disk may be the very cause
            print(f"{executable}: {cause_of(error)}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # `ros2 launch` may send a second one
    # Only `mario run` has to tell a leader that was stopped from one that finished.
    sys.exit(INTERRUPTED if not finished and executable in LEADERS and CAUSE_VARIABLE in os.environ else 0)


def _spin(executable: str) -> bool:
    found = _node_class(NODES.get(executable, "mario_bringup.ros.stage_node:StageNode"))
    from mario_sim.ros.node import spin

    gc.freeze()  # or every full collection, and the exit, would walk through all that has been imported
    if executable == "simulator":
        from mario_sim.jit import announce_compiling

        announce_compiling()
    return spin(partial(found, executable) if executable in STAGES else found, _refuse_unknown_parameters)
