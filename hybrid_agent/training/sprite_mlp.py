"""`hybrid`'s networks as torch trains them."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch

from hybrid_agent.model import STORED_SPRITE_ENCODER
from hybrid_agent.sprite_features import ROW_FEATURES
from svp_planner.network import Features
from svp_planner.training.mlp import MLP, Layer


class SpriteMLP(MLP):
    """A sprite encoder reads each sprite, and the first layer also takes the sum of its outputs, as in Deep Sets."""

    def __init__(self, sizes: Sequence[int], encoder_sizes: Sequence[int], device: torch.device) -> None:
        encoder = torch.nn.ModuleList(torch.nn.Linear(*pair) for pair in pairwise([ROW_FEATURES, *encoder_sizes]))
        super().__init__([sizes[0] + encoder_sizes[-1], *sizes[1:]], device)
        self.sprite_encoder, self._first_sprite = encoder.to(device), sizes[0]

    def hidden(self) -> torch.nn.ModuleList:
        return self.sprite_encoder + self.layers

    def _inputs(self, features: Features) -> torch.Tensor:
        others, sprites = features[:, : self._first_sprite], features[:, self._first_sprite :]
        return torch.cat([self._activity(others), self._sum_of_sprites(sprites)], 1)

    def _sum_of_sprites(self, features: Features) -> torch.Tensor:
        rows = features.reshape(len(features), -1, ROW_FEATURES)
        samples, places = np.nonzero(rows[:, :, 0])
        # torch prepares a kernel for each shape, so the count is rounded up, with rows that go to a spare sample.
        spare = -len(samples) % 256
        activity = self._activity(np.concatenate([rows[samples, places], np.zeros((spare, ROW_FEATURES), np.int8)]))
        for layer in self.sprite_encoder:
            activity = self._through(layer, activity).relu_()
        owners = torch.from_numpy(np.concatenate([samples, np.full(spare, len(rows))])).to(self.device)
        return activity.new_zeros(len(rows) + 1, activity.shape[1]).index_add_(0, owners, activity)[:-1]

    def _for_playing(self, name: str) -> dict[str, list[Layer]]:
        """The first layer's weights for the sprites become the encoder's last layer."""
        (weight, bias), *later = super()._for_playing(name)[name]
        encoder = [(layer.weight, layer.bias) for layer in self.sprite_encoder]
        return {
            name: [(weight[:, : self._first_sprite], bias), *later],
            f"{name}_{STORED_SPRITE_ENCODER}": [*encoder, (weight[:, self._first_sprite :], torch.zeros_like(bias))],
        }

    def _stored_as(self, name: str, key: str) -> str:
        return super()._stored_as(name, key.replace("sprite_encoder", STORED_SPRITE_ENCODER))
