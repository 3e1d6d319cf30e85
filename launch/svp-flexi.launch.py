"""The SVP paper's agent with the flexi skill."""

from launch import LaunchDescription
from mario_bringup.launching import agent_launch


def generate_launch_description() -> LaunchDescription:
    return agent_launch("svp-flexi")
