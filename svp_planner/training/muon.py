"""Muon (Jordan et al., 2024): descent along the momentum of a weight matrix, with its singular values evened out."""

from collections.abc import Iterable

import torch

_MOMENTUM = 0.95
_WEIGHT_DECAY = 0.02
_ITERATIONS = 3
_QUINTIC = 3.4445, -4.775, 2.0315
_ADAM_UPDATE_SIZE = 0.2


def _evened(matrix: torch.Tensor) -> torch.Tensor:
    """With the same singular vectors, and singular values drawn towards 1 by Newton-Schulz iteration."""
    if len(matrix) > matrix.shape[1]:
        return _evened(matrix.T).T
    linear, cubic, quintic = _QUINTIC
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(_ITERATIONS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), matrix, beta=linear)
    return matrix


class Muon(torch.optim.Optimizer):
    """`torch.optim.Muon` always works in bfloat16, which takes nine tenths of the time where that is emulated."""

    def __init__(self, matrices: Iterable[torch.Tensor], rate: float, precision: torch.dtype) -> None:
        super().__init__(matrices, {"lr": rate})
        self._precision = precision

    @torch.no_grad()
    def step(self) -> None:
        rate = self.param_groups[0]["lr"]
        for matrix in self.param_groups[0]["params"]:
            if not self.state[matrix]:
                self.state[matrix]["momentum_buffer"] = torch.zeros_like(matrix)
            momentum = self.state[matrix]["momentum_buffer"].lerp_(matrix.grad, 1 - _MOMENTUM)
            direction = _evened(matrix.grad.lerp(momentum, _MOMENTUM).to(self._precision))
            matrix.mul_(1 - rate * _WEIGHT_DECAY)
            matrix.sub_(direction, alpha=rate * _ADAM_UPDATE_SIZE * max(matrix.shape) ** 0.5)
