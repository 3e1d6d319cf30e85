"""`hybrid`'s trained networks: SVP's, with a sprite encoder whose outputs are added to their first layer."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hybrid_agent.agents import SHIPPED
from hybrid_agent.observation import encode_caution, encode_state, encode_waypoint, feature_count, goal_type_at
from hybrid_agent.platformer import observation as platformer
from hybrid_agent.recipe import CAUTION, PLATFORMER_CAUTION, CourseObservation, PlatformerObservation
from hybrid_agent.sprite_features import MOST_SPRITES, ROW_FEATURES
from mario_sim.controls import IDLE, action_index
from mario_sim.jit import inlined, internal
from mario_sim.snapshot import Bodies
from mario_sim.tiles import Grid
from svp_planner.inference import Encoder, Inference
from svp_planner.model import Model, Weights
from svp_planner.network import LANES, Network, network_of, output, put_in_lane, run_lanes, run_shared

STORED_SPRITE_ENCODER = "eyes"
"""Its name among the arrays of weights and checkpoints."""

_IMAGINED_ACTION = action_index(1)


class _Extension(NamedTuple):
    sprite_encoder: Network
    conditions: NDArray[np.float64]
    """The caution and the previous action."""


def load_model(folder: Path | None, name: str, task: str = "competition") -> Model:
    """The "skill" or the "estimator" for a task, from a folder or as shipped."""
    weights, (settings, encoder, caution) = Weights("hybrid", folder_for(folder, task)), _BY_TASK[task]
    spec = settings(**weights.recipe["sight"]).spec()
    extension = _Extension(network_of(weights.arrays, f"{name}_{STORED_SPRITE_ENCODER}"), np.zeros(2))
    model = Model(weights.inference(name, spec, feature_count(spec), extension), encoder)
    condition(model, caution, IDLE)
    return model


def folder_for(folder: Path | None, task: str) -> Path:
    """The competition's files are in the folder itself, and the platformer's in one below it."""
    return (folder or SHIPPED) / ("" if task == "competition" else task)


def condition(model: Model, caution: float, previous_action: int) -> None:
    """Set the inputs that a snapshot does not hold."""
    conditions = model.inference.extension.conditions
    conditions[0], conditions[1] = caution, previous_action


@inlined
def _encode_state(inference: Inference, tiles: Grid, bodies: Bodies, way: int, imagined: bool) -> None:
    conditions = inference.extension.conditions
    previous_action = _IMAGINED_ACTION if imagined else int(conditions[1])
    encode_caution(inference.spec, conditions[0], inference.features)
    encode_state(inference.spec, tiles, bodies, way, previous_action, inference.fill, inference.features)


@internal
def _run_shared(inference: Inference, shared: int) -> None:
    network, encoder = inference.network, inference.extension.sprite_encoder
    run_shared(network, inference.features, shared)
    rows, count = inference.features[network.sizes[0] :], 0
    while count < MOST_SPRITES and rows[count * ROW_FEATURES]:
        count += 1
    for first in range(0, count, LANES):
        lanes = min(count - first, LANES)
        run_shared(encoder, rows, 0)
        for lane in range(lanes):
            put_in_lane(encoder, lane, rows[(first + lane) * ROW_FEATURES :], 0, ROW_FEATURES)
        run_lanes(encoder, 0, lanes)
        for lane in range(lanes):
            for unit in range(network.sizes[1]):
                network.sums[unit] += output(encoder, lane, unit)


@inlined
def _encode_whole_game(inference: Inference, tiles: Grid, bodies: Bodies, way: int, imagined: bool) -> None:
    platformer.encode_state(inference.spec, tiles, bodies, way, inference.features)
    encode_caution(inference.spec, inference.extension.conditions[0], inference.features)


_BY_TASK = {
    "competition": (CourseObservation, Encoder(goal_type_at, _encode_state, encode_waypoint, _run_shared), CAUTION),
    "platformer": (
        PlatformerObservation,
        Encoder(platformer.goal_type_at, _encode_whole_game, encode_waypoint, _run_shared),
        PLATFORMER_CAUTION,
    ),
}
