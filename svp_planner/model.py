"""Trained networks on disk."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mario_sim.errors import InputError
from mario_sim.storage import load_arrays, save_arrays
from svp_planner.agents import SHIPPED
from svp_planner.inference import TILE_ENCODER, Encoder, Inference
from svp_planner.network import network_of
from svp_planner.observation import ObservationSpec, input_count, new_flood_fill
from svp_planner.recipes import ObservationSettings, Recipe

FORMAT = 1
FILE_NAME = "weights.npz"

_KIND = "SVP weights"


class Model(NamedTuple):
    inference: Inference
    encoder: Encoder
    caution: float = 0.0
    """For a skill that also gives each action's chance of harm: how much that weighs against arriving."""


def save_weights(folder: Path, agent: str, recipe: Recipe, arrays: Mapping[str, NDArray], **facts: str) -> None:
    save_arrays(folder / FILE_NAME, _KIND, FORMAT, {"agent": agent, "recipe": recipe.model_dump(), **facts}, arrays)


class Weights:
    """A file from `save_weights`."""

    def __init__(self, agent: str, folder: Path) -> None:
        self.path = folder / FILE_NAME
        header, self.arrays = load_arrays(self.path, _KIND, FORMAT)
        if header["agent"] != agent:
            raise InputError(f"{self.path} was trained for {header['agent']}, not {agent}")
        self.recipe: dict[str, Any] = header["recipe"]
        self._controller = header.get("controller")
        """The user's own, if the estimator was fitted to that. There is no skill then."""

    def inference(self, name: str, spec: ObservationSpec, features: int, extension: Any = None) -> Inference:
        if name == "skill" and self._controller:
            raise InputError(f"{self.path} holds an estimator and no skill: add --controller {self._controller}")
        network = network_of(self.arrays, name)
        if network.sizes[0] != input_count(spec):
            raise InputError(f"{self.path} is damaged: its {name} does not fit its window")
        return Inference(network, spec, new_flood_fill(spec), np.zeros(features, np.int8), extension)


def load_model(agent: str, folder: Path | None, name: str) -> Model:
    """The "skill" or the "estimator" of an agent, from a folder or as shipped."""
    weights = Weights(agent, folder or SHIPPED / agent)
    spec, caution = ObservationSettings(**weights.recipe["sight"]).spec(), weights.recipe["skill"].get("caution", 0)
    return Model(weights.inference(name, spec, input_count(spec)), TILE_ENCODER, float(caution))
