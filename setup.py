"""Packaging for both pip and colcon (ament_python), which reads only this file."""

from glob import glob

from setuptools import find_packages, setup

NAME = "infinite_mario"
BAGS = ["mcap>=1.6", "rosbags>=0.11", "zstandard"]

setup(
    name=NAME,
    version="0.2.0",
    description="An exact, fast Infinite Mario for ROS 2, with hierarchical planning and learning agents",
    license="MIT",
    python_requires=">=3.10",
    packages=find_packages(
        include=["mario_sim*", "svp_planner*", "hrl_agent*", "hybrid_agent*", "mario_bringup*", "mario_cli*"]
    ),
    package_data={"": ["weights/*/*.npz", "weights/*/*/*.npz", "shipped/*.txt"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        (f"share/{NAME}/config", glob("config/*")),
        # Not console scripts: pip ignores the folder that ROS needs those to be in.
        (f"lib/{NAME}", glob("scripts/*")),
        (f"share/{NAME}/launch", glob("launch/*.py")),
    ],
    install_requires=[
        "filelock>=3.12",
        "gymnasium>=1.1",
        "joblib>=1.5",
        "matplotlib>=3.6",
        "numba>=0.60,<0.69",
        "numpy>=1.26",
        "pillow>=10.4",
        "platformdirs>=3",
        "pydantic>=2.5",
        "pyyaml>=6",
        "rich>=13",
        "scipy>=1.11",
        "typer>=0.16",
    ],
    extras_require={
        "ros": [
            "ros-rclpy[fastrtps]==9.1.2",
            "ros-diagnostic-msgs",
            "ros-nav-msgs",
            "ros-sensor-msgs",
            "ros-std-srvs",
            "ros-visualization-msgs",
            *BAGS,
        ],
        "bags": BAGS,
        "train": ["torch>=2.9"],
        "test": ["pytest"],
        "cluster": ["dask[distributed]"],
        "play": ["pygame-ce"],
        "view": ["rerun-sdk>=0.47,<0.48"],
        "dev": ["import-linter", "mypy", "pytest", "pytest-xdist", "ruff", "types-PyYAML"],
        "bench": ["envpool>=1.2", "stable-baselines3"],
    },
    entry_points={"console_scripts": ["mario = mario_cli.__main__:main"]},
)
