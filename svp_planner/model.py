"""Trained networks on disk."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mario_sim.errors import InputError
from mario_sim.storage import load_arrays, save_arrays
from svp_planner.network import Features, Network, network_of
from svp_planner.recipes import Recipe, Sight
from svp_planner.senses import Senses, Survey, feature_count, input_count, new_survey

FORMAT = 1
FILE_NAME = "weights.npz"

_KIND = "SVP weights"
_SHIPPED = Path(__file__).parent / "weights"


class Model(NamedTuple):
    """A network, what it is shown, and scratch space for showing it."""

    network: Network
    senses: Senses
    survey: Survey
    features: Features
    eyes: Network | None
    """For errands: what each sprite adds to the sums of the network's first layer."""
    caution: float
    """For a skill that also gives each action's chance of harm: how much that weighs against arriving."""


def save_weights(folder: Path, agent: str, recipe: Recipe, arrays: Mapping[str, NDArray]) -> None:
    save_arrays(folder / FILE_NAME, _KIND, FORMAT, {"agent": agent, "recipe": recipe.model_dump()}, arrays)


def load_model(agent: str, folder: Path | None, name: str) -> Model:
    """The "skill" or the "estimator" of an agent, from a folder or as shipped."""
    path = (folder or _SHIPPED / agent) / FILE_NAME
    header, arrays = load_arrays(path, _KIND, FORMAT)
    if header["agent"] != agent:
        raise InputError(f"{path} was trained for {header['agent']}, not {agent}")
    senses, network = Sight(**header["recipe"]["sight"]).senses(), network_of(arrays, name)
    if network.sizes[0] != input_count(senses):
        raise InputError(f"{path} is damaged: its {name} does not fit its window")
    eyes = network_of(arrays, f"{name}_eyes") if senses.errands else None
    features, caution = np.zeros(feature_count(senses), np.int8), header["recipe"]["skill"].get("caution", 0)
    return Model(network, senses, new_survey(senses), features, eyes, float(caution))
