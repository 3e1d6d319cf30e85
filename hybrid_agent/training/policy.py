"""The learner of `hybrid`'s skill: proximal policy optimisation, on arriving less `caution` times harm."""

import math

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from hybrid_agent.recipe import CourseRecipe, PolicyLearning
from hybrid_agent.training.courses import CoursePractice
from mario_sim.controls import ACTIONS
from svp_planner.network import Features, Floats
from svp_planner.senses import input_count
from svp_planner.training.learners import Learner
from svp_planner.training.perceptron import Perceptron
from svp_planner.training.replay import End
from svp_planner.training.session import Curriculum

_ARRIVAL, _HARM = range(2)
_LEAST_RATIO, _MOST_RATIO = 0.8, 1.25
_HARM_WEIGHT = 3


def surprises_of(learning: PolicyLearning, ends: NDArray[np.uint8], arrivals: Floats, values: Floats) -> Floats:
    """By [tick, world, value]: how much more came than was expected, by generalised advantage estimation."""
    rewards = np.stack([arrivals, ends == End.HURT], 2)
    arriving = (ends == End.GOES_ON) * (1 - arrivals) * learning.discount
    # Harm fades with each arrival, and hardly with time, or he would gain by putting off every danger.
    coming_to_harm = (ends < End.CUT) * (1 - learning.harm_fade * arrivals) * learning.harm_discount
    discounts = np.stack([arriving, coming_to_harm], 2)
    surprises = rewards + discounts * values[1:] - values[:-1]
    surprises[ends == End.CUT] = 0
    for tick in reversed(range(len(ends) - 1)):
        surprises[tick] += learning.trace_decay * discounts[tick] * surprises[tick + 1]
    return surprises


class PolicyLearner(Learner):
    """The network has a logit for each action, and then those of two values.

    The value of arriving ends with a trial. That of harm does not: the next trial begins where this one left Mario.
    """

    _learning: PolicyLearning
    _practice: CoursePractice

    def __init__(
        self,
        skill: Perceptron,
        practice: CoursePractice,
        learning: PolicyLearning,
        random: Generator,
        explored: float = 0,
        share: float = 1,
    ) -> None:
        ticks = learning.rollout + 1  # the last tick only gives values, and is the first of the next rollout
        super().__init__(skill, practice, learning, ticks, random)
        self._explored, self._share = explored, share
        practice.teaching = True
        self._log_chances = np.zeros((ticks, practice.worlds), np.float32)
        self._values = np.zeros((ticks, practice.worlds, 2), np.float32)

    def tick(self, progress: float) -> None:
        self._act(progress)
        if self._replay.ticks > 1 and (self._replay.ticks - 1) % self._learning.rollout == 0:
            self._learn(progress)

    def finish(self) -> None:
        self._practice.teaching = False

    def _choose(self, features: Features, progress: float) -> NDArray:
        outputs, now = self.network(features).cpu(), self._replay.latest()[-1]
        log_chances = outputs[:, :ACTIONS].log_softmax(1).numpy()
        actions = (log_chances + self._random.gumbel(size=log_chances.shape)).argmax(1)
        self._log_chances[now] = log_chances[np.arange(len(actions)), actions]
        self._values[now] = outputs[:, ACTIONS:].sigmoid().numpy()
        return actions

    def _learn(self, progress: float) -> None:
        learning, ring, order = self._learning, self._replay.ring, self._replay.latest()
        ticks, overall = order[:-1], self._explored + self._share * progress
        surprises = surprises_of(learning, ring.ends[ticks], ring.rewards[ticks], self._values[order])
        # A skill that is cautious before it can get anywhere only learns to stand still.
        cautions = self._practice.cautions * min(0.05 + overall / learning.reckless_share, 1)
        advantages = (surprises[..., _ARRIVAL] - cautions * surprises[..., _HARM]) / np.sqrt(cautions)
        advantages /= advantages.std() + 1e-8
        targets = (self._values[ticks] + surprises).clip(0, 1)
        actions = ring.actions[ticks].astype(np.int64)
        rollout = ring.features[ticks], actions, self._log_chances[ticks], advantages, targets
        samples: list[NDArray] = [array.reshape(-1, *array.shape[2:]) for array in rollout]
        for batch in np.array_split(self._random.permutation(actions.size), math.ceil(actions.size / learning.batch)):
            self._descent.step(self._policy_loss(progress, *(array[batch] for array in samples)), progress)

    def _policy_loss(self, progress: float, states: Features, *labels: NDArray) -> torch.Tensor:
        actions, log_chances_then, advantages, targets = self._tensors(*labels)
        outputs = self.network(states)
        log_chances, values = outputs[:, :ACTIONS].log_softmax(1), outputs[:, ACTIONS:]
        ratios = (log_chances.gather(1, actions[:, None])[:, 0] - log_chances_then).exp()
        gain = torch.min(ratios * advantages, ratios.clamp(_LEAST_RATIO, _MOST_RATIO) * advantages).mean()
        entropy = -(log_chances.exp() * log_chances).sum(1).mean()
        error = cross_entropy(values[:, _ARRIVAL], targets[:, _ARRIVAL])
        error = error + _HARM_WEIGHT * cross_entropy(values[:, _HARM], targets[:, _HARM])
        return error - gain - self._learning.entropy_weight * (1.1 - progress) * entropy


def _networks(recipe: CourseRecipe, device: torch.device) -> tuple[Perceptron, Perceptron]:
    hidden = [input_count(recipe.sight.senses()), *recipe.layers]
    skill, estimator = (Perceptron([*hidden, outputs], device, eyes=recipe.eyes) for outputs in (ACTIONS + 2, 3))
    torch.nn.init.constant_(skill.head.bias[ACTIONS + _HARM :], -2)
    return skill, estimator


COURSES = Curriculum(CoursePractice, PolicyLearner, _networks)
