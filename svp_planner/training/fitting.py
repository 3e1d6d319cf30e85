"""`mario train estimator`: fitting SVP's estimator to a user's controller, from the weights of a trained one."""

from typing import Any

import numpy as np
import torch

from mario_sim.training import Request
from svp_planner.model import Weights, save_weights
from svp_planner.recipes import MazeRecipe
from svp_planner.training.dqn import MAZES
from svp_planner.training.env import Watched
from svp_planner.training.learner import Learner
from svp_planner.training.maze_env import MazeEnv
from svp_planner.training.mlp import MLP
from svp_planner.training.run import NetworkTraining, Phase
from svp_planner.training.supervised import EstimatorLearner
from svp_planner.training.watching import WatchedPolicy


class EstimatorFitting(NetworkTraining):
    worlds = 128
    reports_a_phase = 12
    _recipe: MazeRecipe

    def __init__(self, request: Request, recipe: MazeRecipe, start: Weights) -> None:
        self._controller: Watched = request.options["controller"]
        super().__init__(request, recipe, MAZES, start)

    def _new_networks(self, device: torch.device) -> dict[str, MLP]:
        return {"estimator": super()._new_networks(device)["estimator"]}

    def _new_env(self, random: np.random.Generator) -> MazeEnv:
        # The terrain grows with the skill's budget.
        return MazeEnv(self._recipe.changed(skill={"decisions": 3 * self._total}), self.worlds, random)

    def _learner_for(self, phase: Phase, env: Any, random: np.random.Generator) -> Learner:
        policy = WatchedPolicy(self._controller, env, self._recipe.physics)
        return EstimatorLearner(self._networks["estimator"], policy, env, self._recipe.estimator, random)

    def _save_weights(self) -> None:
        arrays = self._networks["estimator"].exported("estimator")
        save_weights(self._folder, "svp", self._recipe, arrays, controller=self._controller.name)

    def _identity(self) -> dict[str, Any]:
        return super()._identity() | {"controller": self._controller.identity}
