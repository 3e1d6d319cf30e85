import numpy as np
from PIL import Image

from mario_sim import Game, Level
from mario_sim.agent import Overlay
from mario_sim.drawing import film
from mario_sim.drawing.picture import Marks, Painter
from mario_sim.drawing.sprite_art import sprite_pixels
from mario_sim.drawing.tile_art import ATLAS
from mario_sim.kinds import Kind
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tiles import Tile


def test_no_two_tiles_or_sprites_look_alike():
    sprites = [sprite_pixels(kind, pose, 1, False, False, False) for kind in Kind for pose in (0, 1)]
    assert len({art.tobytes() for art in sprites[::2]}) == len(Kind)
    assert len({art.tobytes() for art in ATLAS[: len(Tile)]}) == len(Tile)


def test_a_picture_follows_the_game_and_shows_each_mark():
    level = Level(["-" * 25, "-----o" + "-" * 19, "X" * 25], exit=24, start=(24, 31))
    game, painter = Game(level), Painter(level)
    before = painter.rgb(game)
    assert before.shape == (240, 320, 3)
    marks = (
        Marks((7, 1)),
        Marks(overlay=Overlay(((7, 1),), (0.5,))),
        Marks(trail=[(60, 9)]),
        Marks(overlay=Overlay(chosen=(90, 20))),
    )
    assert len({before.tobytes(), *(painter.rgb(game, each).tobytes() for each in marks)}) == 5
    while not game.coins or game.mario.x < 120:
        game.frame(2)
    assert not np.array_equal(before[16:32, 80:96], painter.rgb(game)[16:32, 80:96])


def test_a_long_film_skips_frames(tmp_path, monkeypatch):
    monkeypatch.setattr(film, "MOST_PICTURES", 20)
    film.write_gif(tmp_path / "a.gif", [film.Scene(EpisodeSpec.of("manual", Level.generate()), "2" * 50)])
    assert Image.open(tmp_path / "a.gif").n_frames == 18
