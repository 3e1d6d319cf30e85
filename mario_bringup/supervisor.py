"""Running a graph as one process a node, until its episodes end or anything goes wrong."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from mario_bringup.executables import BAD_INPUT, CAUSE_VARIABLE
from mario_bringup.namespaces import claim_namespace
from mario_bringup.processes import Process, processes_of
from mario_bringup.run import Run
from mario_sim.errors import InputError
from mario_sim.stopping import Interrupted, Stop, stop_requests

_PR_SET_PDEATHSIG = 1
_POLL_SECONDS = 0.02
_GRACE_SECONDS = 3.0
_FOREIGN_SAVING_SECONDS = 15.0  # no longer, since rclpy's own spin() sometimes sleeps through a signal
_SAVING_SECONDS = 120.0


class NodeFailure(InputError):
    def __init__(self, node: str, cause: str) -> None:
        super().__init__(cause)
        self.node = node


def _refuse_mixed_installs() -> None:
    sourced = [prefix for prefix in os.environ.get("AMENT_PREFIX_PATH", "").split(":") if prefix.startswith("/opt/ros")]
    if sourced and find_spec("ros_wheels_bootstrapper"):
        raise InputError(
            f"the ros extra's wheels crash beside the sourced {sourced[0]}: use a shell without it, or colcon"
        )


def supervise(run: Run, namespace: str | None = None) -> None:
    _refuse_mixed_installs()
    running: dict[str, subprocess.Popen] = {}
    with stop_requests() as stop, TemporaryDirectory(prefix="mario-") as scratch:
        folder, ended_well = Path(scratch), False
        nodes = {node.name: node for node in processes_of(run, folder)}
        chosen, claim = claim_namespace(namespace)
        if chosen != "/" and not namespace:
            print(f"Another run is under way, so this one is in the namespace {chosen}.", file=sys.stderr)
        with claim:
            try:
                for name, node in nodes.items():
                    running[name] = _start(node, chosen, folder / name)
                first = _first_to_end(running, stop)
                ended_well = first is not None and nodes[first].leads and running[first].returncode == 0
            finally:
                killed = _stop_all(running, {name: _grace(node, ended_well) for name, node in nodes.items()})
        # A node can also fail as it closes its files.
        statuses = {name: running[name].returncode for name in sorted(running, key=lambda name: name != first)}
        for name, status in statuses.items():
            if status == BAD_INPUT and (folder / name).exists() and (cause := (folder / name).read_text("utf-8")):
                raise NodeFailure(name, cause)
    if first is None or (stop.requested and not ended_well):
        raise Interrupted("stopped")
    for name, status in statuses.items():
        if (name == first and not ended_well) or (nodes[name].is_ours and (name in killed or status > 0)):
            how = f"killed by {signal.Signals(-status).name}" if status < 0 else f"exit status {status}"
            raise NodeFailure(name, f"the node '{name}' {'would not stop' if name in killed else 'died'} ({how})")
        if name in killed:
            print(f"The node '{name}' would not stop, and was killed.", file=sys.stderr)


def _start(node: Process, namespace: str, cause_file: Path) -> subprocess.Popen:
    return subprocess.Popen(
        node.command(namespace),
        env=os.environ | node.environment | {CAUSE_VARIABLE: str(cause_file)},
        preexec_fn=_become_a_node,
    )


def _become_a_node() -> None:
    """Ctrl-C reaches the whole process group, and must not break into a node's imports. Nor may it outlive us."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


def _first_to_end(processes: dict[str, subprocess.Popen], stop: Stop) -> str | None:
    while not stop.requested:
        for name, process in processes.items():
            if process.poll() is not None:
                return name
        time.sleep(_POLL_SECONDS)
    return None


def _grace(node: Process, ended_well: bool) -> float:
    """The seconds that it gets to stop in. After the last episode, an agent may be saving what it has learned."""
    if node.writes or (ended_well and node.is_ours):
        return _SAVING_SECONDS
    return _FOREIGN_SAVING_SECONDS if ended_well else _GRACE_SECONDS


def _stop_all(processes: dict[str, subprocess.Popen], grace: dict[str, float]) -> list[str]:
    """Returns the ones that had to be killed."""
    for process in processes.values():
        process.terminate()
    began, killed = time.monotonic(), []
    for name, process in processes.items():
        try:
            process.wait(max(began + grace[name] - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            killed.append(name)
            process.kill()
            process.wait()
    return killed
