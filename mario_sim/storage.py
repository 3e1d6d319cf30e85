"""Files that a crash cannot damage, and versioned arrays without pickle."""

import hashlib
import json
import os
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from mario_sim.errors import InputError


def is_stream(path: Path) -> bool:
    """A device or a pipe, such as /dev/stdout, which holds nothing to lose and cannot be replaced."""
    return path.exists() and not (path.is_file() or path.is_dir())


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """For writing: the error of a full disk does not say which file it was."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write to a file that takes the place of `path` only once it is whole."""
    if is_stream(path):
        with naming(path), path.open("wb") as file:
            yield file
        return
    if path.is_dir():
        raise InputError(f"{path} is a folder")
    check_writable(path)
    real = path.resolve()
    partial = real.with_name(f".{real.name}.{os.getpid()}.partial")
    try:
        with naming(path):
            with partial.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(real)
    finally:
        partial.unlink(missing_ok=True)


def check_writable(path: Path) -> None:
    """Refuse a file or a folder that could not be written, before the work that would fill it."""
    with naming(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"{path} cannot be written")


def digest_of(*contents: bytes) -> str:
    """A short name for contents, by which a result or a checkpoint tells whether they have changed."""
    return hashlib.sha256(b"".join(hashlib.sha256(content).digest() for content in contents)).hexdigest()[:16]


def check_format(source: object, found: object, newest: int) -> None:
    if not isinstance(found, int) or found < 1:
        raise InputError(f"{source} has no format version")
    if found > newest:
        raise InputError(f"{source} has format {found}, and this release reads up to {newest}: upgrade infinite_mario")


def save_arrays(path: Path, kind: str, version: int, facts: Mapping[str, Any], arrays: Mapping[str, Any]) -> None:
    """An .npz of arrays, with a JSON header that holds the kind of file, its format version and `facts`."""
    header = json.dumps({"kind": kind, "format": version, **facts})
    with replacing(path) as file:
        np.savez_compressed(file, header=np.array(header), **arrays)


@contextmanager
def _opened(path: Path, kind: str) -> Iterator[tuple[dict[str, Any], Any]]:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    try:
        with np.load(path) as file:
            yield dict(json.loads(file["header"].item())), file
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
        raise InputError(f"{path} is damaged, or is not a file of {kind}") from None


def load_header(path: Path) -> dict[str, Any]:
    """Of a file from `save_arrays`, of any kind."""
    with _opened(path, "arrays") as (header, _):
        return header


def load_arrays(path: Path, kind: str, newest: int) -> tuple[dict[str, Any], dict[str, NDArray]]:
    """The header and the arrays of a file from `save_arrays`."""
    with _opened(path, kind) as (header, file):
        arrays, found = {name: file[name] for name in file if name != "header"}, header["kind"]
    if found != kind:
        raise InputError(f"{path} holds {found}, not {kind}")
    check_format(path, header.get("format"), newest)
    return header, arrays
