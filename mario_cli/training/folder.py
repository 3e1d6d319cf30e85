"""A training's folder: it is resumed if it holds the same run, and otherwise left alone unless --overwrite says so."""

import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mario_sim.errors import InputError
from mario_sim.outputs import Output, claimed
from mario_sim.training import Request, Trainer, Training


@contextmanager
def claimed_folder(
    request: Request, trainer: Trainer, training: Training, others: Iterable[Trainer], overwrite: bool
) -> Iterator[None]:
    """`others` are the trainers that may have written there before. Any other file in the folder is left as it is."""
    out = request.out

    def is_reusable(_: Path) -> bool:
        found = _written(out, trainer, others)
        try:
            if found and not (training.can_resume() and set(found) <= set(trainer.files(out))):
                name = min(found, key=trainer.files(out).__contains__).relative_to(out)
                raise InputError(f"{out} already holds {name}, and no run of {request.agent} to resume with it")
        except InputError as error:
            raise InputError(f"{error}: add --overwrite to start afresh, or choose another folder") from None
        return True

    taken = {path.resolve() for path in (out, *_written(out, trainer, others))}
    for source in _inputs(request):
        if any(path.resolve() in taken for path in (source, *_arrays_in(source))):
            raise InputError(f"--out {out} would be written over the input {source}")
    with claimed([Output("--out", out, is_reusable, is_folder=True)], overwrite=overwrite):
        for path in _written(out, trainer, others) if overwrite else ():
            path.unlink()
            if path.parent != out:
                with suppress(OSError):  # it holds something else too
                    path.parent.rmdir()
        yield


def _inputs(request: Request) -> list[Path]:
    named = request.settings_file, request.options.get("weights"), *(request.world.level or ()), *request.world.files()
    return [path for path in named if path]


def _arrays_in(source: Path) -> Iterable[Path]:
    return source.glob("*.npz") if source.is_dir() else ()


def _written(out: Path, trainer: Trainer, others: Iterable[Trainer]) -> list[Path]:
    """What this trainer would replace, and the files of any other that has evidently been here."""
    present = [trainer, *(other for other in others if any(map(_is_our_arrays, other.files(out))))]
    return [*dict.fromkeys(path for each in present for path in each.files(out) if path.is_file())]


def _is_our_arrays(path: Path) -> bool:
    """A user's own file may have the same name as another trainer's."""
    try:
        with zipfile.ZipFile(path) as file:
            return "header.npy" in file.namelist()
    except (OSError, zipfile.BadZipFile):
        return False
