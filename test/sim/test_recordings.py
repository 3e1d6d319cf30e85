"""The engine against recordings of the original game, to the bit."""

import numpy as np
from reference import recorded

from mario_sim import Game, Level, Physics


def test_every_recorded_level_is_generated():
    records = recorded("levels")
    assert len(records) == 400
    for record in records:
        course = {key: record[key] for key in ("seed", "difficulty", "theme", "width", "cannons")}
        level = Level.generate(**course)
        assert level.rows == record["rows"], course
        assert level.exit == record["exit"], course
        assert [list(enemy) for enemy in level.enemies] == record["enemies"], course


def bits(*values):
    return np.array(values, np.float32).tobytes()


def test_every_recorded_game_is_replayed():
    records = recorded("frames")
    assert len(records) == 192
    for record in records:
        start = record["start"]
        game = Game(Level(**record["level"]), Physics(**record["physics"]), (start["x"], start["y"]), start["size"])
        for number, (keys, frame) in enumerate(zip(record["keys"], record["frames"], strict=True)):
            game.frame(int(keys, 16))
            mario, where = game.mario, f"{record['name']}, frame {number}"
            assert bits(*mario[:4]) == bits(*frame[:4]), where
            assert [mario.size, game.coins, game.kills] == frame[4:7], where
            assert [(s.kind, bits(s.x, s.y)) for s in game.sprites] == [(k, bits(x, y)) for k, x, y in frame[7]], where
        assert game.outcome == record["outcome"], record["name"]
        assert game.rows == record["final_rows"], record["name"]
