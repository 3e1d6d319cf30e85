"""The hybrid agent: the simulator, the objective node, the planner and the controller."""

from launch import LaunchDescription
from mario_bringup.launching import agent_launch


def generate_launch_description() -> LaunchDescription:
    return agent_launch("hybrid")
