"""Stored files."""

import numpy as np
import pytest

from mario_sim.errors import InputError
from mario_sim.storage import load_arrays, replacing, save_arrays


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "file").write_text("old")
    with pytest.raises(ZeroDivisionError), replacing(tmp_path / "file") as file:
        file.write(b"new")
        raise ZeroDivisionError
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("file", "old")]


def test_truncated_foreign_and_newer_files_are_told_apart(tmp_path):
    path = tmp_path / "a.npz"
    save_arrays(path, "apples", 2, {"colour": "red"}, {"sizes": np.arange(1000)})
    assert load_arrays(path, "apples", 2)[0]["colour"] == "red"
    for kind, newest, cause in (("apples", 1, "has format 2"), ("pears", 2, "holds apples, not pears")):
        with pytest.raises(InputError, match=cause):
            load_arrays(path, kind, newest)
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(InputError, match="damaged"):
        load_arrays(path, "apples", 2)
    np.savez(path, header=np.array([{"pickled": 1}], object))
    with pytest.raises(InputError, match="damaged"):
        load_arrays(path, "apples", 2)
