"""The last phase of training `hybrid`: which objects are worth going for, learned by playing whole courses."""

from collections.abc import Iterator
from pathlib import Path

from hrl_agent.learner import FILE_NAME, Learner
from hybrid_agent.objective import Objective
from hybrid_agent.recipe import DECISIONS_A_PREFERENCE_EPISODE, PREFERENCES, CourseRecipe
from hybrid_agent.stages import ControllerStage, PlannerStage
from mario_sim.levels.level import Level
from mario_sim.snapshot import Snapshot
from mario_sim.tasks.episode import Episode, play
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.training import Monitor, Training, run_with_checkpoints
from svp_planner.training.terrain import FIRST_TRAINING_SEED

_DIFFICULTIES = 0, 1, 2, 3, 1, 5
_CHECKPOINT_SECONDS = 5


class _LearningAgent:
    task = "competition"

    def __init__(self, learner: Learner, weights: Path) -> None:
        self._objective = Objective(learner)
        self._planner, self._controller = PlannerStage(weights=weights), ControllerStage(weights=weights)

    def act(self, snapshot: Snapshot) -> int:
        objective = self._objective.decide(snapshot)
        return self._controller.act(snapshot, self._planner.decide(snapshot, objective), objective)


class WithObjectives:
    """A training of the networks, and then of the objectives' tables with those networks."""

    def __init__(self, networks: Training, recipe: CourseRecipe, folder: Path, seed: int) -> None:
        self._networks, self._physics, self._folder, self._seed = networks, recipe.physics, folder, seed
        self._episodes = recipe.skill.decisions // DECISIONS_A_PREFERENCE_EPISODE + 1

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
        return Learner("hybrid", PREFERENCES, self._seed)

    def _play(self, learner: Learner, monitor: Monitor) -> Iterator[None]:
        agent = _LearningAgent(learner, self._folder)
        for number in range(learner.state["episodes"], self._episodes):
            level = Level.generate(FIRST_TRAINING_SEED + number, _DIFFICULTIES[number % len(_DIFFICULTIES)])
            play(agent, Episode(EpisodeSpec.of("competition", level, physics=self._physics)))
            monitor.progress("objectives", number + 1, self._episodes)
            yield
