"""The solver. Every win is checked by playing its keys again."""

import pickle

import numpy as np
import pytest
from reference import shared_path

from mario_sim import Game, Level, Physics, solve
from mario_sim.controls import ACTION_KEYS
from mario_sim.errors import InputError
from mario_sim.levels.mazes import generate_maze
from mario_sim.search import workspace
from mario_sim.search.solver import solve_spec
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.spec import EpisodeSpec


def drawn(*rows):
    return Level.parse("\n".join(rows))


def gap(width, run_up=20):
    return drawn(*["-" * (run_up + width + 10)] * 8, "-M", "X" * run_up + "-" * width + "X" * 10)


def proven(solution):
    """The game after the solution's keys, which must also win an episode on their last frame."""
    assert (solution.won, solution.reason) == (True, "")
    episode = Episode(solution.spec)
    for keys in solution.keys[::2]:
        episode.step(ACTION_KEYS.tolist().index(int(keys, 16)))
    assert (episode.outcome, episode.result()["keys"]) == ("won", solution.keys)
    game = Game(solution.spec.level, solution.spec.physics)
    for keys in solution.keys:
        game.frame(int(keys, 16))
    assert (game.frames, game.kills, game.coins) == (solution.frames, solution.kills, solution.coins)
    return game


@pytest.mark.parametrize("theme", ["overground", "underground", "castle"])
def test_courses_are_won_on_the_classic_physics(theme):
    for seed in range(10):
        level = Level.generate(seed, 10, theme, cannons=True)
        solution = solve(level)
        assert solution.spec.physics == Physics(fall_drag=0.85)
        assert proven(solution).outcome == "won"
        assert solution.furthest_column == level.exit


@pytest.mark.parametrize("family", ["familiar", "held-out"])
def test_mazes_are_won_at_their_goal(family):
    for seed in range(12):
        level = generate_maze(seed, family).level
        mario = proven(solve(level)).mario
        assert (mario.x // 16, mario.y // 16) == level.goal


def test_every_sample_that_is_known_to_be_winnable_is_won():
    folder = shared_path("levels")
    doubtful = {folder / name for name in (folder / "no-way-found.list").read_text().split()}
    paths = sorted(set(folder.glob("*/**/*.txt")) - doubtful)
    assert len(paths) == 486
    for path in paths:
        solution = solve(Level.read(path))
        assert solution.won, path
        proven(solution)


def test_the_counts_are_those_of_the_way():
    corridor = solve(drawn("########", "M-o-oo-F", "########"))
    assert (corridor.coins, corridor.kills) == (3, 0)
    solution = solve(Level.generate(3, 5))
    game, take_offs = Game(solution.spec.level, solution.spec.physics), 0
    for keys in solution.keys:
        before = game.mario
        game.frame(int(keys, 16))
        is_able = before.may_jump and (before.on_ground or before.sliding) and before.jump_counter >= 0
        take_offs += bool(is_able and int(keys, 16) & 4 and game.mario != before)
    assert solution.jumps == take_offs > 5


def test_a_wide_gap_is_jumped_and_a_wider_one_shows_how_far_mario_got():
    for run_up in range(8, 26):
        proven(solve(gap(10, run_up)))
    solution = solve(gap(14))
    assert (solution.won, bool(solution), solution.keys, solution.frames) == (False, False, "", 0)
    assert 30 <= solution.furthest_column < 34
    assert np.flatnonzero(solution.reached.any(0)).tolist() == list(range(solution.furthest_column + 1))


def test_the_reason_is_states_only_if_none_is_left():
    cell = drawn("########", "#---#---", "#M--#--F", "########")
    solution = solve(cell)
    assert (solution.reason, solution.furthest_column) == ("states", 3)
    assert np.argwhere(solution.reached).tolist() == [[row, column] for row in (1, 2) for column in (1, 2, 3)]
    assert solve(cell, budget=100).reason == "budget"
    assert solve(gap(10), budget=100).reason == "budget"


def test_a_search_that_runs_out_of_memory_does_not_claim_to_have_run_out_of_states(monkeypatch):
    level = gap(14, run_up=3)
    assert solve(level, 10**9).reason == "states"
    for name, value in (("ROOMS", (750,)), ("MOST_RING_BYTES", 50_000)):
        with monkeypatch.context() as patch:
            patch.setattr(workspace, name, value)
            assert solve(level, 10**9).reason == "budget"


def test_a_long_level_is_won_with_the_same_budget_and_a_ring_that_wraps(monkeypatch):
    monkeypatch.setattr(workspace, "MOST_RING_BYTES", 1_000_000)
    assert proven(solve(Level.generate(1, 10, width=20_000, cannons=True))).frames > 30_000


def test_a_way_that_winds_back_and_forth():
    storey, floor = "#" + "-" * 98 + "#", "#" * 96 + "---#"
    rows = [storey, "#M" + storey[2:], floor, storey, storey, floor[::-1], storey, storey, floor, storey]
    assert proven(solve(drawn("#" * 100, *rows, "#+" + storey[2:], "#" * 100))).frames > 4 * 140


def test_a_high_road_that_begins_long_before_the_gap():
    level = drawn(
        "-" * 90, "-", "-" * 12 + "%" * 70, "-", "-", "-", "--------%%", *"---", "-----%%%", "-", "-", "-M", "X" * 60
    )
    proven(solve(level))


def test_a_shaft_is_climbed_by_wall_jumps():
    level = drawn("#" * 12, "#", "#", *["#----#######"] * 20, "#-M--#######", "#" * 12)
    assert solve(level).jumps > 4
    proven(solve(level))


def test_mario_waits_for_a_spiky_to_leave_a_tunnel():
    roof = ["-" * 15 + "#" * 12] * 3
    level = drawn("#" * 40, *roof, "-M" + "-" * 22 + "y", "#" * 40)
    assert proven(solve(level)).frames > solve(Level(level.rows, level.exit, start=level.start)).frames + 30


def test_mario_waits_for_a_piranha():
    proven(solve(drawn("#" * 30, "-M", "#" * 9 + "TT#TT" + "#" * 16, "#" * 30)))


def test_a_wall_of_bricks_is_broken_with_a_shell():
    rows = ["#" * 40, *["-" * 25 + "#"] * 4, "--M----------r-----------S", "#" * 40]
    game = proven(solve(drawn(*rows)))
    assert (game.kills, game.rows[5][25]) == (1, "-")
    assert not solve(drawn(*(row.replace("r", "-") for row in rows)))


def test_mario_goes_back_for_a_mushroom_to_break_a_ceiling():
    rows = ["#" * 34, "#", "#" + "-" * 27 + "+", "#" * 30 + "SSS#", "#", "#---?", "#" + "-" * 13 + "M", "#" * 34]
    rows = [row.ljust(33, "-")[:33] + "#" for row in rows]
    assert proven(solve(drawn(*rows))).mario.size == 1
    assert not solve(drawn(*(row.replace("?", "Q") for row in rows)))


def test_a_hidden_block_is_a_step():
    rows = ["#" * 30, "-" * 29 + "+", "-", "-", "-" * 20 + "%" * 10, "-", "-", "-" * 17 + "2", "-", "-", "-M", "#" * 30]
    assert proven(solve(drawn(*rows))).rows[7][17] == "D"


@pytest.mark.parametrize(("row", "outcome"), [("+--M" + "-" * 30 + "F", "playing"), ("+#-M---F", "won")])
def test_either_the_goal_or_the_exit_wins(row, outcome):
    assert proven(solve(drawn("#" * len(row), row, "#" * len(row)))).outcome == outcome


def test_a_spec_s_own_physics_goal_and_limit():
    level = gap(14)
    proven(solve_spec(EpisodeSpec.of("platformer", level, physics=Physics(run=2.4, jump_frames=9))))
    assert proven(solve_spec(EpisodeSpec.of("platformer", level, goal=(9, 6)))).mario.x < 160
    flat = drawn("-" * 60, "-M", "X" * 60)
    frames = solve(flat).frames
    proven(solve_spec(EpisodeSpec.of("platformer", flat, limit=frames)))
    assert not solve_spec(EpisodeSpec.of("platformer", flat, limit=frames - 1))


def test_a_tight_limit_finds_a_faster_way():
    level = Level.generate(2, 3)
    proven(solve_spec(EpisodeSpec.of("platformer", level, limit=solve(level).frames - 20)))


def test_a_solution_is_repeatable_and_can_be_sent_to_another_process():
    level = Level.generate(5, 10, cannons=True)
    first = solve(level)
    solve(gap(11))
    assert pickle.loads(pickle.dumps(solve(level))) == first


def test_bad_input_is_named():
    level = gap(1)
    for call, cause in (
        (lambda: solve("level.txt"), "Level.read"),
        (lambda: solve(level, budget=0), "budget"),
        (lambda: solve(Level(level.rows)), "no (exit|goal)|needs"),
        (lambda: solve_spec(EpisodeSpec.of("competition", level)), "not competition"),
    ):
        with pytest.raises(InputError, match=cause):
            call()
