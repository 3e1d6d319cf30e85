"""Stopping long work at a safe point."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

INTERRUPTED = 130
"""The exit status after Ctrl-C."""


class Interrupted(Exception):
    """Work stopped when it was asked to. The message says what became of it."""


@dataclass
class Stop:
    requested: bool = False


def stop_signals() -> list[signal.Signals]:
    """Ctrl-C, a polite kill, and the closing of the terminal, unless that is ignored as under nohup."""
    hangups = [number for number in signal.Signals if number.name == "SIGHUP"]  # Windows has none
    return [signal.SIGINT, signal.SIGTERM, *(n for n in hangups if signal.getsignal(n) != signal.SIG_IGN)]


@contextmanager
def stop_requests() -> Iterator[Stop]:
    """Those signals only set a flag, where they would raise an exception at any line at all."""
    stop = Stop()

    def request(*_: object) -> None:
        stop.requested = True

    before = {number: signal.signal(number, request) for number in stop_signals()}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
