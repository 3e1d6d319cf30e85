"""The engine, from compiled code and from Python. The original's figure is for the same kind of machine."""

import numba
import numpy as np

from benchmarks.timing import rate, report
from mario_sim import Game, Level
from mario_sim.engine.frame import play_frame
from mario_sim.engine.state import WORLD, Buffer, record_at

ORIGINAL = "the Java original", 380_000


@numba.njit
def _play(buffer: Buffer, fresh: Buffer, keys: np.ndarray) -> None:
    world = record_at(buffer, 0, WORLD)
    for held in keys:
        play_frame(world, held)
        if world.outcome or world.frames >= 5000:
            for index in range(len(fresh)):
                buffer[index] = fresh[index]


def _compiled_rate(level: Level, keys: np.ndarray) -> float:
    game = Game(level)
    fresh = game.buffer.copy()
    return rate(lambda: _play(game.buffer, fresh, keys), len(keys))


def _python_rate(level: Level, keys: list[int]) -> float:
    def play() -> None:
        game = Game(level)
        for held in keys:
            game.frame(held)

    return rate(play, len(keys))


def main() -> None:
    random = np.random.default_rng(0)
    keys, level = random.integers(16, size=3_000_000), Level.generate(121, 1)
    rightward = np.repeat(random.choice([2, 6, 10, 14, 14, 1, 0, 4], 600_000), 5)
    report("seed 121, difficulty 1, random keys", _compiled_rate(level, keys), "frames/s", ORIGINAL)
    report("the same, keys held and mostly rightward", _compiled_rate(level, rightward), "frames/s")
    report("seed 77, difficulty 10, the same keys", _compiled_rate(Level.generate(77, 10), rightward), "frames/s")
    for width, height in ((100, 15), (10_000, 64)):
        flat = Level(["-" * width] * (height - 1) + ["X" * width], start=(40, 16 * height - 17))
        report(f"Game.frame, {width:,} by {height} tiles", _python_rate(flat, keys[:100_000].tolist()), "frames/s")
    game = Game(level)
    report("Game.frame, seed 121", _python_rate(level, (keys[:100_000] & 12).tolist()), "frames/s", ORIGINAL)
    report("Game.copy, seed 121", rate(lambda: [game.copy() is None for _ in range(100_000)], 100_000), "copies/s")
    report("Level.generate", rate(lambda: [Level.generate(seed, 3) for seed in range(1000)], 1000), "levels/s")
