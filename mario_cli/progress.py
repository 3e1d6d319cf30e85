"""Progress bars, on standard error and only in a terminal."""

import signal
from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress, TextColumn, TimeElapsedColumn

from mario_sim.stopping import stop_signals

Item = TypeVar("Item")


def progress_bars() -> Progress:
    """Each task may have a `note` field."""
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), TimeElapsedColumn(), TextColumn("{task.fields[note]}", markup=False))
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def tracked(items: Iterable[Item], total: int, description: str) -> Iterator[Item]:
    # A signal must unwind here, to stop the workers and give the cursor back.
    for number in stop_signals():
        signal.signal(number, signal.default_int_handler)
    with progress_bars() as bars:
        yield from bars.track(items, total, task_id=bars.add_task(description, note=""))
