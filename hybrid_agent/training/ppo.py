"""The learner of `hybrid`'s skill: PPO (proximal policy optimisation), on arriving less `caution` times harm."""

import math

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from hybrid_agent.recipe import CourseRecipe, PPOSettings
from hybrid_agent.training.course_env import CourseEnv
from hybrid_agent.training.platformer_env import PlatformerEnv
from hybrid_agent.training.sprite_mlp import SpriteMLP
from mario_sim.controls import ACTIONS
from svp_planner.network import Features, Floats
from svp_planner.observation import input_count
from svp_planner.training.env import End
from svp_planner.training.learner import Learner
from svp_planner.training.mlp import MLP
from svp_planner.training.run import TrainerSpec

_ARRIVAL, _HARM = range(2)
_LEAST_RATIO, _MOST_RATIO = 0.8, 1.25
_HARM_WEIGHT = 3


def gae_advantages(settings: PPOSettings, ends: NDArray[np.uint8], arrivals: Floats, values: Floats) -> Floats:
    """By [tick, world, value]: the advantages, by GAE (generalised advantage estimation)."""
    rewards = np.stack([arrivals, ends == End.HURT], 2)
    arriving = (ends == End.GOES_ON) * (1 - arrivals) * settings.discount
    # Harm fades with each arrival, and hardly with time, or he would gain by putting off every danger.
    coming_to_harm = (ends < End.CUT) * (1 - settings.harm_fade * arrivals) * settings.harm_discount
    discounts = np.stack([arriving, coming_to_harm], 2)
    advantages = rewards + discounts * values[1:] - values[:-1]
    advantages[ends == End.CUT] = 0
    for tick in reversed(range(len(ends) - 1)):
        advantages[tick] += settings.trace_decay * discounts[tick] * advantages[tick + 1]
    return advantages


class PPO(Learner):
    """The network has a logit for each action, and then those of two values.

    The value of arriving ends with a trial. That of harm does not: the next trial begins where this one left Mario.
    """

    _settings: PPOSettings
    _env: CourseEnv | PlatformerEnv

    def __init__(
        self,
        skill: MLP,
        env: CourseEnv | PlatformerEnv,
        settings: PPOSettings,
        random: Generator,
        explored: float = 0,
        share: float = 1,
    ) -> None:
        ticks = settings.rollout + 1  # the last tick only gives values, and is the first of the next rollout
        super().__init__(skill, env, settings, ticks, random)
        self._explored, self._share = explored, share
        env.training_skill = True
        self._log_probs = np.zeros((ticks, env.worlds), np.float32)
        self._values = np.zeros((ticks, env.worlds, 2), np.float32)

    def tick(self, progress: float) -> None:
        self._act(progress)
        if self._buffer.ticks > 1 and (self._buffer.ticks - 1) % self._settings.rollout == 0:
            self._learn(progress)

    def finish(self) -> None:
        self._env.training_skill = False

    def _choose(self, features: Features, progress: float) -> NDArray:
        outputs, now = self.network(features).cpu(), self._buffer.latest()[-1]
        log_probs = outputs[:, :ACTIONS].log_softmax(1).numpy()
        actions = (log_probs + self._random.gumbel(size=log_probs.shape)).argmax(1)
        self._log_probs[now] = log_probs[np.arange(len(actions)), actions]
        self._values[now] = outputs[:, ACTIONS:].sigmoid().numpy()
        return actions

    def _learn(self, progress: float) -> None:
        settings, ring, order = self._settings, self._buffer.ring, self._buffer.latest()
        ticks, overall = order[:-1], self._explored + self._share * progress
        by_value = gae_advantages(settings, ring.ends[ticks], ring.rewards[ticks], self._values[order])
        # A skill that is cautious before it can get anywhere only learns to stand still.
        cautions = self._env.cautions * min(0.05 + overall / settings.reckless_share, 1)
        advantages = (by_value[..., _ARRIVAL] - cautions * by_value[..., _HARM]) / np.sqrt(cautions)
        advantages /= advantages.std() + 1e-8
        targets = (self._values[ticks] + by_value).clip(0, 1)
        actions = ring.actions[ticks].astype(np.int64)
        rollout = ring.features[ticks], actions, self._log_probs[ticks], advantages, targets
        samples: list[NDArray] = [array.reshape(-1, *array.shape[2:]) for array in rollout]
        for batch in np.array_split(self._random.permutation(actions.size), math.ceil(actions.size / settings.batch)):
            self._optimizer.step(self._policy_loss(progress, *(array[batch] for array in samples)), progress)

    def _policy_loss(self, progress: float, states: Features, *labels: NDArray) -> torch.Tensor:
        actions, old_log_probs, advantages, targets = self._tensors(*labels)
        outputs = self.network(states)
        log_probs, values = outputs[:, :ACTIONS].log_softmax(1), outputs[:, ACTIONS:]
        ratios = (log_probs.gather(1, actions[:, None])[:, 0] - old_log_probs).exp()
        surrogate = torch.min(ratios * advantages, ratios.clamp(_LEAST_RATIO, _MOST_RATIO) * advantages).mean()
        entropy = -(log_probs.exp() * log_probs).sum(1).mean()
        error = cross_entropy(values[:, _ARRIVAL], targets[:, _ARRIVAL])
        error = error + _HARM_WEIGHT * cross_entropy(values[:, _HARM], targets[:, _HARM])
        return error - surrogate - self._settings.entropy_weight * (1.1 - progress) * entropy


def _networks(recipe: CourseRecipe, device: torch.device) -> tuple[MLP, MLP]:
    hidden = [input_count(recipe.sight.spec()), *recipe.layers]
    skill, estimator = (SpriteMLP([*hidden, outputs], recipe.eyes, device) for outputs in (ACTIONS + 2, 3))
    torch.nn.init.constant_(skill.head.bias[ACTIONS + _HARM :], -2)
    return skill, estimator


COURSES = TrainerSpec(CourseEnv, PPO, _networks)
PLATFORMER = TrainerSpec(PlatformerEnv, PPO, _networks)
