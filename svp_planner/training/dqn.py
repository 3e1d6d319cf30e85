"""The learner of SVP's skill: DQN (Mnih et al., 2015), with n-step returns and a dueling output."""

import copy

import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch.nn import functional

from mario_sim.controls import ACTIONS
from svp_planner.controller import greedy_actions
from svp_planner.network import Features
from svp_planner.observation import input_count
from svp_planner.recipes import DQNSettings, MazeRecipe
from svp_planner.training.env import TrainingEnv
from svp_planner.training.learner import ReplayLearner
from svp_planner.training.maze_env import MazeEnv
from svp_planner.training.mlp import MLP
from svp_planner.training.run import TrainerSpec

_HARM_DISCOUNT = 0.9


def _of_actions(outputs: torch.Tensor, actions: torch.Tensor) -> list[torch.Tensor]:
    """One action's output for each sample, from each group of outputs."""
    return [group.gather(1, actions[:, None])[:, 0] for group in outputs.split(ACTIONS, 1)]


class DQN(ReplayLearner):
    """Q-learning with a replay buffer, a target network and epsilon-greedy exploration.

    `explored` is the share of the whole budget that earlier rounds have spent, and `share` is this round's.
    """

    _settings: DQNSettings

    def __init__(
        self,
        skill: MLP,
        env: TrainingEnv,
        settings: DQNSettings,
        random: Generator,
        explored: float = 0,
        share: float = 1,
    ) -> None:
        super().__init__(skill, env, settings, settings.replay_size // env.worlds, random)
        self._target = copy.deepcopy(skill).requires_grad_(False)
        self._explored, self._share = explored, share
        env.training_skill = True

    def tick(self, progress: float) -> None:
        super().tick(progress)
        if self._buffer.ticks % max(self._settings.target_refresh // self._env.worlds, 1) == 0:
            self._target.load_state_dict(self.network.state_dict())

    def finish(self) -> None:
        self._env.training_skill = False

    def _choose(self, features: Features, progress: float) -> NDArray:
        epsilon = 1 / (1 + (1 / self._settings.final_epsilon - 1) * (self._explored + self._share * progress))
        actions = greedy_actions(self.network(features).cpu().numpy(), float(self._settings.caution))
        exploring = self._random.random(len(actions)) < epsilon
        actions[exploring] = self._random.integers(ACTIONS, size=exploring.sum())
        return actions

    def _loss(self) -> torch.Tensor:
        settings = self._settings
        batch = self._buffer.transitions(settings.batch, settings.return_steps, settings.discount, self._random)
        actions, rewards, weights, harms = self._tensors(*batch[2:])
        with torch.no_grad():
            later = self._target(batch[1])
            (best,) = self._tensors(greedy_actions(later.cpu().numpy(), float(settings.caution)))
        chosen, later = _of_actions(self.network(batch[0]), actions), _of_actions(later, best)
        if settings.loss == "huber":
            return functional.smooth_l1_loss(chosen[0], rewards + weights * later[0])
        # The outputs are logits of values in [0, 1], which keeps small values apart: far waypoints, and slight risks.
        loss = functional.binary_cross_entropy_with_logits(chosen[0], rewards + weights * later[0].sigmoid())
        if settings.caution:
            harm = harms + (weights > 0) * _HARM_DISCOUNT**settings.return_steps * later[1].sigmoid()
            loss = loss + functional.binary_cross_entropy_with_logits(chosen[1], harm)
        return loss


def _maze_networks(recipe: MazeRecipe, device: torch.device) -> tuple[MLP, MLP]:
    hidden, groups = [input_count(recipe.sight.spec()), *recipe.layers], 2 if recipe.skill.caution else 1
    skill = MLP([*hidden, groups * ACTIONS], device, groups)
    if recipe.skill.caution:
        torch.nn.init.constant_(skill.head.bias[-1:], -6)  # until he has come to harm, he expects none
    return skill, MLP([*hidden, 1 + groups], device)


MAZES = TrainerSpec(MazeEnv, DQN, _maze_networks)
