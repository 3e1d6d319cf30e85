"""Starting Rerun's viewer, a program of its own that stays open when the command has ended."""

import os
import re
import socket
import subprocess
import sys
import time
from contextlib import suppress
from tempfile import TemporaryFile

import rerun

from mario_sim.errors import InputError

_LOOPBACK = "127.0.0.1"
_STARTING_SECONDS = 60


def _environment() -> dict[str, str]:
    """Rerun reports no usage under CI. `rerun analytics disable` would change the user's own settings."""
    inherited = {name: value for name, value in os.environ.items() if name != "FORCE_RERUN_ANALYTICS"}
    return inherited | {"CI": "true", "NO_COLOR": "1", "RUST_LOG": "error"}


def _cause_in(log: str) -> str:
    """Its last words, without the places in its source."""
    lines = log.strip().splitlines() or ["it does not answer"]
    errors = [line.removeprefix("Error: ") for line in lines if line.startswith("Error: ")]
    return re.sub(r" at \S+:\d+", "", (errors or lines)[-1]).strip(" .")


class Application:
    """Always a new viewer, on a free port: one that is open already may listen to the network, or report usage."""

    def __init__(self) -> None:
        with socket.create_server((_LOOPBACK, 0)) as probe:
            port = probe.getsockname()[1]
        self.url = f"rerun+http://{_LOOPBACK}:{port}/relay"
        options = "--bind", _LOOPBACK, "--port", str(port), "--hide-welcome-screen", "--expect-data-soon"
        with TemporaryFile() as log:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "rerun_cli", *options],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=_environment(),
                start_new_session=True,  # Ctrl-C stops the run, and leaves it to be looked at; Windows ignores this
            )
            if not self._comes_up():
                log.seek(0)
                cause = _cause_in(log.read().decode(errors="replace"))
                raise InputError(f"cannot open Rerun ({cause}): --rrd FILE needs no window")

    @property
    def is_open(self) -> bool:
        return self._process.poll() is None

    def _comes_up(self) -> bool:
        """It listens before it has a window, and answers only once it has one."""
        deadline = time.monotonic() + _STARTING_SECONDS
        while self.is_open and time.monotonic() < deadline:
            with suppress(RuntimeError, OSError):
                rerun.Viewer.connect(self.url).get_state()
                return True
            time.sleep(0.1)
        return False
