"""Learning steps a second, as the table grows."""

import time

from benchmarks.timing import report
from hrl_agent.brain import Brain
from hrl_agent.training.episodes import Arena
from mario_sim import Level
from mario_sim.tasks.spec import EpisodeSpec

ORIGINAL = "the Java original, not learning", 54_000


def _arena(seed: int, difficulty: int) -> Arena:
    return Arena(EpisodeSpec.of("competition", Level.generate(seed, difficulty)))


def _learn(brain: Brain, arenas: list[Arena]) -> float:
    began = time.perf_counter()
    return sum(arena.play(brain)[1] for arena in arenas) / (time.perf_counter() - began)


def main() -> None:
    _learn(Brain("hrl"), [_arena(0, 0)])
    for difficulty in (0, 1):
        speed = _learn(Brain("hrl"), [_arena(121, difficulty)] * 2000)
        report(f"hrl, seed 121, difficulty {difficulty}, 2,000 episodes", speed, "steps/s", ORIGINAL)
    brain, seed = Brain("hrl"), 1000
    for rows in (30_000, 300_000):
        while brain.table.size[0] < rows:
            _arena(seed := seed + 1, 1).play(brain)
        speed = _learn(brain, [_arena(seed := seed + 1, 1) for _ in range(300)])
        report(f"hrl, a new level each episode, from {rows:,} states", speed, "steps/s")
