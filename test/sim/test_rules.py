"""The rules that no recording exercises, each written from the rules' text."""

import numpy as np
import pytest

from mario_sim import Game, Level, Physics
from mario_sim.controls import IDLE, Key
from mario_sim.engine.loading import header_in, sprites_in
from mario_sim.engine.state import NOTHING
from mario_sim.errors import InputError
from mario_sim.kinds import Kind
from mario_sim.levels.java_random import draw, seed_random
from mario_sim.levels.sources import Listed
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.instances import practice_instance
from mario_sim.tasks.worlds import Specs

FLOOR_Y = 16 * 9 + 15


def room(*cells, width=30, **level):
    """Ten rows of air over a floor, with some (column, row, symbol)."""
    rows = [["-"] * width for _ in range(10)] + [["X"] * width]
    for column, row, symbol in cells:
        rows[row][column] = symbol
    return Level(["".join(row) for row in rows], **level)


def game_in(level=None, x=88, y=FLOOR_Y, size=0, **mario):
    # Spawn points far out of view give the buffer room for the sprites that a test puts in.
    game = Game(
        level or room(width=60, enemies=[(59, row, "goomba", False) for row in range(3)]), start=(x, y), size=size
    )
    for name, value in mario.items():
        header_in(game.buffer)["mario"][name] = value
    return game


def put(game, kind, x, y=FLOOR_Y, **fields):
    """Add a sprite to the end of the list, and return its live record."""
    header = header_in(game.buffer)
    header["listed"] = header["created"] = header["listed"] + 1
    sprite = sprites_in(game.buffer)[-1]
    height = 24 if kind in (Kind.RED_KOOPA, Kind.GREEN_KOOPA) else 8 if kind == Kind.FIREBALL else 12
    for name, value in {"kind": kind, "x": x, "y": y, "half_width": 4, "height": height, **fields}.items():
        sprite[name] = value
    if fields.get("carried") and header["mario"]["held_shell"] == NOTHING:
        header["mario"]["held_shell"] = header["listed"] - 1
    return sprite


def eating_a_mushroom(**mario):
    """The mushroom is first in the list, so the world is frozen when the other sprites touch Mario."""
    game = game_in(**mario)
    put(game, Kind.MUSHROOM, game.mario.x, game.mario.y)
    return game


def test_a_frozen_mario_is_not_hurt():
    game = eating_a_mushroom(on_ground=True, vy=1)
    put(game, Kind.GOOMBA, 90, facing=1)
    game.frame(0)
    assert (game.mario.size, game.outcome) == (1, "playing")
    for _ in range(18):
        game.frame(Key.RIGHT)
    assert (game.mario.x, game.mario.size) == (88, 1)
    game.frame(0)
    assert game.mario.size == 0


@pytest.mark.parametrize("keys", [0, Key.SPEED])
def test_a_frozen_mario_neither_kicks_nor_picks_up_but_the_shell_faces_his_way(keys):
    game = eating_a_mushroom()
    put(game, Kind.SHELL, 95)
    game.frame(keys)
    (shell,) = game.sprites
    assert (shell.carried, shell.facing, game.mario.invulnerability) == (False, 1, 0)


def test_a_stomp_while_frozen_squashes_but_is_no_kill_and_no_bounce():
    game = eating_a_mushroom(y=FLOOR_Y - 12, vy=4)
    put(game, Kind.GOOMBA, 88, facing=1)
    game.frame(0)
    assert (game.kills, game.sprites[0].squashed) == (0, True)
    assert game.mario.vy > 0


def jolted(kind, **fields):
    """A sprite on a brick, in the frame that Mario bumps it."""
    game = game_in(room((5, 6, "S")), y=16 * 7 + 14, vy=-6)
    put(game, kind, 88, 16 * 5 + 15, **fields)
    header_in(game.buffer)["mario"]["held_shell"] = NOTHING
    game.frame(0)
    assert game.kills == 0
    return game.sprites[0]


def test_jolts():
    piranha = jolted(Kind.PIRANHA, spawn_row=5)
    assert (piranha.dying, piranha.vx, piranha.vy) == (True, -2, -5)
    dying = jolted(Kind.GOOMBA, dying=True, squashed=True, countdown=5)
    assert (dying.vx, dying.vy) == (0, 0)
    for kind, fields in (
        (Kind.SHELL, {"dying": True, "countdown": 50}),
        (Kind.SHELL, {"carried": True}),
        (Kind.MUSHROOM, {}),
    ):
        sprite = jolted(kind, facing=1, **fields)
        assert (sprite.facing, sprite.vy) == (-1, -10)
    assert jolted(Kind.FLOWER).vy == 0


def test_a_held_shell_downs_a_bullet_and_is_wrecked():
    game = game_in()
    put(game, Kind.SHELL, 96, carried=True, facing=1)
    put(game, Kind.BULLET, 112, facing=-1)
    game.frame(Key.SPEED)
    shell, bullet = game.sprites
    assert (shell.dying, shell.carried, shell.vx, shell.vy) == (True, False, -2, -5)
    assert (bullet.dying, bullet.vx, bullet.vy, game.kills) == (True, 0, 1, 0)
    assert header_in(game.buffer)["mario"]["held_shell"] == NOTHING


def test_a_carried_shell_that_is_no_longer_held_stays_where_it_is_and_strikes_unharmed():
    game = game_in(facing=-1)
    put(game, Kind.SHELL, 80, carried=True, facing=-1)
    put(game, Kind.SHELL, 102)
    game.frame(Key.SPEED)
    assert [shell.carried for shell in game.sprites] == [True, True]
    header_in(game.buffer)["mario"]["x"] = 200
    put(game, Kind.GOOMBA, 70, facing=1)
    game.frame(Key.SPEED)
    left, held, goomba = game.sprites
    assert (left.x, left.dying, held.x, goomba.dying, game.kills) == (80, False, 192, True, 1)


def test_a_kick_protects_for_the_rest_of_its_frame_only():
    game = game_in(on_ground=True, vy=1)
    put(game, Kind.SHELL, 100)
    put(game, Kind.GOOMBA, 80, facing=1)
    game.frame(0)
    assert (game.outcome, game.mario.invulnerability, game.sprites[0].facing) == ("playing", 1, 1)
    game.frame(0)
    assert game.outcome == "dead"


def test_a_win_outranks_a_death_in_the_same_frame():
    for vx, outcome in ((4, "won"), (0, "dead")):
        game = game_in(Level(["-" * 8] * 4, exit=5), x=78, y=78, vx=vx, vy=8)
        game.frame(0)
        assert game.outcome == outcome


@pytest.mark.parametrize(("keys", "counter"), [(0, 0), (Key.JUMP, -2)])
def test_a_wall_jump_that_meets_the_ground_goes_on_only_while_jump_is_held(keys, counter):
    game = game_in(on_ground=True, jump_counter=-3, lift=-2, push=6)
    game.frame(keys)
    assert (game.mario.jump_counter, game.mario.y) == (counter, FLOOR_Y - 6 * bool(keys))


def test_a_sprite_removed_in_this_frame_still_touches_and_is_struck():
    game = game_in(y=-70)
    put(game, Kind.SPIKY, 88, -70, facing=1)
    game.frame(0)
    assert (game.outcome, game.sprites) == ("dead", [])
    game = game_in()
    put(game, Kind.GOOMBA, 385, facing=1)
    put(game, Kind.SHELL, 365, facing=1)
    game.frame(0)
    assert (game.kills, [sprite.kind for sprite in game.sprites]) == (1, ["shell"])


def test_sprites_are_removed_above_the_screen():
    game = game_in()
    put(game, Kind.BULLET, 200, -64, facing=1)
    put(game, Kind.BULLET, 200, -64.5, facing=1)
    game.frame(0)
    assert [sprite.y for sprite in game.sprites] == [-64]


def test_a_spawn_point_beside_mario_faces_right_and_a_cannon_there_holds_its_fire():
    game = game_in(
        room((6, 0, "B"), (8, 0, "B"), enemies=[(c, 2, "goomba", False) for c in (3, 6, 7)]), invulnerability=99
    )
    game.frame(0)
    assert [sprite.facing for sprite in game.sprites] == [1, 1, -1]
    for _ in range(15):
        game.frame(0)
    assert [sprite.x for sprite in game.sprites if sprite.kind == "bullet"] == [16 * 8 - 4]


def test_a_draw_is_repeated_when_it_falls_in_the_uneven_remainder():
    bound, state, expected, repeats = 2**30 + 1, 42 ^ 0x5DEECE66D, [], 0
    while len(expected) < 20:
        state = (state * 0x5DEECE66D + 11) % 2**48
        bits = state >> 17
        if bits - bits % bound + bound - 1 >= 2**31:
            repeats += 1
        else:
            expected.append(bits % bound)
    random = np.zeros(1, np.int64)
    seed_random(random, 42)
    assert repeats > 5
    assert [draw(random, bound) for _ in expected] == expected


@pytest.mark.parametrize(
    ("number", "rewards", "physics", "width", "max_steps"),
    [
        (0, {}, {}, 370, 1000),
        (1, {"goal": 0, "death": 0, "coin": 0}, {}, 370, 1000),
        (2, {"goal": 10, "death": -100, "coin": 0, "kill": 0}, {}, 370, 1000),
        (3, {"goal": 0, "death": 0, "kill": 0}, {}, 200, 1000),
        (4, {"goal": 0, "coin": 0, "kill": 0}, {}, 200, 1000),
        (5, {}, {"walk": 0.3, "run": 0.6, "jump": -1, "wall_jump": -1, "fall_drag": 0.42}, 370, 1000),
        (6, {}, {"jump_frames": 15}, 370, 1000),
        (7, {}, {"walk": 1.2, "run": 2.4, "jump": -3.9, "fall_drag": 0.92}, 370, 1000),
        (8, {}, {}, 670, 2000),
        (9, {}, {"fall_drag": 0.42}, 370, 1000),
    ],
)
def test_practice_instances(number, rewards, physics, width, max_steps):
    instance, worth = practice_instance(number), {"coin": 1, "kill": 1, "goal": 100, "death": -10} | rewards
    assert (instance.physics, instance.width) == (Physics(**physics), width)

    def total(level, action):
        episode = Episode(Specs("competition", Listed([level]), number)[0])
        while episode.outcome == "playing":
            episode.step(action)
        return episode.total_reward + 0.01 * (episode.steps - 1), episode.steps

    assert total(room(exit=20), IDLE) == (pytest.approx(worth["death"]), max_steps)
    assert total(room((9, 9, "o"), exit=20, start=(40, FLOOR_Y)), 9)[0] == pytest.approx(worth["goal"] + worth["coin"])
    trapped = room((1, 9, "#"), (3, 9, "#"), exit=20, enemies=[(2, 9, "goomba", False)], start=(40, -20))
    assert total(trapped, IDLE)[0] == pytest.approx(worth["death"] + worth["kill"])


def test_a_crowded_level_keeps_every_sprite():
    enemies = [(column, row, "green_koopa", False) for column in range(8, 22) for row in range(60)]
    game = Game(Level(["-" * 30] * 63 + ["X" * 30], enemies=enemies))
    game.frame(0)
    assert len(game.sprites) == len(enemies) == 840


def test_a_copy_is_independent_and_bad_input_is_named():
    game = Game(Level.generate(3, difficulty=4))
    twin = game.copy()
    for _ in range(30):
        twin.frame(10)
    assert (game.frames, game.mario.x, twin.frames) == (0, 32, 30)
    for bad in (lambda: game.frame(16), lambda: Game(game.level, size=3), lambda: Game(game.level, start=(np.nan, 0))):
        with pytest.raises(InputError):
            bad()
