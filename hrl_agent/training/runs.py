"""A run: one agent learning through a number of episodes, from nothing or from given tables."""

from collections.abc import Callable, Iterator, Sequence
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
from mario_sim.training import check_same_run, digest_of_files, run_with_checkpoints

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
        """As its tables store it. `contents` decides whether the inputs are the same, and not their paths."""
        return {
            "seed": self.seed,
            "world": [world.model_dump(mode="json") for world in self.worlds],
            "start": self.start and str(self.start),
            "tuning": self.hyperparameters.model_dump(),
            "contents": {
                "levels": digest_of_files(file for world in self.worlds for file in _level_files(world)),
                "physics": digest_of_files(world.physics for world in self.worlds if world.physics),
                "weights": digest_of_files([self.start / FILE_NAME] if self.start else []),
            },
        }

    def checkpoint(self) -> tuple[SarsaLearner, list[tuple]] | None:
        """The learner and the history in its folder. Another run's are refused."""
        if not (self.folder and (self.folder / FILE_NAME).exists()):
            return None
        learner, stored = SarsaLearner.load(self.agent, self.folder, {}, learning=True)
        if "history" not in stored:
            raise InputError(f"{self.folder} holds tables that were saved while playing, and not by a training")
        by_contents = "contents" in stored  # the first release stored only the paths
        stored["tuning"] = learner.hyperparameters.model_dump()
        check_same_run(self.folder, _comparable(stored, by_contents), _comparable(self.identity(), by_contents))
        if (played := len(stored["history"])) > self.episodes:
            raise InputError(
                f"{self.folder} holds a run of {played:,} episodes, which is past --episodes {self.episodes}"
            )
        return learner, stored["history"].tolist()

    def new_learner(self) -> SarsaLearner:
        if not self.start:
            return SarsaLearner(self.agent, self.hyperparameters, self.seed)
        learner = SarsaLearner.load(self.agent, self.start, dict(self.hyperparameters), learning=True)[0]
        learner.state["episodes"] = learner.state["settled"] = learner.state["losses"] = 0
        learner.reseed(self.seed)
        return learner


def _level_files(world: WorldOptions) -> Iterator[Path]:
    return (file for file in world.files() if file != world.physics)


def _comparable(identity: dict[str, Any], by_contents: bool) -> dict[str, Any]:
    paths = {"level", "tasks", "physics"} if by_contents else set()
    worlds = [WorldOptions(**world).model_dump(exclude=paths) for world in identity["world"]]
    inputs = {"input": identity["contents"]} if by_contents else {"start": identity["start"]}
    return {"seed": identity["seed"], "world": worlds, **inputs, "tuning": identity["tuning"]}


def playable_levels(world: WorldOptions, report: Callable[[str], None] = lambda _: None) -> tuple[Specs, Sequence[int]]:
    """Its episodes, and the indices of those that can be played. Only a level file can be one that cannot."""
    specs = Specs.of(world, "competition")
    indices = [index for index, _ in specs.playable(report)] if world.level else range(len(specs))
    if not indices:
        raise InputError(f"none of the {len(specs):,} level files can be played")
    return specs, indices


def train(run: Run) -> History:
    """The result does not depend on whether, or where, the run was interrupted."""
    learner, history = run.checkpoint() or (run.new_learner(), [])
    worlds, identity = [playable_levels(world) for world in run.worlds], run.identity()

    @lru_cache(maxsize=1000)
    def runner(world: int, level: int) -> RolloutRunner:
        specs, indices = worlds[world]
        return RolloutRunner(specs[indices[level]])

    def episodes() -> Iterator[None]:
        while len(history) < run.episodes:
            turn, world = divmod(len(history), len(worlds))
            history.append(runner(world, turn % len(worlds[world][1])).play(learner))
            yield

    def save() -> None:
        if run.folder:
            learner.save(run.folder, identity, history=np.array(history, RECORD))

    run_with_checkpoints(episodes(), save, _CHECKPOINT_SECONDS)
    return np.array(history, RECORD)


def train_all(runs: Sequence[Run], spread: Callable[[Any, Sequence[Run]], list[History]]) -> list[History]:
    if len(runs) > 1:
        train(runs[0]._replace(episodes=1, folder=None))  # compiles once for all the workers
    return spread(train, runs)
