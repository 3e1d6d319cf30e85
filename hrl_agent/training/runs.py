"""A run: one agent learning through a number of episodes, from nothing or from given tables."""

import time
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hrl_agent.learner import FILE_NAME, SarsaLearner
from hrl_agent.settings import Hyperparameters
from hrl_agent.training.rollouts import RECORD, RolloutRunner
from mario_sim.errors import InputError
from mario_sim.tasks.options import WorldOptions
from mario_sim.tasks.worlds import Specs

History = NDArray[np.void]
"""A RECORD for each episode."""

_CHECKPOINT_SECONDS = 5.0


class Run(NamedTuple):
    agent: str
    hyperparameters: Hyperparameters
    worlds: tuple[WorldOptions, ...]
    """Episodes take the worlds in turn, and each world's levels in turn."""
    episodes: int
    seed: int
    folder: Path | None = None
    """For its tables, which are also its checkpoint."""
    start: Path | None = None
    """Tables to start from."""

    def identity(self) -> dict[str, Any]:
        worlds = [world.model_dump(mode="json") for world in self.worlds]
        return {
            "seed": self.seed,
            "world": worlds,
            "start": self.start and str(self.start),
            "tuning": self.hyperparameters.model_dump(),
        }

    def resumed(self) -> tuple[SarsaLearner, list[tuple]]:
        if self.folder and (self.folder / FILE_NAME).exists():
            learner, stored = SarsaLearner.load(self.agent, self.folder, {}, learning=True)
            if differing := [key for key, value in self.identity().items() if stored.get(key, ...) != value]:
                raise InputError(
                    f"{self.folder} holds a run with another {differing[0]}: repeat its command, or use a new folder"
                )
            return learner, stored["history"].tolist()
        if not self.start:
            return SarsaLearner(self.agent, self.hyperparameters, self.seed), []
        learner = SarsaLearner.load(self.agent, self.start, dict(self.hyperparameters), learning=True)[0]
        learner.state["episodes"] = learner.state["settled"] = learner.state["losses"] = 0
        learner.reseed(self.seed)
        return learner, []


def train(run: Run) -> History:
    """The result does not depend on whether, or where, the run was interrupted."""
    learner, history = run.resumed()
    specs = [Specs.of(world, "competition") for world in run.worlds]

    @lru_cache(maxsize=1000)
    def runner(world: int, level: int) -> RolloutRunner:
        return RolloutRunner(specs[world][level])

    saved, wait = time.monotonic(), _CHECKPOINT_SECONDS
    while len(history) < run.episodes:
        turn, world = divmod(len(history), len(specs))
        history.append(runner(world, turn % len(specs[world])).play(learner))
        if run.folder and (len(history) == run.episodes or time.monotonic() - saved > wait):
            began = time.monotonic()
            learner.save(run.folder, run.identity(), history=np.array(history, RECORD))
            saved = time.monotonic()
            wait = max(wait, 10 * (saved - began))  # a large table is saved less often
    return np.array(history, RECORD)
