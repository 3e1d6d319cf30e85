"""The last phase of training `hybrid`: which objects are worth going for, learned by playing whole levels."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from hrl_agent.learner import FILE_NAME, Learner
from hybrid_agent.model import folder_for
from hybrid_agent.objective import Objective
from hybrid_agent.platformer.controller import PlatformerController
from hybrid_agent.platformer.objective import PlatformerObjective
from hybrid_agent.platformer.planner import PlatformerPlanner
from hybrid_agent.recipe import DECISIONS_A_PREFERENCE_EPISODE, PLATFORMER_PREFERENCES, PREFERENCES, CourseRecipe
from hybrid_agent.routing import CourseController, CoursePlanner
from hybrid_agent.training.platformer_worlds import training_level
from mario_sim.levels.level import Level
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.training import Monitor, Training, run_with_checkpoints
from svp_planner.training.terrain import FIRST_TRAINING_SEED

_DIFFICULTIES = 0, 1, 2, 3, 1, 5
_CHECKPOINT_SECONDS = 5


def _course(number: int) -> Level:
    return Level.generate(FIRST_TRAINING_SEED + number, _DIFFICULTIES[number % len(_DIFFICULTIES)])


def _any_level(number: int) -> Level:
    return training_level(np.random.default_rng(FIRST_TRAINING_SEED + number))


_BY_TASK: dict[str, tuple[Any, ...]] = {
    "competition": (PREFERENCES, _course, Objective, CoursePlanner, CourseController),
    "platformer": (PLATFORMER_PREFERENCES, _any_level, PlatformerObjective, PlatformerPlanner, PlatformerController),
}


class WithObjectives:
    """A training of the networks for a task, and then of the objectives' tables with those networks."""

    def __init__(self, networks: Training, recipe: CourseRecipe, task: str, out: Path, seed: int) -> None:
        self._networks, self._physics, self._task, self._seed = networks, recipe.physics, task, seed
        self._out, self._folder = out, folder_for(out, task)
        self._episodes = recipe.skill.decisions // DECISIONS_A_PREFERENCE_EPISODE[task] + 1
        self._preferences, self._level, self._objective, *self._followers = _BY_TASK[task]

    def can_resume(self) -> bool:
        self._learner()  # refuses another agent's tables
        return self._networks.can_resume()

    def run(self, monitor: Monitor) -> str:
        summary, learner = self._networks.run(monitor), self._learner()
        run_with_checkpoints(self._play(learner, monitor), lambda: learner.save(self._folder), _CHECKPOINT_SECONDS)
        return summary

    def _learner(self) -> Learner:
        if (self._folder / FILE_NAME).exists():
            return Learner.load("hybrid", self._folder, {}, learning=True)[0]
        return Learner("hybrid", self._preferences, self._seed)

    def _play(self, learner: Learner, monitor: Monitor) -> Iterator[None]:
        objective = self._objective(learner)
        planner, controller = (stage(weights=self._out) for stage in self._followers)
        for number in range(learner.state["episodes"], self._episodes):
            episode = Episode(EpisodeSpec.of(self._task, self._level(number), physics=self._physics))
            while cell := objective.decide(snapshot := episode.snapshot()):
                episode.step(controller.act(snapshot, planner.decide(snapshot, cell), cell))
            monitor.progress(f"{self._task} objectives", number + 1, self._episodes)
            yield
