"""The generator of levels like those that people make."""

import numpy as np
import pytest

from mario_sim import Game, Level, Physics, solve
from mario_sim.controls import Key
from mario_sim.errors import InputError
from mario_sim.kinds import Kind
from mario_sim.levels.designs import generate_design, winnable_designs
from mario_sim.levels.designs.sketch import FULL_RUN_UP, HIGHEST_JUMP, LONGEST_GAP
from mario_sim.tiles import FLOOR, SOLID, Tile


@pytest.fixture(scope="module")
def designs() -> list[Level]:
    return [generate_design(seed) for seed in range(400)]


def test_a_seed_decides_its_level(designs):
    assert [generate_design(seed) for seed in range(20)] == designs[:20]
    assert len(set(designs)) == len(designs)


@pytest.mark.parametrize("width", [16, 17, 45, 300])
def test_mario_starts_above_a_floor_and_left_of_the_exit(width):
    for seed in [-1, 2**70, *range(200)]:
        level = generate_design(seed, width)
        column, row = (int(pixels) // 16 for pixels in level.start)
        assert level.width == width and 12 <= level.height <= 30
        assert column < level.exit < width
        assert not SOLID[level.tiles[row, column]] and FLOOR[level.tiles[row:, column]].any()


def test_a_width_with_no_room_for_a_level_is_refused():
    with pytest.raises(InputError, match="16 to 20,000 columns"):
        generate_design(0, 5)


def test_every_tile_and_enemy_turns_up(designs):
    assert {tile for level in designs for tile in np.unique(level.tiles)} == set(Tile) - {Tile.BURIED}
    walkers = {(kind, winged) for kind in ("goomba", "green_koopa", "red_koopa", "spiky") for winged in (False, True)}
    assert {enemy[2:] for level in designs for enemy in level.enemies} == {*walkers, ("piranha", False)}


def test_piranhas_are_in_pipes_and_walkers_in_the_open(designs):
    for level in designs:
        piranhas = level.spawns == Kind.PIRANHA
        assert (level.tiles[piranhas] == Tile.PIPE).all()
        assert not SOLID[level.tiles[(level.spawns > 0) & ~piranhas]].any()


def test_pits_come_in_every_width_up_to_the_longest_jump(designs):
    widths = {width for level in designs for width in np.diff(np.flatnonzero(FLOOR[level.tiles].any(0))) - 1}
    assert widths >= set(range(1, LONGEST_GAP[0] + 1))


def test_most_designs_are_kept_and_those_with_no_way_through_are_not(designs):
    kept = list(winnable_designs(range(len(designs))))
    assert 0.85 * len(designs) < len(kept) < len(designs)
    assert kept == [level for level in designs if level in set(kept)]
    assert all(solve(level).won for level in kept)


def _can_jump(gap: int, rise: int) -> bool:
    rows = ["--" + "-X"[row >= 10] * FULL_RUN_UP + "-" * gap + "-X"[row >= 10 - rise] * 4 for row in range(20)]
    level = Level(rows, exit=len(rows[0]) - 2, start=(32, 159))
    game = Game(level, physics=Physics(fall_drag=0.85))
    for _ in range(30):
        game.frame(Key.RIGHT | Key.SPEED)
        jump = game.copy()
        for _ in range(45):
            jump.frame(Key.RIGHT | Key.SPEED | Key.JUMP)
        if jump.outcome == "won":
            return True
    return False


def test_the_table_of_jumps_is_the_engines():
    assert {rise: max(gap for gap in range(17) if _can_jump(gap, rise)) for rise in LONGEST_GAP} == LONGEST_GAP
    assert not _can_jump(2, HIGHEST_JUMP + 1)
