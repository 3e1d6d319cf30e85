"""The engine's output on fixed seeds, taken while it matched every recording. These guard it where those are absent."""

import sys

import pytest
from command import PATIENCE, ROOT, environment, start
from sim.random_play import digests

EXPECTED = ("763557661b0aad91", "80da727bd1062363", "25d18806a4597e26")


def test_any_keys_on_any_level_replay_identically():
    assert digests() == EXPECTED


@pytest.mark.lengthy
def test_nothing_reads_outside_an_array():
    checked = environment(NUMBA_BOUNDSCHECK="1", NUMBA_OPT="0")  # most of this test is compiling
    process = start(sys.executable, ROOT / "test/sim/random_play.py", env=checked)
    output, errors = process.communicate(timeout=2 * PATIENCE)
    assert tuple(output.split()) == EXPECTED, errors
