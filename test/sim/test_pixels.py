"""Pictures as observations."""

import pickle
from itertools import combinations

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from mario_sim import Game, Level, register_environment
from mario_sim.drawing.atlas import FIRST_SPRITE, MARKER_FIGURE, figures_at, tiles_at
from mario_sim.drawing.observation import pixel_observation
from mario_sim.drawing.palette import INDEX, colour_of, greys_of, rgb_of
from mario_sim.drawing.renderer import add_mario, draw_game
from mario_sim.drawing.sprite_art import Look
from mario_sim.errors import InputError
from mario_sim.kinds import Kind
from mario_sim.levels.generator import THEMES
from mario_sim.tiles import Tile

COURSE, MAZE, SKILL = (f"mario_sim:InfiniteMario/{name}-v0" for name in ("Course", "Maze", "Skill"))
COLOUR, GREY = (64, 64, 3), (84, 84)
SETTINGS = {
    COURSE: {"difficulty": 5},
    MAZE: {"level_seed": range(4), "max_steps": 9},
    SKILL: {"terrains": 10},
    "mario_sim:InfiniteMario/Platformer-v0": {"difficulty": 5, "max_steps": 9},
    "PixelDash-v0": {},
}
register_environment("PixelDash-v0", "toy_task:Dash")


def places_of(letter, picture):
    """The rows and the columns that have this colour."""
    return np.nonzero((picture == colour_of(letter)).all(-1))


@pytest.mark.parametrize("name", SETTINGS)
def test_a_vector_of_pictures_equals_its_single_environments(name):
    settings = SETTINGS[name] | {"pixels": COLOUR}
    ours = gymnasium.make_vec(name, 3, threads=2, **settings)
    theirs = gymnasium.make_vec(name, 3, "sync", **settings)
    assert ours.single_observation_space == gymnasium.spaces.Box(0, 255, COLOUR, np.uint8)
    pictures = [ours.reset(seed=1)[0]]
    assert np.array_equal(pictures[0], theirs.reset(seed=1)[0])
    ours = pickle.loads(pickle.dumps(ours))
    for actions in np.random.default_rng(0).integers(ours.single_action_space.n, size=(40, 3)):
        pictures.append(ours.step(actions)[0])
        assert np.array_equal(pictures[-1], theirs.step(actions)[0])
    assert len({each.tobytes() for each in pictures}) > 20


def test_grey_passes_the_checker():
    check_env(gymnasium.make(COURSE, pixels=GREY).unwrapped, skip_render_check=True)


@pytest.mark.parametrize("theme", THEMES)
def test_at_full_size_the_observation_is_what_render_shows(theme):
    env = gymnasium.make(COURSE, pixels=(240, 320, 3), render_mode="rgb_array", level_seed=5, difficulty=4, theme=theme)
    assert np.array_equal(env.reset()[0], env.render())
    for _ in range(6):
        assert np.array_equal(env.step(11)[0], env.render())


@pytest.mark.parametrize("shape", [(32, 32), (33, 47, 3), (84, 84, 1), (210, 160, 3), (100, 1024, 3), (600, 35)])
def test_a_picture_is_filled_and_nothing_beside_it_is_touched(shape):
    level = Level.generate(5, 8, width=100)
    space, atlas = pixel_observation(shape, level)
    for start in ((1, 1), (700, 100), (1599, 239)):
        game, memory = Game(level, start=start), np.zeros((3, np.prod(shape)), np.uint8)
        game.frame(4)
        add_mario(atlas, memory[1], game.buffer, draw_game(atlas, memory[1], game.buffer, 0, (50, 0, MARKER_FIGURE)))
        assert memory[1].all()
        assert not memory[::2].any()
    assert space.shape == shape


@pytest.mark.parametrize(
    ("scale", "colours_of"), [(4, rgb_of), (4, greys_of), (5, greys_of), (8, greys_of), (16, rgb_of)]
)
def test_every_kind_stands_out_from_the_sky_and_from_every_other(scale, colours_of):
    by_kind = figures_at(scale)[FIRST_SPRITE:].reshape(len(Kind), len(Look), -1, 2 * scale, 2 * scale)[:, :, 0]
    winged = by_kind[Kind.RED_KOOPA : Kind.PIRANHA, Look.WINGED]
    sprites = [*by_kind[:, Look.PLAIN], *winged, by_kind[Kind.GOOMBA, Look.DYING], np.zeros_like(winged[0])]
    for theme in THEMES:
        for group, fewest in ((sprites, 4), (tiles_at(scale)[: len(Tile)], 0)):
            seen = [colours_of(theme)[np.where(art, art, INDEX["1"])].astype(int) for art in group]
            for (first, one), (second, other) in combinations(enumerate(seen), 2):
                assert (one != other).any(), (theme, first, second)
                assert (abs(one - other).max(-1) >= 40).sum() >= fewest, (theme, first, second)


def test_an_enemy_is_drawn_where_it_is():
    env = gymnasium.make(COURSE, pixels=COLOUR, levels=Level.parse("-\n" * 13 + "M---------y--------F\n" + "X" * 20))
    env.reset()
    for _ in range(3):
        rows, columns = places_of("p", env.step(4)[0])
        (spiky,) = env.unwrapped.game.sprites
        assert abs(columns.mean() + 0.5 - spiky.x / 4) <= 0.75
        assert abs(rows.max() - spiky.y / 4) <= 1


@pytest.mark.parametrize("pixels", [COLOUR, (84, 84, 3)])
def test_a_maze_is_shown_whole_with_its_goal(pixels):
    plain, seen = (gymnasium.make_vec(MAZE, 8, level_seed=range(4), **more) for more in ({}, {"pixels": pixels}))
    for (column, row), picture in zip(plain.reset(seed=0)[0]["goal"], seen.reset(seed=0)[0], strict=True):
        rows, columns = places_of("g", picture)
        assert len(rows) == 4
        assert 0 <= 2 * column - columns.min() <= 2
        assert 0 <= 2 * row - rows.min() <= 2


def test_a_goal_out_of_view_is_marked_at_the_edge():
    level = Level.parse("-\n" * 13 + "M" + "-" * 80 + "F\n" + "#" * 90)
    rows, columns = places_of("g", gymnasium.make(MAZE, pixels=COLOUR, levels=level).reset()[0])
    assert (set(rows), set(columns)) == (set(range(52, 56)), set(range(60, 64)))


def test_a_skill_sees_whether_it_must_land():
    plain, seen = (gymnasium.make_vec(SKILL, 64, terrains=10, **more) for more in ({}, {"pixels": COLOUR}))
    lands = plain.reset(seed=0)[0]["desired_goal"][:, 2] == 1
    greens = np.array([len(places_of("g", picture)[0]) for picture in seen.reset(seed=0)[0]])
    assert (np.median(greens[lands]), np.median(greens[~lands])) == (13, 8)


@pytest.mark.parametrize(
    "pixels", [84, True, "84x84", (), (84,), (3, 64, 64), (64, 64, 4), (64.5, 64), (8, 8), (-64, 64), (64, 10**9)]
)
@pytest.mark.parametrize("name", [COURSE, SKILL])
def test_a_bad_shape_is_refused(name, pixels):
    with pytest.raises(InputError, match=r"^pixels = .*(is not \(height, width\)|must be from 32 to 1,024)"):
        gymnasium.make_vec(name, 2, pixels=pixels, **SETTINGS[name])


def test_flat_pixels_are_refused():
    with pytest.raises(InputError, match="flat or pixels"):
        gymnasium.make(COURSE, pixels=GREY, flat=True)
