"""The simulator alone, for an agent node of your own."""

from launch import LaunchDescription
from mario_bringup.launching import graph_launch


def generate_launch_description() -> LaunchDescription:
    return graph_launch("sim")
