"""Features that need an extra."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from mario_sim.errors import InputError

if TYPE_CHECKING:
    from mario_sim.simulator_settings import Outputs

_MODULES = {
    "ros": "rclpy",
    "bags": "rosbags",
    "train": "torch",
    "play": "pygame",
    "cluster": "distributed",
    "view": "rerun",
}


def require(extra: str, feature: str, otherwise: str = "") -> None:
    if find_spec(_MODULES[extra]) is None:
        install = f'pip install ".[{extra}]"'
        raise InputError(f"{feature} needs {_MODULES[extra]}: run {install} in infinite_mario's folder{otherwise}")


def require_viewer(outputs: "Outputs") -> None:
    if outputs.view or outputs.rrd:
        require("view", "--view" if outputs.view else "--rrd")


def require_recent_rclpy() -> None:
    """Our nodes run on its EventsExecutor."""
    require("ros", "a node")
    if find_spec("rclpy.experimental") is None:
        raise InputError("our nodes need rclpy 7.1.4 or later, and this one is older: update your ROS 2 packages")
