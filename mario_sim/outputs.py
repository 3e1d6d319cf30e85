"""The one rule for everything that a command or a node writes: an output never destroys anything."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

from mario_sim.errors import InputError
from mario_sim.storage import check_writable, is_stream

_SIGNATURES = {"gif": b"GIF8", "png": b"\x89PNG"}


class Output(NamedTuple):
    """A file or a folder."""

    option: str
    """What the user called it, such as --out."""
    path: Path
    is_reusable: Callable[[Path], bool] = lambda _: False
    """Whether what is already there may be replaced, or carried on, without --overwrite."""
    remedy: str = ""
    """Another way out than --overwrite, for the refusal."""
    is_folder: bool = False


def picture(option: str, path: Path, kind: str) -> Output:
    """It may replace one of its own type, "gif" or "png"."""

    def is_same_type(path: Path) -> bool:
        with path.open("rb") as file:
            return file.read(4) == _SIGNATURES[kind]

    return Output(option, path, is_same_type)


def bag_output(folder: Path) -> Output:
    return Output("--record", folder, is_folder=True)


def check_outputs(outputs: Sequence[Output], inputs: Iterable[Path] = (), overwrite: bool = False) -> None:
    """An input that is a folder, such as a bag, stands for all that is in it."""
    outputs = [output for output in outputs if not is_stream(output.path)]
    for one, other in permutations(outputs, 2):
        if _lies_in(one.path, other.path):
            raise InputError(f"{one.option} {one.path} would be written over {other.option} {other.path}")
    for source in inputs if outputs else ():
        for output in outputs:
            if (output.path.exists() or source.is_dir()) and _lies_in(output.path, source):
                raise InputError(f"{output.option} {output.path} would be written over the input {source}")
    for option, path, is_reusable, remedy, is_folder in outputs:
        if path.exists() and path.is_dir() != is_folder:
            raise InputError(f"{option} {path} is {'not ' * is_folder}a folder")
        holds_something = path.exists() and (any(path.iterdir()) if is_folder else path.stat().st_size > 0)
        if holds_something and not overwrite and not is_reusable(path):
            raise InputError(f"{path} already exists: add --overwrite to replace it{remedy and f', or {remedy}'}")


@contextmanager
def claimed(outputs: Sequence[Output], inputs: Iterable[Path] = (), overwrite: bool = False) -> Iterator[None]:
    """Refuse outputs that would destroy something, and lock them against other runs. Nothing is deleted here."""
    check_outputs(outputs, inputs, overwrite=True)
    with ExitStack() as locks:
        for path in (output.path for output in outputs if not is_stream(output.path)):
            from filelock import FileLock, Timeout  # slow to load, and most nodes write nothing

            real = path.resolve()
            check_writable(real)
            lock = real.with_name(f".{real.name}.lock")
            try:
                locks.enter_context(FileLock(lock, timeout=0))
            except Timeout:
                raise InputError(f"another run is writing {path}") from None
            locks.callback(_tidy, lock)
        check_outputs(outputs, (), overwrite)
        yield


def _tidy(lock: Path) -> None:
    with suppress(OSError):  # Windows will not delete a file that is open, and filelock does it there
        lock.unlink()


def _lies_in(path: Path, other: Path) -> bool:
    """Or is it, by any link or spelling."""
    return path.resolve().is_relative_to(other.resolve()) or (path.exists() and other.exists() and path.samefile(other))
