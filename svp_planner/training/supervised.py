"""The learner of an estimator: supervised learning on the outcomes of a skill's trials."""

from collections.abc import Callable, Mapping

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch.nn import functional

from svp_planner.controller import greedy_actions
from svp_planner.network import Features
from svp_planner.recipes import ReplaySettings
from svp_planner.training.env import End, TrainingEnv
from svp_planner.training.learner import ReplayLearner
from svp_planner.training.mlp import MLP

_OUTCOME_TICKS = 400
_VALIDATION_SAMPLES = 30_000

Policy = Callable[[Features], NDArray]
"""An action for each world."""


def greedy_policy(skill: MLP, caution: float) -> Policy:
    return lambda features: greedy_actions(skill(features).cpu().numpy(), float(caution))


class EstimatorLearner(ReplayLearner):
    """Watches a skill's policy, and learns the logit of its success and the logarithm of a success's duration.

    If the estimator has a third output, that learns the logit of harm.
    It ends with the weights that had the lowest squared error of success on trials that were set aside.
    """

    def __init__(
        self, estimator: MLP, policy: Policy, env: TrainingEnv, settings: ReplaySettings, random: Generator
    ) -> None:
        super().__init__(estimator, env, settings, _OUTCOME_TICKS + 2 * settings.trial_steps, random)
        self._policy = policy
        self._fill_buffer()
        self._validation = self._buffer.outcomes(_VALIDATION_SAMPLES, settings.trial_steps, random)
        self._fill_buffer()
        self._best = {"lowest_error": np.array(np.inf), **estimator.state("best")}

    def _choose(self, features: Features, progress: float) -> NDArray:
        return self._policy(features)

    def _fill_buffer(self) -> None:
        for _ in range(len(self._buffer.ring.ends)):
            self._act(0)

    def report(self) -> dict[str, float]:
        states, arrived = self._validation[0], self._validation[1] == End.ARRIVED
        with torch.no_grad():
            error = float(np.mean((self.network(states)[:, 0].sigmoid().cpu().numpy() - arrived) ** 2))
        if error < self._best["lowest_error"]:
            self._best = {"lowest_error": np.array(error), **self.network.state("best")}
        return {**super().report(), "error": error}

    def finish(self) -> None:
        self.network.restore(self._best, "best")

    def state(self) -> dict[str, NDArray]:
        return super().state() | self._best

    def restore(self, arrays: Mapping[str, NDArray]) -> None:
        super().restore(arrays)
        self._best = {key: arrays[key] for key in self._best}

    def _loss(self) -> torch.Tensor:
        states, *labels = self._buffer.outcomes(self._settings.batch, self._settings.trial_steps, self._random)
        ends, lasted = self._tensors(*labels)
        arrived, hurt = (ends == End.ARRIVED).float(), (ends == End.HURT).float()
        success, log_duration, *harm = self.network(states).unbind(1)
        loss = functional.binary_cross_entropy_with_logits(success, arrived)
        if harm:
            loss = loss + functional.binary_cross_entropy_with_logits(harm[0], hurt)
        return loss + (arrived * (log_duration - lasted.log()) ** 2).mean()
