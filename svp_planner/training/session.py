"""A whole run of SVP training: its stages, its checkpoints and its learning curve."""

import time
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from mario_sim.controls import ACTIONS
from mario_sim.errors import InputError
from mario_sim.storage import load_arrays, save_arrays
from svp_planner.model import FILE_NAME, save_weights
from svp_planner.recipes import MazeRecipe, Recipe
from svp_planner.senses import input_count
from svp_planner.training.learners import EstimatorLearner, Learner, SkillLearner
from svp_planner.training.perceptron import Perceptron, device_named
from svp_planner.training.practice import MazePractice
from svp_planner.training.replay import Practice

CHECKPOINT_FORMAT = 1
WORLDS = 512

_KIND = "SVP training"
_CHECKPOINT_SECONDS = 30
_REPORTS_A_STAGE = 40


class Curriculum(NamedTuple):
    """How one kind of skill is taught."""

    practice: Callable[[Any, int, np.random.Generator], Practice]
    """From a recipe and a number of worlds."""
    learner: Callable[..., Learner]
    """Takes what `SkillLearner` takes."""
    networks: Callable[[Any, torch.device], tuple[Perceptron, Perceptron]]
    """The skill and the estimator for a recipe, untrained."""


def _maze_networks(recipe: MazeRecipe, device: torch.device) -> tuple[Perceptron, Perceptron]:
    hidden, groups = [input_count(recipe.sight.senses()), *recipe.layers], 2 if recipe.skill.caution else 1
    skill = Perceptron([*hidden, groups * ACTIONS], device, groups)
    if recipe.skill.caution:
        torch.nn.init.constant_(skill.head.bias[-1:], -6)  # until he has come to harm, he expects none
    return skill, Perceptron([*hidden, 1 + groups], device)


MAZES = Curriculum(MazePractice, SkillLearner, _maze_networks)


class Stage(NamedTuple):
    network: str
    decisions: int
    explored: float
    """The share of the network's budget that earlier rounds have spent."""
    share: float


class Session:
    """Carries on from the checkpoint in `folder` if there is one. Each round ends with weights that can be played."""

    def __init__(
        self,
        agent: str,
        recipe: Recipe,
        curriculum: Curriculum,
        folder: Path,
        seed: int = 0,
        device: str = "cpu",
        threads: int | None = None,
    ) -> None:
        self._curriculum = curriculum
        self._agent, self._recipe, self._folder, self._seed = agent, recipe, folder, seed
        torch.manual_seed(seed)
        torch.set_num_threads(threads or torch.get_num_threads())
        self._skill, self._estimator = curriculum.networks(recipe, device_named(device))
        self._stages = [
            Stage(name, max(round(getattr(recipe, name).decisions * share), 1), sum(recipe.rounds[:number]), share)
            for number, share in enumerate(recipe.rounds)
            for name in ("skill", "estimator")
        ]
        self.total = sum(stage.decisions for stage in self._stages)
        self.curve: list[dict[str, Any]] = []
        """Rows of `network`, `decisions` (of that network), `seconds`, `success` and, for the estimator, `error`."""
        self._stage = self._done = 0
        self._seconds = 0.0
        self._resumed: dict[str, Any] = {}
        self._resume()

    @property
    def decisions(self) -> int:
        return sum(stage.decisions for stage in self._stages[: self._stage]) + self._done

    def run(self) -> Generator[str, None, None]:
        """Train, yielding the name of the network in training after each tick. Closing it saves a checkpoint."""
        if self._stage == len(self._stages):
            return
        self._began = time.monotonic() - self._seconds
        practice = self._curriculum.practice(
            self._recipe, WORLDS, np.random.default_rng([self._seed, 0, self.decisions])
        )
        while self._stage < len(self._stages):
            random = np.random.default_rng([self._seed, self._stage + 1, self._done])
            stage = self._stages[self._stage]
            learner = self._learner_for(stage, practice, random)
            yield from self._train(stage, learner)
            learner.finish()
            if stage.network == "estimator":
                arrays = self._skill.exported("skill") | self._estimator.exported("estimator")
                save_weights(self._folder, self._agent, self._recipe, arrays)
            self._stage, self._done = self._stage + 1, 0
            self._save(None)

    def _learner_for(self, stage: Stage, practice: Practice, random: np.random.Generator) -> Learner:
        recipe = self._recipe
        learner: Learner
        if stage.network == "skill":
            learner = self._curriculum.learner(self._skill, practice, recipe.skill, random, stage.explored, stage.share)
        else:
            if recipe.warm_estimator and not self._done:
                self._estimator.hidden().load_state_dict(self._skill.hidden().state_dict())
            caution = getattr(recipe.skill, "caution", 0)
            learner = EstimatorLearner(self._estimator, self._skill, practice, recipe.estimator, caution, random)
        if self._done:
            learner.restore(self._resumed)
        return learner

    def _train(self, stage: Stage, learner: Learner) -> Iterator[str]:
        saved = time.monotonic()
        interval = max(stage.decisions // _REPORTS_A_STAGE, 1)
        earlier = sum(done.decisions for done in self._stages[: self._stage] if done.network == stage.network)
        while self._done < stage.decisions:
            learner.tick(self._done / stage.decisions)
            before, self._done = self._done, min(self._done + WORLDS, stage.decisions)
            self._seconds = time.monotonic() - self._began
            if self._done // interval > before // interval or self._done == stage.decisions:
                where = {
                    "network": stage.network,
                    "decisions": earlier + self._done,
                    "seconds": round(self._seconds, 1),
                }
                self.curve.append(where | learner.report())
            if time.monotonic() - saved > _CHECKPOINT_SECONDS:
                saved = time.monotonic()
                self._save(learner)
            try:
                yield stage.network
            except GeneratorExit:
                self._save(learner)
                raise

    def _identity(self) -> dict[str, Any]:
        return {"agent": self._agent, "seed": self._seed, "recipe": self._recipe.model_dump(mode="json")}

    def _save(self, learner: Learner | None) -> None:
        facts = {"stage": self._stage, "done": self._done, "seconds": self._seconds, "curve": self.curve}
        arrays = self._skill.state("skill") | self._estimator.state("estimator") | (learner.state() if learner else {})
        save_arrays(self._folder / "checkpoint.npz", _KIND, CHECKPOINT_FORMAT, self._identity() | facts, arrays)

    def _resume(self) -> None:
        path = self._folder / "checkpoint.npz"
        if not path.exists():
            if (self._folder / FILE_NAME).exists():
                raise InputError(f"{self._folder} already holds weights: choose another folder")
            return
        header, self._resumed = load_arrays(path, _KIND, CHECKPOINT_FORMAT)
        for key, value in self._identity().items():
            if header[key] != value:
                raise InputError(
                    f"{self._folder} holds a run with another {key}: repeat its command, or choose another folder"
                )
        self._stage, self._done, self._seconds, self.curve = (
            header[key] for key in ("stage", "done", "seconds", "curve")
        )
        self._skill.restore(self._resumed, "skill")
        self._estimator.restore(self._resumed, "estimator")
