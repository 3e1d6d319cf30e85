"""Adam or Muon on an MLP, with a learning-rate schedule, and with state that fits in a checkpoint."""

from collections.abc import Mapping

import torch
from numpy.typing import NDArray

from svp_planner.recipes import LearnerSettings
from svp_planner.training.mlp import MLP
from svp_planner.training.muon import Muon

_WARM_UP = 0.01
_STORED_AS = "descent"


class Optimizer:
    def __init__(self, network: MLP, settings: LearnerSettings) -> None:
        self._settings = settings
        rate = settings.learning_rate
        matrices = [layer.weight for layer in network.hidden()] if settings.optimizer == "muon" else []
        tensors = *network.hidden().parameters(), *network.head.parameters()  # checkpoints number them in this order
        rest = [tensor for tensor in tensors if all(tensor is not matrix for matrix in matrices)]
        self._optimizers: list[torch.optim.Optimizer] = [torch.optim.Adam(rest, rate, fused=True)]
        if matrices:
            self._optimizers.append(Muon(matrices, rate, network.precision))

    def step(self, loss: torch.Tensor, progress: float) -> None:
        """`progress` runs from 0 to 1."""
        share = min(progress / _WARM_UP + 0.01, 1, 1.5 * (1 - progress)) if self._settings.decay else 1
        loss.backward()
        for optimizer in self._optimizers:
            optimizer.param_groups[0]["lr"] = self._settings.learning_rate * max(share, 0)
            optimizer.step()
            optimizer.zero_grad()

    def state(self) -> dict[str, NDArray]:
        return {
            f"{_STORED_AS}.{number}.{parameter}.{key}": tensor.cpu().numpy()
            for number, optimizer in enumerate(self._optimizers)
            for parameter, tensors in optimizer.state_dict()["state"].items()
            for key, tensor in tensors.items()
        }

    def restore(self, arrays: Mapping[str, NDArray]) -> None:
        saved = [optimizer.state_dict() for optimizer in self._optimizers]
        for name, array in arrays.items():
            if name.startswith(f"{_STORED_AS}."):
                _, number, parameter, key = name.split(".")
                saved[int(number)]["state"].setdefault(int(parameter), {})[key] = torch.from_numpy(array)
        for optimizer, state in zip(self._optimizers, saved, strict=True):
            optimizer.load_state_dict(state)
