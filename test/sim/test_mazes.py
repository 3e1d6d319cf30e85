"""Our mazes, and the navigation task."""

import hashlib
import json

import pytest

from mario_sim import Game, Level
from mario_sim.controls import IDLE, action_index
from mario_sim.errors import InputError
from mario_sim.levels.mazes import generate_maze
from mario_sim.levels.terrain import FAMILIES
from mario_sim.physics import CLASSIC
from mario_sim.search.reachability import arrivals, reachable_cells
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.options import WorldOptions
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tasks.worlds import Specs
from mario_sim.tiles import Tile, feet_in, standing_cells


@pytest.mark.parametrize("family", FAMILIES)
def test_a_maze_is_seeded_and_its_goal_is_a_place_to_stand_in_the_band(family):
    mazes = [generate_maze(seed, family) for seed in range(4)]
    assert mazes[0] == generate_maze(0, family)
    assert len({maze.level for maze in mazes}) == 4
    for maze in mazes:
        (column, row), start = maze.goal, [int(pixels // 16) for pixels in maze.level.start]
        assert standing_cells(maze.level.tiles)[row, column]
        assert 9 <= max(abs(column - start[0]), abs(row - start[1])) <= 11


def test_the_released_mazes_stay_as_they_are():
    mazes = [(maze.level.rows, maze.level.start, maze.goal) for maze in map(generate_maze, range(44))]
    assert hashlib.sha256(repr(mazes).encode()).hexdigest()[:16] == "9c04278fc26262b6"


@pytest.mark.parametrize(("height", "frames", "reached"), [(4, 188, True), (5, 188, False), (4, 8, False)])
def test_reachability_allows_no_wall_jump_and_keeps_to_its_time(height, frames, reached):
    rows = ["#" * 8, *["#------#"] * 4, *["#----###"] * height, "#" * 8]
    assert reachable_cells(Level(rows, start=feet_in((1, 4 + height))), CLASSIC, frames)[4, 6] == reached


@pytest.mark.parametrize(("size", "family"), [(17, "familiar"), (34, "paper"), (50, "tunnels"), (65, "novel")])
def test_a_maze_of_another_size_has_a_far_goal_and_a_par(size, family):
    (spec,) = Specs.of(WorldOptions(maze="1", size=size, family=family), "navigation")
    start = [int(pixels // 16) for pixels in spec.level.start]
    distance = max(abs(spec.goal[0] - start[0]), abs(spec.goal[1] - start[1]))
    assert spec.level.tiles.shape == (size, size)
    assert spec.level.rows == generate_maze(1, family, size).level.rows
    assert distance >= 0.6 * size
    assert distance < spec.labels["par"] <= spec.limit / 3


@pytest.mark.parametrize("size", [16, 258])
def test_a_size_out_of_range_is_refused(size):
    with pytest.raises(InputError, match="from 17 to 257"):
        Specs.of(WorldOptions(size=size), "navigation")


def test_par_counts_the_frames_of_the_quickest_way_and_allows_wall_jumps():
    corridor = Level(["#" * 20, "#" + "-" * 18 + "#", "#" * 20], start=feet_in((1, 1)))
    game = Game(corridor, CLASSIC)
    while game.mario.x < 16 * 17:
        game.frame(10)
    assert arrivals(corridor, CLASSIC, goal=(17, 1)).passing[1, 17] == game.frames
    shaft = Level(["####", *["#--#"] * 12, "####"], start=feet_in((1, 12)))
    assert [arrivals(shaft, CLASSIC, wall_jumps=each).passing[2].min() < 100 for each in (False, True)] == [False, True]


@pytest.mark.parametrize(("column", "time_limit", "frames"), [(12, None, 375), (13, None, 900), (13, 2, 50)])
def test_a_far_goal_gets_three_times_its_par(tmp_path, column, time_limit, frames):
    task = {"id": 0, "rows": ["-" * 20, "#" * 20], "start": [1, 0], "goal": [column, 0], "par": 300}
    (tmp_path / "tasks").write_text(json.dumps(task))
    assert Specs.of(WorldOptions(tasks=tmp_path / "tasks", time_limit=time_limit), "navigation")[0].limit == frames


def test_snapshots_of_a_huge_level_share_their_tiles_until_one_changes():
    level = Level(["-" * 20_000] * 30 + ["---o" + "-" * 19_996, "X" * 20_000], start=feet_in((0, 30)))
    episode = Episode(EpisodeSpec.of("navigation", level, (99, 30)))
    shown = [episode.snapshot().tiles]
    for _ in range(6):
        episode.step(action_index(1, speed=True))
        shown.append(episode.snapshot().tiles)
    assert len({*map(id, shown)}) == 2
    assert (shown[0][30, 3], shown[-1][30, 3]) == (Tile.COIN, Tile.AIR)


def test_navigation_ends_in_the_frame_that_reaches_the_goal_or_runs_out_of_time():
    level = Level(["-" * 12, "X" * 12], exit=3, enemies=[(5, 0, "spiky", False)], start=feet_in((0, 0)))
    running, idle = (Episode(EpisodeSpec.of("navigation", level, (9, 0))) for _ in range(2))
    for episode, action in ((running, action_index(1, speed=True)), (idle, IDLE)):
        while episode.outcome == "playing":
            episode.step(action)
    assert (idle.outcome, idle.frames, idle.steps) == ("timeout", 375, 94)
    game, frames = Game(Level(level.rows), CLASSIC, level.start), 0
    while game.mario.x < 16 * 9:
        game.frame(10)
        frames += 1
    assert (running.outcome, running.result()["keys"]) == ("won", "a" * frames)
