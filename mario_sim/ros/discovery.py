"""How far our nodes look for other nodes."""

import os

from mario_sim.errors import InputError

VARIABLE = "MARIO_DISCOVERY_RANGE"

_ROS_RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"
_RANGES = ("LOCALHOST", "SUBNET", "SYSTEM_DEFAULT")
_OTHER_HOSTS = ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER")


def discovery_environment() -> dict[str, str]:
    """What to change in a node's environment. Sourcing ROS sets its own variable to SUBNET, so that is no request."""
    if not (wanted := os.environ.get(VARIABLE, "").strip()):
        return {_ROS_RANGE: "LOCALHOST"} | {name: "" for name in _OTHER_HOSTS if name in os.environ}
    if wanted.upper() not in _RANGES:
        raise InputError(f"{VARIABLE} is '{wanted}', and must be one of {', '.join(_RANGES)}")
    return {_ROS_RANGE: wanted.upper()}
