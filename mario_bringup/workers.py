"""Spreading independent pieces of work over processes."""

import signal
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Piece = TypeVar("Piece")
Product = TypeVar("Product")


def _leave_interrupts_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def spread(work: Callable[[Piece], Product], pieces: Iterable[Piece], jobs: int | None) -> Iterator[Product]:
    """The products in order, as they come. `jobs` defaults to every core."""
    if jobs == 1:
        yield from map(work, pieces)
        return
    from joblib import Parallel, delayed

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="joblib")  # it warns of the pieces that an interruption cancels
        parallel = Parallel(
            jobs or -1, return_as="generator", batch_size=1, initializer=_leave_interrupts_to_the_parent
        )
        yield from parallel(map(delayed(work), pieces))
