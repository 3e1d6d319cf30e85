"""Running the `mario` command as a user would."""

import contextlib
import io
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MARIO = [sys.executable, "-m", "mario_cli"]
PATIENCE = 240  # seconds: a first run compiles


def environment(**more):
    paths = [str(ROOT), str(ROOT / "docs/examples"), str(ROOT / "test"), os.environ.get("PYTHONPATH", "")]
    return os.environ | {"PYTHONPATH": os.pathsep.join(paths)} | more


def start(*command, **options):
    """In a process group of its own, as a shell would start it."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "env": environment()}
    return subprocess.Popen(list(map(str, command)), start_new_session=True, **(pipes | options))


def mario(*arguments, **options):
    """The output of a command that succeeds."""
    process = start(*MARIO, *arguments, **options)
    output, errors = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0, errors
    assert "Traceback" not in errors
    return output


def mario_here(*arguments):
    """The same in this process, which is much faster. Bad input raises `InputError`."""
    from mario_cli.__main__ import make_app

    with contextlib.redirect_stdout(io.StringIO()) as output:
        assert not make_app()(list(map(str, arguments)), standalone_mode=False)
    return output.getvalue()


def complaints_in(errors):
    """The lines, but for those that only a cold cache or a busy machine brings.

    Fast DDS logs an error when it cannot lock a shared-memory port, which other tests' nodes also use, and goes on.
    """
    incidental = r"^Compiling\.|the world has waited|RTPS_TRANSPORT_SHM.*Failed init_port"
    return [line for line in errors.splitlines() if not re.search(incidental, line)]


def refusal(*arguments, **options):
    """The one line of a command that fails."""
    process = start(*MARIO, *arguments, **options)
    _, errors = process.communicate(timeout=PATIENCE)
    lines = complaints_in(errors)
    assert process.returncode != 0
    assert len(lines) == 1, errors
    return lines[0]


def results_in(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def wait_until(condition, seconds=PATIENCE, between=lambda: time.sleep(0.02)):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        between()
    return value


def pid_of(run, node):
    return next(pid for pid, line in group_of(run).items() if f"__node:={node} " in line)


def group_of(process):
    """The live processes of a process's group, as {pid: command line}."""
    members = {}
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            state, _, group = (folder / "stat").read_text().rpartition(")")[2].split()[:3]
            if int(group) == process.pid and state != "Z":
                members[int(folder.name)] = (folder / "cmdline").read_text().replace("\0", " ")
        except OSError:
            continue
    return members
