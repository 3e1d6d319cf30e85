"""Our mazes, and the navigation task."""

import pytest

from mario_sim import Game, Level
from mario_sim.controls import IDLE, action_index
from mario_sim.levels.mazes import generate_maze
from mario_sim.levels.terrain import FAMILIES
from mario_sim.physics import CLASSIC
from mario_sim.search.reachability import reachable_cells
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tiles import feet_in, standing_cells


@pytest.mark.parametrize("family", FAMILIES)
def test_a_maze_is_seeded_and_its_goal_is_a_place_to_stand_in_the_band(family):
    mazes = [generate_maze(seed, family) for seed in range(4)]
    assert mazes[0] == generate_maze(0, family)
    assert len({maze.level for maze in mazes}) == 4
    for maze in mazes:
        (column, row), start = maze.goal, [int(pixels // 16) for pixels in maze.level.start]
        assert standing_cells(maze.level.tiles)[row, column]
        assert 9 <= max(abs(column - start[0]), abs(row - start[1])) <= 11


@pytest.mark.parametrize(("height", "frames", "reached"), [(4, 188, True), (5, 188, False), (4, 8, False)])
def test_reachability_allows_no_wall_jump_and_keeps_to_its_time(height, frames, reached):
    rows = ["#" * 8, *["#------#"] * 4, *["#----###"] * height, "#" * 8]
    assert reachable_cells(Level(rows, start=feet_in((1, 4 + height))), CLASSIC, frames)[4, 6] == reached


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
