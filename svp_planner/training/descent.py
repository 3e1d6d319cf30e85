"""Gradient descent on a perceptron, with a schedule, and with state that fits in a checkpoint."""

from collections.abc import Mapping

import torch
from numpy.typing import NDArray

from svp_planner.recipes import Learning
from svp_planner.training.muon import Muon
from svp_planner.training.perceptron import Perceptron

_WARM_UP = 0.01


class Descent:
    def __init__(self, network: Perceptron, learning: Learning) -> None:
        self._learning = learning
        rate = learning.learning_rate
        matrices = [layer.weight for layer in network.hidden()] if learning.optimizer == "muon" else []
        rest = [tensor for tensor in network.parameters() if all(tensor is not matrix for matrix in matrices)]
        self._optimizers: list[torch.optim.Optimizer] = [torch.optim.Adam(rest, rate, fused=True)]
        if matrices:
            self._optimizers.append(Muon(matrices, rate, network.precision))

    def step(self, loss: torch.Tensor, progress: float) -> None:
        """`progress` runs from 0 to 1."""
        share = min(progress / _WARM_UP + 0.01, 1, 1.5 * (1 - progress)) if self._learning.decay else 1
        loss.backward()
        for optimizer in self._optimizers:
            optimizer.param_groups[0]["lr"] = self._learning.learning_rate * max(share, 0)
            optimizer.step()
            optimizer.zero_grad()

    def state(self) -> dict[str, NDArray]:
        return {
            f"descent.{number}.{parameter}.{key}": tensor.cpu().numpy()
            for number, optimizer in enumerate(self._optimizers)
            for parameter, tensors in optimizer.state_dict()["state"].items()
            for key, tensor in tensors.items()
        }

    def restore(self, arrays: Mapping[str, NDArray]) -> None:
        saved = [optimizer.state_dict() for optimizer in self._optimizers]
        for name, array in arrays.items():
            if name.startswith("descent."):
                _, number, parameter, key = name.split(".")
                saved[int(number)]["state"].setdefault(int(parameter), {})[key] = torch.from_numpy(array)
        for optimizer, state in zip(self._optimizers, saved, strict=True):
            optimizer.load_state_dict(state)
