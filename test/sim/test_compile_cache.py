"""The compile cache, on compiled code of a user's own."""

import sys

import pytest
from command import environment, start

pytestmark = pytest.mark.lengthy
SOURCES = {
    "main.py": """
import mine.middle
from mario_sim.jit import announce_compiling, compiled

announce_compiling()

@compiled
def total():
    return mine.middle.double()

print(total())
""",
    "mine/__init__.py": "",
    "mine/middle.py": """
from mario_sim.jit import internal
from .callee import base

@internal
def double():
    return 2 * base()
""",
    "mine/callee.py": """
from mario_sim.jit import inlined
from constants import TABLE

@inlined
def base():
    return TABLE[1] + 10
""",
    "constants.py": "import numpy\nTABLE = numpy.array([0, 1])",
}


@pytest.fixture
def run(tmp_path):
    (tmp_path / "mine").mkdir()
    for name, text in SOURCES.items():
        (tmp_path / name).write_text(text)

    def run(cache=tmp_path / "cache"):
        env = environment(NUMBA_CACHE_DIR=str(cache), PYTHONDONTWRITEBYTECODE="1")
        output, errors = start(sys.executable, "main.py", cwd=tmp_path, env=env).communicate()
        assert output, errors
        return int(output), "Compiling" in errors

    return run


def test_a_change_to_a_callee_or_a_constant_outside_our_packages_is_compiled_again(run, tmp_path):
    assert [run(), run()] == [(22, True), (22, False)]
    (tmp_path / "mine/callee.py").write_text(SOURCES["mine/callee.py"].replace("10", "20"))
    assert run() == (42, True)
    (tmp_path / "constants.py").write_text(SOURCES["constants.py"].replace("1", "2"))
    assert run() == (44, True)


def test_loading_needs_no_compiler_unless_the_code_hashes_text(run, tmp_path):
    (tmp_path / "main.py").write_text(
        SOURCES["main.py"].replace("print(total())", "import sys; print(total() + ('numba.np.linalg' in sys.modules))")
    )
    assert [run(), run()] == [(23, True), (22, False)]
    (tmp_path / "main.py").write_text(SOURCES["main.py"].replace("double()", "double() + (hash('a') != hash('b'))"))
    assert [run(), run()] == [(23, True), (23, False)]


def test_empty_and_truncated_entries_are_mended(run, tmp_path):
    run()
    entries = sorted((tmp_path / "cache").iterdir())
    assert len(entries) == 3
    for number, path in enumerate(entries):
        path.write_bytes(path.read_bytes()[: 500 * number])
    assert [run(), run()] == [(22, True), (22, False)]


def test_code_runs_where_no_cache_can_be_written(run, tmp_path):
    assert run(tmp_path / "main.py/cache") == (22, True)
    run()
    for path in (tmp_path / "cache").iterdir():
        path.write_bytes(b"")
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    (tmp_path / "main.py").write_text(full + SOURCES["main.py"])
    assert [run(), run()] == [(22, True), (22, True)]
