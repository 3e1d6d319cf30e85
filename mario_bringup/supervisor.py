"""Running a graph as one process a node, until its episodes end or anything goes wrong."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from mario_bringup.executables import BAD_INPUT, CAUSE_VARIABLE, LEADERS, stay_on_loopback
from mario_bringup.graph import Graph, claim_namespace
from mario_sim.errors import InputError
from mario_sim.stopping import SUPERVISOR_VARIABLE, Interrupted, Stop, stop_requests

_POLL_SECONDS = 0.02
_GRACE_SECONDS = 3.0


def _refuse_mixed_installs() -> None:
    sourced = [prefix for prefix in os.environ.get("AMENT_PREFIX_PATH", "").split(":") if prefix.startswith("/opt/ros")]
    if sourced and find_spec("ros_wheels_bootstrapper"):
        raise InputError(
            f"the ros extra's wheels crash beside the sourced {sourced[0]}: use a shell without it, or colcon"
        )


def supervise(graph: Graph, namespace: str | None = None) -> None:
    _refuse_mixed_installs()
    stay_on_loopback()
    programs = {name: graph.program(name) for name in graph.nodes}
    leaders = [name for name in graph.nodes if graph.parameters[name]["executable"] in LEADERS]
    chosen, claim = claim_namespace(namespace)
    if chosen != "/" and not namespace:
        print(f"Another run is under way, so this one is in the namespace {chosen}.", file=sys.stderr)
    processes: dict[str, subprocess.Popen] = {}
    with claim, stop_requests() as stop, TemporaryDirectory(prefix="mario-") as scratch:
        folder = Path(scratch)
        try:
            for name, program in programs.items():
                remaps = "-r", f"__node:={name}", "-r", f"__ns:={chosen}"
                processes[name] = subprocess.Popen(
                    [*program, "--ros-args", *remaps, "--params-file", graph.write_parameters(name, folder)],
                    env=os.environ | {SUPERVISOR_VARIABLE: str(os.getpid()), CAUSE_VARIABLE: str(folder / name)},
                    # Ctrl-C reaches the whole process group, and must not break into a node's imports.
                    preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_IGN),
                )
            first = _first_to_end(processes, stop)
        finally:
            _stop_all(processes)
        if first is None or stop.requested:
            raise Interrupted("stopped")
        # The recorder can fail as it closes its bag.
        for name in [first, *(name for name in processes if processes[name].returncode == BAD_INPUT)]:
            status = processes[name].returncode
            if status == BAD_INPUT and (folder / name).exists():
                raise InputError((folder / name).read_text(encoding="utf-8"))
            if status != 0 or name not in leaders:
                how = f"killed by {signal.Signals(-status).name}" if status < 0 else f"exit status {status}"
                raise InputError(f"the node '{name}' died ({how})")


def _first_to_end(processes: dict[str, subprocess.Popen], stop: Stop) -> str | None:
    while not stop.requested:
        for name, process in processes.items():
            if process.poll() is not None:
                return name
        time.sleep(_POLL_SECONDS)
    return None


def _stop_all(processes: dict[str, subprocess.Popen]) -> None:
    for process in processes.values():
        process.terminate()
    deadline = time.monotonic() + _GRACE_SECONDS
    for process in processes.values():
        with suppress(subprocess.TimeoutExpired):
            process.wait(max(deadline - time.monotonic(), 0))
        process.kill()
        process.wait()
