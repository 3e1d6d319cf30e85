"""Running a graph as one process a node, until its episodes end or anything goes wrong."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from mario_bringup.executables import BAD_INPUT, CAUSE_VARIABLE
from mario_bringup.namespaces import claim_namespace
from mario_bringup.processes import SAVING_SECONDS, STOPPING_SECONDS, Process, processes_of
from mario_bringup.run import Run
from mario_sim.errors import InputError
from mario_sim.stopping import Interrupted, stop_requests

_PR_SET_PDEATHSIG = 1
_POLL_SECONDS = 0.02
_GRACE_SECONDS = 3.0


def _refuse_mixed_installs() -> None:
    sourced = [prefix for prefix in os.environ.get("AMENT_PREFIX_PATH", "").split(":") if prefix.startswith("/opt/ros")]
    if sourced and find_spec("ros_wheels_bootstrapper"):
        raise InputError(
            f"the ros extra's wheels crash beside the sourced {sourced[0]}: use a shell without it, or colcon"
        )


class RunningGraph(ExitStack):
    """A run's nodes, in a namespace that no other run has. Leaving it stops them."""

    def __init__(self, run: Run, namespace: str | None = None, stderr: Mapping[str, IO[bytes]] | None = None) -> None:
        """`stderr` has a file for each node that is not to write to ours."""
        super().__init__()
        _refuse_mixed_installs()
        self.processes: dict[str, subprocess.Popen] = {}
        with ExitStack() as undo:
            self._folder = Path(undo.enter_context(TemporaryDirectory(prefix="mario-")))
            self.nodes = {node.name: node for node in processes_of(run, self._folder)}
            self.namespace, claim = claim_namespace(namespace)
            undo.enter_context(claim)
            undo.callback(self.stop)
            for name, node in self.nodes.items():
                self.processes[name] = _start(node, self.namespace, self._folder / name, (stderr or {}).get(name))
            self.push(undo.pop_all())

    def first_ended(self) -> str | None:
        return next((name for name, process in self.processes.items() if process.poll() is not None), None)

    def stop(self, ended_well: bool = False) -> list[str]:
        """Returns the nodes that had to be killed."""
        return _stop_all(self.processes, {name: _grace(node, ended_well) for name, node in self.nodes.items()})

    def refusal_of(self, name: str) -> str:
        """Why a node that has ended refused its input, if it did."""
        is_refusal = self.processes[name].returncode == BAD_INPUT and (self._folder / name).exists()
        return (self._folder / name).read_text("utf-8") if is_refusal else ""


def supervise(run: Run, namespace: str | None = None) -> None:
    with stop_requests() as stop, RunningGraph(run, namespace) as graph:
        if graph.namespace != "/" and not namespace:
            print(f"Another run is under way, so this one is in the namespace {graph.namespace}.", file=sys.stderr)
        nodes, running, first = graph.nodes, graph.processes, None
        while not stop.requested and not (first := graph.first_ended()):
            time.sleep(_POLL_SECONDS)
        ended_well = first is not None and nodes[first].leads and running[first].returncode == 0
        killed = graph.stop(ended_well)
        # A node can also fail as it closes its files.
        statuses = {name: running[name].returncode for name in sorted(running, key=lambda name: name != first)}
        if cause := next(filter(None, map(graph.refusal_of, statuses)), None):
            raise InputError(cause)
    if first is None or (stop.requested and not ended_well):
        raise Interrupted("stopped")
    for name, status in statuses.items():
        if (name == first and not ended_well) or (nodes[name].is_ours and (name in killed or status > 0)):
            raise InputError(f"the node '{name}' {'would not stop' if name in killed else 'died'} ({ending(status)})")
        if name in killed:
            print(f"The node '{name}' would not stop, and was killed.", file=sys.stderr)


def ending(status: int) -> str:
    """How a process ended, from its return code."""
    return f"killed by {signal.Signals(-status).name}" if status < 0 else f"exit status {status}"


def _start(node: Process, namespace: str, cause_file: Path, stderr: IO[bytes] | None) -> subprocess.Popen:
    return subprocess.Popen(
        node.command(namespace),
        env=os.environ | node.environment | {CAUSE_VARIABLE: str(cause_file)},
        stderr=stderr,
        preexec_fn=_become_a_node,
    )


def _become_a_node() -> None:
    """Ctrl-C reaches the whole process group, and must not break into a node's imports. Nor may it outlive us."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


def _grace(node: Process, ended_well: bool) -> float:
    """The seconds that it gets to stop in. After the last episode, an agent may be saving what it has learned."""
    if node.writes or (ended_well and node.is_ours):
        return SAVING_SECONDS
    return STOPPING_SECONDS if ended_well else _GRACE_SECONDS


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
