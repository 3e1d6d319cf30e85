"""The networks as torch trains them."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray

from mario_sim.errors import InputError
from svp_planner.network import UNIT, Features

Layer = tuple[torch.Tensor, torch.Tensor]
"""Weights and biases."""


def device_named(name: str) -> torch.device:
    try:
        return torch.zeros(1, device=name).cpu().new_zeros(1, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"torch cannot use the device '{name}': {str(error).splitlines()[0]:.120}") from None


def has_bfloat16(device: torch.device) -> bool:
    """In hardware. Where it is only emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


class MLP(torch.nn.Module):
    """Rectified hidden layers and a linear output.

    The outputs may be in `groups`. One more output is learned for each and added to all of its own, as in a dueling
    network, so that every action learns from each sample.
    """

    def __init__(self, sizes: Sequence[int], device: torch.device, groups: int = 0) -> None:
        super().__init__()
        self.layers = torch.nn.ModuleList(torch.nn.Linear(*pair) for pair in pairwise(sizes[:-1]))
        self.head = torch.nn.Linear(sizes[-2], sizes[-1] + groups)
        mixing = torch.eye(sizes[-1])
        if groups:
            size = sizes[-1] // groups
            mixing = torch.block_diag(*[torch.cat([torch.eye(size) - 1 / size, torch.ones(size, 1)], 1)] * groups)
        self.register_buffer("mixing", mixing, persistent=False)
        self.device, self.precision = device, torch.bfloat16 if has_bfloat16(device) else torch.float32
        self.to(device)

    def forward(self, features: Features) -> torch.Tensor:
        activity = self._inputs(features)
        for layer in self.layers:
            activity = self._through(layer, activity).relu_()
        # Mixed in float32: the values of two actions can differ by less than bfloat16 can tell.
        return self._through(self.head, activity).float() @ self.mixing.T

    def _inputs(self, features: Features) -> torch.Tensor:
        """What the first layer takes."""
        return self._activity(features)

    def _activity(self, features: Features) -> torch.Tensor:
        return torch.from_numpy(features).to(self.device, self.precision).mul_(1 / UNIT)

    def _through(self, layer: torch.nn.Linear, activity: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.linear(activity, layer.weight.to(self.precision), layer.bias.to(self.precision))

    def hidden(self) -> torch.nn.ModuleList:
        return self.layers

    def exported(self, name: str) -> dict[str, NDArray]:
        """The arrays that `svp_planner.network.network_of` reads."""
        return {
            f"{network}.{number}.{part}": tensor.detach().cpu().numpy().astype(np.float16)
            for network, layers in self._for_playing(name).items()
            for number, layer in enumerate(layers)
            for part, tensor in zip(("weight", "bias"), layer, strict=True)
        }

    def _for_playing(self, name: str) -> dict[str, list[Layer]]:
        output = self.mixing @ self.head.weight, self.mixing @ self.head.bias
        return {name: [*((layer.weight, layer.bias) for layer in self.layers), output]}

    def state(self, name: str) -> dict[str, NDArray]:
        return {self._stored_as(name, key): tensor.cpu().numpy().copy() for key, tensor in self.state_dict().items()}

    def restore(self, arrays: Mapping[str, NDArray], name: str) -> None:
        self.load_state_dict({key: torch.from_numpy(arrays[self._stored_as(name, key)]) for key in self.state_dict()})

    def _stored_as(self, name: str, key: str) -> str:
        return f"{name}.{key}"
