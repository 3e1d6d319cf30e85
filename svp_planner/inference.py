"""From a state and a waypoint to a network's outputs. An agent that observes more brings its own `Encoder`."""

from functools import cache
from typing import Any, NamedTuple

from mario_sim.bearings import cell_of
from mario_sim.jit import inlined, kernel
from mario_sim.snapshot import Bodies
from mario_sim.tiles import Grid
from svp_planner.network import Features, Network, run_lanes, run_shared
from svp_planner.observation import FloodFill, ObservationSpec, encode_state, encode_waypoint, goal_type_at, way_to


class Inference(NamedTuple):
    """All that compiled code needs to run one network, scratch space included."""

    network: Network
    spec: ObservationSpec
    fill: FloodFill
    features: Features
    extension: Any
    """Whatever else its encoder needs."""


class Encoder(NamedTuple):
    """Compiled functions, which take what those of `TILE_ENCODER` take. Kernels are compiled once for each encoder."""

    goal_type_at: Any
    encode_state: Any
    encode_waypoint: Any
    run_shared: Any


@inlined
def _encode_state(inference: Inference, tiles: Grid, bodies: Bodies, way: int, imagined: bool) -> None:
    """A state is `imagined` if it is one that the planner supposes, and not Mario's present one."""
    encode_state(inference.spec, tiles, bodies, way, inference.fill, inference.features)


@inlined
def _run_shared(inference: Inference, shared: int) -> None:
    run_shared(inference.network, inference.features, shared)


TILE_ENCODER = Encoder(goal_type_at, _encode_state, encode_waypoint, _run_shared)


@cache
def forward_for(encoder: Encoder) -> Any:
    goal_type_at, encode_state, encode_waypoint, run_shared = encoder

    @kernel
    def forward(inference: Inference, tiles: Grid, bodies: Bodies, column: int, row: int, is_goal: bool) -> int:
        """Run the network for one waypoint, in lane 0, and return which way was ahead."""
        network, spec, fill, features, _ = inference
        right, down = column - cell_of(bodies[0].x), row - cell_of(bodies[0].y)
        way, goal_type = way_to(spec, right), goal_type_at(spec, tiles, bodies, column, row, is_goal)
        encode_state(inference, tiles, bodies, way, False)
        encode_waypoint(spec, fill, way * right, down, goal_type, features)
        run_shared(inference, network.sizes[0])
        run_lanes(network, network.sizes[0], 1)
        return way

    return forward
