"""A run: one agent learning through a number of episodes, from nothing or from given tables."""

import time
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hrl_agent.brain import FILE_NAME, Brain
from hrl_agent.settings import Tuning
from hrl_agent.training.episodes import RECORD, Arena
from mario_sim.errors import InputError
from mario_sim.tasks.options import WorldOptions
from mario_sim.tasks.worlds import Specs

History = NDArray[np.void]
"""A RECORD for each episode."""

_CHECKPOINT_SECONDS = 5.0


class Run(NamedTuple):
    agent: str
    tuning: Tuning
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
            "tuning": self.tuning.model_dump(),
        }

    def resumed(self) -> tuple[Brain, list[tuple]]:
        if self.folder and (self.folder / FILE_NAME).exists():
            brain, stored = Brain.load(self.agent, self.folder, {}, learning=True)
            if differing := [key for key, value in self.identity().items() if stored.get(key, ...) != value]:
                raise InputError(
                    f"{self.folder} holds a run with another {differing[0]}: repeat its command, or use a new folder"
                )
            return brain, stored["history"].tolist()
        if not self.start:
            return Brain(self.agent, self.tuning, self.seed), []
        brain = Brain.load(self.agent, self.start, dict(self.tuning), learning=True)[0]
        brain.mind["episodes"] = brain.mind["settled"] = brain.mind["losses"] = 0
        brain.reseed(self.seed)
        return brain, []


def train(run: Run) -> History:
    """The result does not depend on whether, or where, the run was interrupted."""
    brain, history = run.resumed()
    specs = [Specs.of(world, "competition") for world in run.worlds]

    @lru_cache(maxsize=1000)
    def arena(world: int, level: int) -> Arena:
        return Arena(specs[world][level])

    saved, wait = time.monotonic(), _CHECKPOINT_SECONDS
    while len(history) < run.episodes:
        turn, world = divmod(len(history), len(specs))
        history.append(arena(world, turn % len(specs[world])).play(brain))
        if run.folder and (len(history) == run.episodes or time.monotonic() - saved > wait):
            began = time.monotonic()
            brain.save(run.folder, run.identity(), history=np.array(history, RECORD))
            saved = time.monotonic()
            wait = max(wait, 10 * (saved - began))  # a large table is saved less often
    return np.array(history, RECORD)
