"""A training's folder: it is resumed if it holds the same run, and otherwise left alone unless --overwrite says so."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from mario_cli.commands.options import say_nothing_to_resume
from mario_sim.errors import InputError
from mario_sim.outputs import Output, claimed
from mario_sim.storage import load_header
from mario_sim.training import Request, Trainer, Training


@contextmanager
def claimed_folder(
    request: Request, training: Training, trainers: Mapping[str, Trainer], overwrite: bool, resume: bool
) -> Iterator[None]:
    """`trainers` has every agent's, to tell what an earlier training wrote. Any other file is left as it is."""
    out, trainer = request.out, trainers[request.agent]

    def is_reusable(_: Path) -> bool:
        found, own = _written(out, trainer, trainers), set(trainer.files(out))
        try:
            if found and not (training.can_resume() and own.issuperset(found)):
                name = next((path for path in found if path not in own), found[0]).relative_to(out)
                raise InputError(f"{out} already holds {name}, and no run of {request.agent} to resume with it")
        except InputError as error:
            raise InputError(f"{error}: add --overwrite to start afresh, or choose another folder") from None
        return True

    taken = {path.resolve() for path in (out, *_written(out, trainer, trainers))}
    for source in _inputs(request):
        if any(path.resolve() in taken for path in (source, *_arrays_in(source))):
            raise InputError(f"--out {out} would be written over the input {source}")
    with claimed([Output("--out", out, is_reusable, is_folder=True)], overwrite=overwrite):
        if resume and not _written(out, trainer, trainers):
            say_nothing_to_resume(out)
        for path in _written(out, trainer, trainers) if overwrite else ():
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


def _written(out: Path, trainer: Trainer, trainers: Mapping[str, Trainer]) -> list[Path]:
    """What this trainer would replace, and the files of each agent whose weights or checkpoint are here."""
    arrays = {path for each in trainers.values() for path in each.files(out) if path.suffix == ".npz"}
    earlier = [trainers[agent] for agent in sorted({*map(_agent_of, arrays)} & trainers.keys())]
    return [*dict.fromkeys(path for each in (trainer, *earlier) for path in each.files(out) if path.is_file())]


def _agent_of(path: Path) -> str:
    """Empty for a user's own file, which may have the name of another trainer's."""
    try:
        return str(load_header(path).get("agent", ""))
    except InputError:
        return ""
