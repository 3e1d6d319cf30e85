"""Running `mario train` in this process, which saves loading Numba and torch each time."""

import io
from contextlib import redirect_stdout

import pytest

from mario_cli.__main__ import make_app
from mario_sim.errors import InputError


def train(*arguments):
    """The output of a training that succeeds."""
    with redirect_stdout(io.StringIO()) as output:
        assert not make_app()(["train", *map(str, arguments), "--jobs", "1"], standalone_mode=False)
    return output.getvalue()


def refused(*arguments):
    with pytest.raises(InputError) as caught:
        train(*arguments)
    return str(caught.value)


def settings(*assignments):
    return [part for assignment in assignments for part in ("--set", assignment)]


def contents_of(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
