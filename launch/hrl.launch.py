"""An agent of the hierarchical SARSA paper."""

from launch import LaunchDescription
from mario_bringup.launching import agent_launch


def generate_launch_description() -> LaunchDescription:
    return agent_launch("hrl", agent="hrl (the default), hrl-plain, multi-object, single-object or memory.")
