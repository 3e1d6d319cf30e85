"""Starting networks from stored weights, whose window may be another."""

import numpy as np
import torch

from mario_sim.errors import InputError
from svp_planner.model import Weights
from svp_planner.observation import MOTION_FEATURES, ObservationSpec, input_count
from svp_planner.ranges import RANGE_FEATURES
from svp_planner.recipes import ObservationSettings
from svp_planner.training.mlp import MLP


def _feature_names(spec: ObservationSpec, within: ObservationSpec) -> list[tuple]:
    """A waypoint beyond the window `within` has the name of one at its edge."""
    rows, columns = range(-spec.above, spec.below + 1), range(-spec.behind, spec.ahead + 1)
    names: list[tuple] = [("tile", row, column) for row in rows for column in columns]
    names += [("motion", index) for index in range(MOTION_FEATURES + RANGE_FEATURES * spec.ranges)]
    names += [("row", min(max(row, -within.above), within.below)) for row in rows]
    names += [("column", min(max(column, -within.behind), within.ahead)) for column in columns]
    return names + [("waypoint", index) for index in range(input_count(spec) - len(names))]


def start_from(weights: Weights, name: str, network: MLP, spec: ObservationSpec) -> None:
    """Features that the stored network did not have begin with no effect."""
    stored_spec = ObservationSettings(**weights.recipe["sight"]).spec()
    stored_sizes = weights.inference(name, stored_spec, 0).network.sizes[1:].tolist()
    if stored_sizes != [*(layer.out_features for layer in network.layers), len(network.mixing)]:
        raise InputError(f"{weights.path} has other layers or outputs than this recipe's {name}")
    places = {feature: place for place, feature in enumerate(_feature_names(stored_spec, stored_spec))}
    inputs = [places.get(feature, -1) for feature in _feature_names(spec, stored_spec)]
    unmixing = np.linalg.pinv(network.mixing.cpu().numpy())
    for number, layer in enumerate((*network.layers, network.head)):
        weight, bias = (weights.arrays[f"{name}.{number}.{part}"].astype(np.float32) for part in ("weight", "bias"))
        if number == 0:
            weight = np.pad(weight, ((0, 0), (0, 1)))[:, inputs]
        if layer is network.head:
            weight, bias = unmixing @ weight, unmixing @ bias
        layer.load_state_dict({"weight": torch.from_numpy(weight), "bias": torch.from_numpy(bias)})
