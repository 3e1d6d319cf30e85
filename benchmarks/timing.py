"""Timing calls and commands."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from statistics import median

MARIO = (sys.executable, "-m", "mario_cli")


def rate(work: Callable[[], object], count: int, repeats: int = 5) -> float:
    """Things a second, the median of some repeats after a first that is not timed. `work` does `count` things."""
    work()
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - began)
    return count / median(seconds)


def command(*arguments: object, env: dict[str, str] | None = None) -> tuple[float, float]:
    """The seconds that a `mario` command takes, and the peak megabytes of its largest process."""
    began = time.perf_counter()
    process = subprocess.Popen([*MARIO, *map(str, arguments)], stdout=subprocess.DEVNULL, env=os.environ | (env or {}))
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"mario {arguments} failed")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def report(name: str, value: float, unit: str, baseline: tuple[str, float] | None = None) -> None:
    against = f"  {value / baseline[1]:.2f} times {baseline[0]} ({baseline[1]:,.0f})" if baseline else ""
    print(f"  {name:<58}{value:>14,.{0 if value >= 1000 else 2}f} {unit}{against}", flush=True)
