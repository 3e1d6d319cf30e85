"""Learning steps a second, as the table grows."""

import time

from benchmarks.timing import report
from hrl_agent.learner import SarsaLearner
from hrl_agent.training.rollouts import RolloutRunner
from mario_sim import Level
from mario_sim.tasks.spec import EpisodeSpec

ORIGINAL = "the Java original, not learning", 54_000


def _runner(seed: int, difficulty: int) -> RolloutRunner:
    return RolloutRunner(EpisodeSpec.of("competition", Level.generate(seed, difficulty)))


def _learn(learner: SarsaLearner, runners: list[RolloutRunner]) -> float:
    began = time.perf_counter()
    return sum(runner.play(learner)[1] for runner in runners) / (time.perf_counter() - began)


def main() -> None:
    _learn(SarsaLearner("hrl"), [_runner(0, 0)])
    for difficulty in (0, 1):
        speed = _learn(SarsaLearner("hrl"), [_runner(121, difficulty)] * 2000)
        report(f"hrl, seed 121, difficulty {difficulty}, 2,000 episodes", speed, "steps/s", ORIGINAL)
    learner, seed = SarsaLearner("hrl"), 1000
    for rows in (30_000, 300_000):
        while learner.table.size[0] < rows:
            _runner(seed := seed + 1, 1).play(learner)
        speed = _learn(learner, [_runner(seed := seed + 1, 1) for _ in range(300)])
        report(f"hrl, a new level each episode, from {rows:,} states", speed, "steps/s")
