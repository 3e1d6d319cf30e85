"""What every learner does: it plays a training environment, keeps the experience, and steps an optimizer."""

from collections.abc import Mapping

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray

from svp_planner.network import Features
from svp_planner.recipes import LearnerSettings, ReplaySettings
from svp_planner.training.env import End, TrainingEnv
from svp_planner.training.mlp import MLP
from svp_planner.training.optimizer import Optimizer
from svp_planner.training.replay_buffer import ReplayBuffer

_FIRST_TICKS = 24  # about the paper's 50,000 frames


class Learner:
    """Plays all the worlds once a `tick`, and learns."""

    def __init__(
        self, network: MLP, env: TrainingEnv, settings: LearnerSettings, ticks: int, random: Generator
    ) -> None:
        self.network, self._env, self._settings, self._random = network, env, settings, random
        # Once glibc has freed a large block, it reuses memory for tensors and stops faulting in new pages for each.
        np.empty(30 << 20, np.uint8)
        self._buffer = ReplayBuffer(ticks, env.worlds, env.features)
        self._optimizer = Optimizer(network, settings)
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
        """What a checkpoint holds, besides the networks. The buffer is not kept: it fills again in seconds."""
        return self._optimizer.state()

    def restore(self, arrays: Mapping[str, NDArray]) -> None:
        self._optimizer.restore(arrays)

    def _act(self, progress: float) -> None:
        timestep = self._buffer.next_timestep()
        self._env.observe(timestep)
        with torch.no_grad():
            timestep.actions[:] = self._choose(timestep.features, progress)
        self._env.play(timestep, self._settings.trial_steps)
        self._ends += np.bincount(timestep.ends, minlength=len(End))

    def _tensors(self, *arrays: NDArray) -> list[torch.Tensor]:
        return [torch.from_numpy(array).to(self.network.device) for array in arrays]

    def _choose(self, features: Features, progress: float) -> NDArray:
        raise NotImplementedError


class ReplayLearner(Learner):
    """Learns from as many samples as its replay ratio has earned."""

    _settings: ReplaySettings
    _earned = 0.0

    def tick(self, progress: float) -> None:
        self._act(progress)
        if self._buffer.ticks >= _FIRST_TICKS:
            self._earned += self._settings.replay_ratio * self._env.worlds
        while self._earned >= self._settings.batch:
            self._earned -= self._settings.batch
            self._optimizer.step(self._loss(), progress)

    def _loss(self) -> torch.Tensor:
        raise NotImplementedError
