"""What every trainer shares: how `mario train` calls it, how a run is known again, and when it is saved."""

import hashlib
import multiprocessing
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

from numpy.typing import NDArray

from mario_sim.errors import InputError
from mario_sim.settings import Settings
from mario_sim.stopping import Interrupted, Stop, stop_requests
from mario_sim.storage import digest_of
from mario_sim.tasks.options import WorldOptions
from mario_sim.text import read_yaml

CURVE_CHART, CURVE_ROWS = "curve.png", "curve.csv"
EPISODE_ROWS, EPISODE_HEADER = "episodes.csv", "episodes.json"

_AnySettings = TypeVar("_AnySettings", bound=Settings)
_MOST_SAVING_SHARE = 0.1  # of the time


class Request(NamedTuple):
    agent: str
    out: Path
    rng: int = 0
    options: Mapping[str, Any] = {}
    """Those of the trainer's own options that were given."""
    world: WorldOptions = WorldOptions()
    settings: Mapping[str, Any] = {}
    settings_file: Path | None = None

    def changed(self, defaults: _AnySettings) -> tuple[_AnySettings, set[str]]:
        """With the file's changes and then `settings`, and the dotted names of those that the user chose.

        A file with every setting in it is a stored one, which holds the defaults too, so it adds no names. It
        replaces `defaults` whole, since settings that are newer than it must not take their new values.
        """
        if not self.settings_file:
            return defaults.changed(**self.settings), set(flattened(self.settings))
        in_file = read_yaml(self.settings_file)
        changed, chosen = defaults.changed_by_file(self.settings_file), in_file
        if in_file.keys() >= type(defaults).model_fields.keys():
            with suppress(InputError):
                changed, chosen = type(defaults)(**in_file), {}
        return changed.changed(**self.settings), {*flattened(chosen), *flattened(self.settings)}


class Monitor(Protocol):
    """What the command does for a training."""

    def progress(self, label: str, done: int, total: int, note: str = "") -> None: ...

    def spread(self, work: Callable[[Any], Any], pieces: Sequence[Any]) -> list[Any]:
        """The products of independent pieces of work, in order."""

    def passed_over(self, problem: str) -> None:
        """Training goes on without an input, and the command fails once it is done."""

    def record_curve(self, folder: Path, rows: Sequence[Mapping[str, Any]]) -> None:
        """Write CURVE_ROWS and CURVE_CHART, for networks."""

    def record_episodes(self, histories: Sequence[NDArray]) -> str:
        """Write EPISODE_ROWS, EPISODE_HEADER and CURVE_CHART from each run's episodes, and sum up their returns."""


class Training(Protocol):
    def can_resume(self) -> bool:
        """Whether its folder holds a checkpoint. One of another run, or a damaged one, raises `InputError`."""

    def run(self, monitor: Monitor) -> str:
        """From its checkpoint, if there is one. Returns a line that sums up the run."""


class Trainer(NamedTuple):
    """An agent's declaration names one."""

    prepare: Callable[[Request], Training]
    """It refuses bad input, and writes nothing."""
    options: frozenset[str]
    """The options of `mario train` that it obeys, those of the world among them. Any other is refused."""
    files: Callable[[Path], list[Path]]
    """All that it writes, or has written, in a folder."""
    extra: str | None = None
    """That it needs installed."""


def flattened(values: Mapping[str, Any]) -> dict[str, Any]:
    """With dotted keys in the place of nested dicts."""
    flat: dict[str, Any] = {}
    for key, value in values.items():
        nested = isinstance(value, Mapping)
        flat |= {f"{key}.{inner}": leaf for inner, leaf in flattened(value).items()} if nested else {key: value}
    return flat


def refuse_without_effect(given: Iterable[str], needs: Mapping[str, str]) -> None:
    """`needs` has each setting that can make no difference, and what it would need."""
    for name in sorted(needs.keys() & set(given)):
        raise InputError(f"the setting {name} has no effect without {needs[name]}")


def digest_of_files(paths: Iterable[Path]) -> str:
    """Of their contents alone. One that cannot be read counts as empty."""
    hashes = []
    for path in paths:
        hashes.append(hashlib.sha256())
        with suppress(OSError), path.open("rb") as file:
            while block := file.read(1 << 20):
                hashes[-1].update(block)
    return digest_of(*(each.digest() for each in hashes))


def check_same_run(folder: Path, stored: Mapping[str, Any], identity: Mapping[str, Any]) -> None:
    """`identity` is all that decides a run's result. What an earlier release stored beside that is not compared."""
    found = flattened(stored)
    for key, value in flattened(identity).items():
        if found.get(key) != value:
            part, _, detail = key.partition(".")
            raise InputError(f"{folder} holds a run with another {part}{detail and f' ({detail} differs)'}")


def run_with_checkpoints(steps: Iterable[object], save: Callable[[], None], seconds: float) -> None:
    """Take the steps, and save between two of them: every so often, at the end, and when asked to stop."""
    # Only the main thread of the command hears signals. A worker is stopped by it, and loses a few seconds.
    with stop_requests() if _hears_signals() else nullcontext(Stop()) as stop:
        due, unsaved = time.monotonic() + seconds, False
        for _ in steps:
            began, unsaved = time.monotonic(), True
            if stop.requested:
                break
            if began > due:
                save()
                due, unsaved = began + max(seconds, (time.monotonic() - began) / _MOST_SAVING_SHARE), False
        if unsaved:
            save()
    if stop.requested:
        raise Interrupted("stopped at a checkpoint; the same command resumes")


def _hears_signals() -> bool:
    return threading.current_thread() is threading.main_thread() and multiprocessing.parent_process() is None
