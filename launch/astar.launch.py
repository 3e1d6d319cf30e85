"""The SVP paper's baseline: A* on the exact engine."""

from launch import LaunchDescription
from mario_bringup.launching import agent_launch


def generate_launch_description() -> LaunchDescription:
    return agent_launch("astar")
