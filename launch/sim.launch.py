"""The simulator alone, for an agent node of your own."""

import sys
from pathlib import Path

from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    sys.path.append(str(Path(__file__).parent))
    from infinite_mario_launch import describe

    return describe("sim")
