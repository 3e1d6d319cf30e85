import numpy as np
import pytest
from PIL import Image

from mario_sim import Game, Level, solve
from mario_sim.agent import Overlay
from mario_sim.drawing import film, level_png
from mario_sim.drawing.level_png import write_level_png
from mario_sim.drawing.picture import Marks, Painter
from mario_sim.tasks.spec import EpisodeSpec


def test_a_picture_follows_the_game_and_shows_each_mark():
    level = Level(["-" * 25, "-----o" + "-" * 19, "X" * 25], exit=24, start=(24, 31))
    game, painter = Game(level), Painter(level)
    before = painter.rgb(game)
    assert before.shape == (240, 320, 3)
    marks = (
        Marks((7, 1)),
        Marks(overlay=Overlay(((7, 1),), (0.5,))),
        Marks(overlay=Overlay(((7, 1),))),
        Marks(trail=[(60, 9)]),
        Marks(overlay=Overlay(chosen=(90, 20))),
    )
    assert len({before.tobytes(), *(painter.rgb(game, each).tobytes() for each in marks)}) == 6
    while not game.coins or game.mario.x < 120:
        game.frame(2)
    assert not np.array_equal(before[16:32, 80:96], painter.rgb(game)[16:32, 80:96])


def test_a_long_film_skips_frames(tmp_path, monkeypatch):
    monkeypatch.setattr(film, "MOST_PICTURES", 20)
    film.write_gif(tmp_path / "a.gif", [film.Scene(EpisodeSpec.of("manual", Level.generate()), "2" * 50)])
    assert Image.open(tmp_path / "a.gif").n_frames == 18


@pytest.fixture(params=[16, 4], ids=["large", "small"])
def changed_cells(request, tmp_path, monkeypatch):
    """By [row, column]: where the picture of a level and a solution differs from that of another level alone."""
    scale = request.param

    def pixels(level, solution=None):
        monkeypatch.setattr(level_png, "MOST_PIXELS", level.tiles.size * scale**2)
        write_level_png(tmp_path / "level.png", level, solution)
        with Image.open(tmp_path / "level.png") as image:
            return np.array(image.convert("RGB")).reshape(level.height, scale, level.width, -1)

    return lambda plain, *shown: (pixels(plain) != pixels(*shown)).any((1, 3))


def test_a_level_s_picture_shows_its_goal_and_its_enemies_beside_its_exit(changed_cells):
    plain, full = (Level.parse(f"{'-' * 200}\n{row}\n{'X' * 200}") for row in ("M----F", "M-+--F" + "-" * 150 + "g"))
    assert np.argwhere(changed_cells(plain, full)).tolist() == [[1, 2], [1, 156]]


def test_a_win_is_drawn_as_a_line_from_the_start_to_the_exit(changed_cells):
    level = Level.parse("-" * 20 + "\n-" * 9 + "\n--M-----------F\n" + "X" * 20)
    changed = changed_cells(level, level, solve(level))
    assert np.flatnonzero(changed.any(0)).tolist() == list(range(2, 15))
    assert not changed[:4].any()


def test_an_unsolved_level_is_tinted_where_mario_has_been(changed_cells):
    level = Level.parse("########\n#---#---\n#M--#--F\n########")
    solution = solve(level)
    assert solution.reached.any()
    assert np.array_equal(changed_cells(level, level, solution), solution.reached)


@pytest.mark.parametrize("won", [True, False])
def test_a_level_s_picture_is_the_same_in_any_number_of_bands(tmp_path, monkeypatch, won):
    level = Level.generate(seed=5, difficulty=4, width=80)
    solution, pictures = solve(level, budget=10**6 if won else 20), []
    assert solution.won == won
    for rows in (level.height, 4, 1):
        monkeypatch.setattr(level_png, "_BAND_PIXELS", rows * level.width * 16**2)
        write_level_png(tmp_path / "level.png", level, solution)
        with Image.open(tmp_path / "level.png") as image:
            pictures.append(image.tobytes())
    assert len(set(pictures)) == 1
