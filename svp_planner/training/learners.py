"""The two learners of SVP: Q-learning for the skill, and supervised learning for the estimator of its success."""

import copy
from collections.abc import Mapping

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch.nn import functional

from mario_sim.controls import ACTIONS
from svp_planner.controller import NEGLIGIBLE_HARM
from svp_planner.network import Features
from svp_planner.recipes import Learning, ReplayLearning, SkillLearning
from svp_planner.training.descent import Descent
from svp_planner.training.perceptron import Perceptron
from svp_planner.training.replay import End, Practice, Replay

_HARM_DISCOUNT = 0.9
_FIRST_TICKS = 24  # about the paper's 50,000 frames
_OUTCOME_TICKS = 400
_VALIDATION_SAMPLES = 30_000


def _best_actions(outputs: torch.Tensor, caution: float) -> NDArray:
    """A cautious skill has the logits of arriving, and then those of harm."""
    if caution:
        arrival, harm = outputs.sigmoid().chunk(2, 1)
        outputs = arrival - caution * (harm - NEGLIGIBLE_HARM).relu()
    return outputs.cpu().numpy()[:, :ACTIONS].argmax(1)


def _of_actions(outputs: torch.Tensor, actions: torch.Tensor) -> list[torch.Tensor]:
    """One action's output for each sample, from each group of outputs."""
    return [group.gather(1, actions[:, None])[:, 0] for group in outputs.split(ACTIONS, 1)]


class Learner:
    """Plays all the worlds once a `tick`, and learns."""

    def __init__(
        self, network: Perceptron, practice: Practice, learning: Learning, ticks: int, random: Generator
    ) -> None:
        self.network, self._practice, self._learning, self._random = network, practice, learning, random
        # Once glibc has freed a large block, it reuses memory for tensors and stops faulting in new pages for each.
        np.empty(30 << 20, np.uint8)
        self._replay = Replay(ticks, practice.worlds, practice.features)
        self._descent = Descent(network, learning)
        self._ends = np.zeros(len(End), np.int64)

    def tick(self, progress: float) -> None:
        """`progress` runs from 0 to 1."""
        raise NotImplementedError

    def report(self) -> dict[str, float]:
        """Figures for the learning curve, since the last report."""
        ends, self._ends = self._ends, np.zeros_like(self._ends)
        return {
            "success": float(ends[End.ARRIVED] / max(ends[End.ARRIVED :].sum(), 1)),
            "harm": float(ends[End.HURT] / max(ends.sum(), 1)),
        }

    def finish(self) -> None:
        """Leave the network as it should be kept."""

    def state(self) -> dict[str, NDArray]:
        """What a checkpoint holds, besides the networks. Replay is not kept: it fills again in seconds."""
        return self._descent.state()

    def restore(self, arrays: Mapping[str, NDArray]) -> None:
        self._descent.restore(arrays)

    def _act(self, progress: float) -> None:
        tick = self._replay.next_tick()
        self._practice.observe(tick)
        with torch.no_grad():
            tick.actions[:] = self._choose(tick.features, progress)
        self._practice.play(tick, self._learning.trial_steps)
        self._ends += np.bincount(tick.ends, minlength=len(End))

    def _tensors(self, *arrays: NDArray) -> list[torch.Tensor]:
        return [torch.from_numpy(array).to(self.network.device) for array in arrays]

    def _choose(self, features: Features, progress: float) -> NDArray:
        raise NotImplementedError


class ReplayLearner(Learner):
    """Learns from as many samples as its replay ratio has earned."""

    _learning: ReplayLearning
    _earned = 0.0

    def tick(self, progress: float) -> None:
        self._act(progress)
        if self._replay.ticks >= _FIRST_TICKS:
            self._earned += self._learning.replay_ratio * self._practice.worlds
        while self._earned >= self._learning.batch:
            self._earned -= self._learning.batch
            self._descent.step(self._loss(), progress)

    def _loss(self) -> torch.Tensor:
        raise NotImplementedError


class SkillLearner(ReplayLearner):
    """Q-learning with replay, a target network and returns over a few steps.

    `explored` is the share of the whole budget that earlier rounds have spent, and `share` is this round's.
    """

    _learning: SkillLearning

    def __init__(
        self,
        skill: Perceptron,
        practice: Practice,
        learning: SkillLearning,
        random: Generator,
        explored: float = 0,
        share: float = 1,
    ) -> None:
        super().__init__(skill, practice, learning, learning.replay_size // practice.worlds, random)
        self._target = copy.deepcopy(skill).requires_grad_(False)
        self._explored, self._share = explored, share

    def tick(self, progress: float) -> None:
        super().tick(progress)
        if self._replay.ticks % max(self._learning.target_refresh // self._practice.worlds, 1) == 0:
            self._target.load_state_dict(self.network.state_dict())

    def _choose(self, features: Features, progress: float) -> NDArray:
        epsilon = 1 / (1 + (1 / self._learning.final_epsilon - 1) * (self._explored + self._share * progress))
        actions = _best_actions(self.network(features), self._learning.caution)
        exploring = self._random.random(len(actions)) < epsilon
        actions[exploring] = self._random.integers(ACTIONS, size=exploring.sum())
        return actions

    def _loss(self) -> torch.Tensor:
        learning = self._learning
        batch = self._replay.transitions(learning.batch, learning.return_steps, learning.discount, self._random)
        actions, rewards, weights, harms = self._tensors(*batch[2:])
        with torch.no_grad():
            later = self._target(batch[1])
            (best,) = self._tensors(_best_actions(later, learning.caution))
        chosen, later = _of_actions(self.network(batch[0]), actions), _of_actions(later, best)
        if learning.loss == "huber":
            return functional.smooth_l1_loss(chosen[0], rewards + weights * later[0])
        # The outputs are logits of values in [0, 1], which keeps small values apart: far waypoints, and slight risks.
        loss = functional.binary_cross_entropy_with_logits(chosen[0], rewards + weights * later[0].sigmoid())
        if learning.caution:
            harm = harms + (weights > 0) * _HARM_DISCOUNT**learning.return_steps * later[1].sigmoid()
            loss = loss + functional.binary_cross_entropy_with_logits(chosen[1], harm)
        return loss


class EstimatorLearner(ReplayLearner):
    """Watches the greedy skill, and learns the logit of its success and the logarithm of a success's duration.

    If the estimator has a third output, that learns the logit of harm.
    It ends with the weights that had the lowest squared error of success on trials that were set aside.
    """

    def __init__(
        self,
        estimator: Perceptron,
        skill: Perceptron,
        practice: Practice,
        learning: ReplayLearning,
        caution: float,
        random: Generator,
    ) -> None:
        super().__init__(estimator, practice, learning, _OUTCOME_TICKS + 2 * learning.trial_steps, random)
        self._skill, self._caution = skill, caution
        self._fill_replay()
        self._validation = self._replay.outcomes(_VALIDATION_SAMPLES, learning.trial_steps, random)
        self._fill_replay()
        self._best = {"lowest_error": np.array(np.inf), **estimator.state("best")}

    def _choose(self, features: Features, progress: float) -> NDArray:
        return _best_actions(self._skill(features), self._caution)

    def _fill_replay(self) -> None:
        for _ in range(len(self._replay.ring.ends)):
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
        states, *labels = self._replay.outcomes(self._learning.batch, self._learning.trial_steps, self._random)
        ends, lasted = self._tensors(*labels)
        arrived, hurt = (ends == End.ARRIVED).float(), (ends == End.HURT).float()
        success, log_duration, *harm = self.network(states).unbind(1)
        loss = functional.binary_cross_entropy_with_logits(success, arrived)
        if harm:
            loss = loss + functional.binary_cross_entropy_with_logits(harm[0], hurt)
        return loss + (arrived * (log_duration - lasted.log()) ** 2).mean()
