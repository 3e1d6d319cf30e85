"""The last stage of training `hybrid`: which objects are worth going for, learned by playing whole courses."""

from collections.abc import Iterator
from pathlib import Path

from hrl_agent.learner import FILE_NAME, Learner
from hybrid_agent.agent import HybridAgent
from hybrid_agent.objective import Objective
from hybrid_agent.recipe import PREFERENCES
from mario_sim.levels.level import Level
from mario_sim.physics import Physics
from mario_sim.tasks.episode import Episode, play
from mario_sim.tasks.spec import EpisodeSpec
from svp_planner.training.grounds import FIRST_TRAINING_SEED

_DIFFICULTIES = 0, 1, 2, 3, 1, 5
_EPISODES_A_CHECKPOINT = 50


def learn_preferences(folder: Path, episodes: int, physics: Physics, seed: int) -> Iterator[int]:
    """With the networks in `folder`, carrying on from its tables. Yields the number of episodes played so far."""
    resuming = (folder / FILE_NAME).exists()
    learner = Learner.load("hybrid", folder, {}, learning=True)[0] if resuming else Learner("hybrid", PREFERENCES, seed)
    agent = HybridAgent(Objective(learner), weights=folder)
    for number in range(learner.state["episodes"], episodes):
        level = Level.generate(FIRST_TRAINING_SEED + number, _DIFFICULTIES[number % len(_DIFFICULTIES)])
        play(agent, Episode(EpisodeSpec.of("competition", level, physics=physics)))
        if (number + 1) % _EPISODES_A_CHECKPOINT == 0 or number + 1 == episodes:
            learner.save(folder)
        yield number + 1
