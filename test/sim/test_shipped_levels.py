"""The levels of our own drawing."""

from pathlib import Path

import numpy as np
import pytest

import mario_sim.levels
from mario_sim import Game, Level, Physics, solve
from mario_sim.tiles import TILE_PIXELS

FOLDER = Path(mario_sim.levels.__file__).parent / "shipped"
NAMES = ["meadow", "orchard", "canopy", "ramparts", "belfry", "gauntlet"]


def _winning_way(name: str) -> np.ndarray:
    """Mario's column in each frame."""
    level = Level.read(FOLDER / f"{name}.txt")
    game, columns = Game(level, physics=Physics(fall_drag=0.85)), []
    for keys in solve(level).keys:
        game.frame(int(keys, 16))
        columns.append(game.mario.x / TILE_PIXELS)
    assert game.outcome == "won"
    return np.array(columns)


def test_every_file_is_tested():
    assert {path.stem for path in FOLDER.glob("*.txt")} == set(NAMES)


@pytest.mark.parametrize("name", NAMES)
def test_it_is_won_and_only_the_belfry_leads_far_back(name):
    columns = _winning_way(name)
    longest_way_back = (np.maximum.accumulate(columns) - columns).max()
    assert (longest_way_back > 40) == (name == "belfry")
