"""The competition's episode against recordings made through the original's own interface."""

import numpy as np
import pytest
from reference import recorded

from mario_sim import Level
from mario_sim.controls import action_index
from mario_sim.tasks.competition_constants import VIEW_COLUMNS, VIEW_SYMBOLS
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.spec import EpisodeSpec

MARIO_TYPES = (0, 10, 11)


def assert_sees(snapshot, recording):
    left = snapshot.origin[0]
    lag = left - recording["first_column"]
    for row, expected in zip(snapshot.tiles, recording["tiles"], strict=True):
        symbols = "".join(VIEW_SYMBOLS[code] for code in row)
        assert symbols[max(-lag, 0) : VIEW_COLUMNS - max(lag, 0)] == expected[max(lag, 0) : VIEW_COLUMNS - max(-lag, 0)]
    for body, (kind, winged, x, y, sx, sy) in zip(snapshot.bodies, recording["sprites"], strict=True):
        # The original's type for Mario flickers while he changes size, when everything stands still.
        assert body["kind"] == kind or (kind in MARIO_TYPES and sx == sy == 0)
        assert (body["winged"], float(body["x"]) / 16, 16 - float(body["y"]) / 16) == (winged, x, y)
        assert (body["vx"] / np.float32(5), -body["vy"] / np.float32(5)) == (np.float32(sx), np.float32(sy))


def test_every_recorded_episode_is_replayed():
    records = recorded("episodes")
    assert len(records) == 28
    for record in records:
        level = Level.generate(record["seed"], record["difficulty"], record["theme"])
        episode = Episode(EpisodeSpec.of("competition", level, limit=record["max_steps"]))
        assert_sees(episode.snapshot(), record["first"])
        for step in record["steps"]:
            episode.step(action_index(*step["action"]))
            assert episode.reward == pytest.approx(step["reward"], abs=1e-9)
            assert (episode.outcome != "playing") == step["terminal"]
            if not step["terminal"]:
                assert_sees(episode.snapshot(), step)
