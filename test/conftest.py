import gc
import os

import pytest

# Before any rclpy starts. Each test process has a domain of its own, apart from any real robot's.
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ["ROS_DOMAIN_ID"] = str(60 + int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:]) % 30)
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ["SDL_VIDEODRIVER"] = "dummy"


def pytest_collection_finish():
    gc.freeze()  # or every full collection walks through all of torch and Numba


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty folder, which is the current one."""
    monkeypatch.chdir(tmp_path)
    return tmp_path
