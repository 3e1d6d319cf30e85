"""The SVP paper's baseline: A* on the exact engine."""

import sys
from pathlib import Path

from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    sys.path.append(str(Path(__file__).parent))
    from infinite_mario_launch import describe

    return describe("astar")
