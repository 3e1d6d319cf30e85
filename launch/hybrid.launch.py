"""The hybrid agent: the simulator, the objective node, the planner and the controller."""

import sys
from pathlib import Path

from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    sys.path.append(str(Path(__file__).parent))
    from infinite_mario_launch import describe

    return describe("hybrid")
