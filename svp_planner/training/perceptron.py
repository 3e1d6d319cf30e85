"""The networks as torch trains them."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray

from mario_sim.errors import InputError
from svp_planner.network import UNIT, Features
from svp_planner.sprite_senses import ROW_FEATURES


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


class Perceptron(torch.nn.Module):
    """Rectified hidden layers and a linear output.

    The outputs may be in `groups`. One more output is learned for each and added to all of its own, as in a dueling
    network, so that every action learns from each sample.

    If it has `eyes`, they are the layers that read each sprite. The first layer also takes the sum of their outputs.
    """

    def __init__(self, sizes: Sequence[int], device: torch.device, groups: int = 0, eyes: Sequence[int] = ()) -> None:
        super().__init__()
        self._inputs = sizes[0]
        self.eyes = torch.nn.ModuleList(torch.nn.Linear(*pair) for pair in pairwise([ROW_FEATURES, *eyes]))
        widths = [sizes[0] + sum(eyes[-1:]), *sizes[1:-1]]
        self.layers = torch.nn.ModuleList(torch.nn.Linear(*pair) for pair in pairwise(widths))
        self.head = torch.nn.Linear(sizes[-2], sizes[-1] + groups)
        mixing = torch.eye(sizes[-1])
        if groups:
            size = sizes[-1] // groups
            mixing = torch.block_diag(*[torch.cat([torch.eye(size) - 1 / size, torch.ones(size, 1)], 1)] * groups)
        self.register_buffer("mixing", mixing, persistent=False)
        self.device, self.precision = device, torch.bfloat16 if has_bfloat16(device) else torch.float32
        self.to(device)

    def forward(self, features: Features) -> torch.Tensor:
        activity = self._activity(features[:, : self._inputs])
        if self.eyes:
            activity = torch.cat([activity, self._sum_of_sprites(features[:, self._inputs :])], 1)
        for layer in self.layers:
            activity = self._through(layer, activity).relu_()
        # Mixed in float32: the values of two actions can differ by less than bfloat16 can tell.
        return self._through(self.head, activity).float() @ self.mixing.T

    def _activity(self, features: Features) -> torch.Tensor:
        return torch.from_numpy(features).to(self.device, self.precision).mul_(1 / UNIT)

    def _through(self, layer: torch.nn.Linear, activity: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.linear(activity, layer.weight.to(self.precision), layer.bias.to(self.precision))

    def _sum_of_sprites(self, features: Features) -> torch.Tensor:
        rows = features.reshape(len(features), -1, ROW_FEATURES)
        samples, places = np.nonzero(rows[:, :, 0])
        # torch prepares a kernel for each shape, so the count is rounded up, with rows that go to a spare sample.
        spare = -len(samples) % 256
        activity = self._activity(np.concatenate([rows[samples, places], np.zeros((spare, ROW_FEATURES), np.int8)]))
        for layer in self.eyes:
            activity = self._through(layer, activity).relu_()
        owners = torch.from_numpy(np.concatenate([samples, np.full(spare, len(rows))])).to(self.device)
        return activity.new_zeros(len(rows) + 1, activity.shape[1]).index_add_(0, owners, activity)[:-1]

    def hidden(self) -> torch.nn.ModuleList:
        return self.eyes + self.layers

    def exported(self, name: str) -> dict[str, NDArray]:
        """The arrays that `svp_planner.model.load_model` reads."""
        first, *later, _ = [(layer.weight, layer.bias) for layer in (*self.layers, self.head)]
        output = self.mixing @ self.head.weight, self.mixing @ self.head.bias
        networks = {name: [(first[0][:, : self._inputs], first[1]), *later, output]}
        if self.eyes:
            into_sums = first[0][:, self._inputs :], torch.zeros_like(first[1])
            networks[f"{name}_eyes"] = [*((layer.weight, layer.bias) for layer in self.eyes), into_sums]
        return {
            f"{network}.{number}.{part}": tensor.detach().cpu().numpy().astype(np.float16)
            for network, layers in networks.items()
            for number, layer in enumerate(layers)
            for part, tensor in zip(("weight", "bias"), layer, strict=True)
        }

    def state(self, name: str) -> dict[str, NDArray]:
        return {f"{name}.{key}": tensor.cpu().numpy().copy() for key, tensor in self.state_dict().items()}

    def restore(self, arrays: Mapping[str, NDArray], name: str) -> None:
        self.load_state_dict({key: torch.from_numpy(arrays[f"{name}.{key}"]) for key in self.state_dict()})
