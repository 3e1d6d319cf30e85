"""Spreading independent pieces of work over processes, here or on a cluster."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from mario_bringup.extras import require
from mario_sim.errors import InputError

Piece = TypeVar("Piece")
Product = TypeVar("Product")


def serve(parent: int) -> None:
    """Leave interrupts to the parent, and do not outlive it, even if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


class Workers(NamedTuple):
    jobs: int | None = None
    """Processes on this machine; by default, one for each core."""
    scheduler: str | None = None
    """The address of a Dask scheduler, whose workers are used in their place."""

    @property
    def likely_count(self) -> int:
        return self.jobs or os.cpu_count() or 1

    def spread(self, work: Callable[[Piece], Product], pieces: Iterable[Piece]) -> Iterator[Product]:
        """The products in order, as they come."""
        if self == ONLY_THIS_PROCESS:
            yield from map(work, pieces)
            return
        from joblib import Parallel, delayed

        with self._backend(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="joblib")  # it warns of the pieces that an interruption cancels
            yield from Parallel(self.jobs or -1, return_as="generator", batch_size=1)(map(delayed(work), pieces))

    @contextmanager
    def _backend(self) -> Iterator[None]:
        from joblib import parallel_config

        if not self.scheduler:
            with parallel_config("loky", initializer=serve, initargs=(os.getpid(),)):
                yield
            return
        require("cluster", "--scheduler")
        from distributed import Client

        try:
            client = Client(self.scheduler, timeout=10)
        except (OSError, ValueError):
            raise InputError(f"no Dask scheduler answers at {self.scheduler}") from None
        with client, parallel_config("dask"):
            yield


ONLY_THIS_PROCESS = Workers(1)
