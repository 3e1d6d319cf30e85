"""EnvPool's environments, timed as ours are."""

import os
from typing import Any

import numpy as np

from benchmarks.timing import rate, report


def vector_rate(envs: Any, worlds: int, actions: int, steps: int) -> float:
    """Of a vector environment, ours or a peer's, under random actions."""
    envs.reset()
    rows = np.random.default_rng(0).integers(actions, size=(steps, worlds), dtype=np.int32)
    return rate(lambda: [envs.step(row) is None for row in rows], rows.size, 3)


def report_envpool(name: str, label: str, worlds: int, steps: int, baseline: tuple[str, float]) -> None:
    """On one core, which its stepping thread shares with the caller."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        import envpool

        envs = envpool.make_gymnasium(name, num_envs=worlds, num_threads=1)
        report(f"EnvPool, {label}", vector_rate(envs, worlds, envs.action_space.n, steps), "steps/s", baseline)
    except ImportError as error:  # of EnvPool, or of the Qt 5 that its Procgen needs
        print(f"  EnvPool, {label}: skipped. {error}")
    finally:
        os.sched_setaffinity(0, cores)
