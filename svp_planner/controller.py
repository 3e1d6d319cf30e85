"""The local skill: the action that takes Mario toward a waypoint."""

import numpy as np

from mario_sim.bearings import cell_of, mirrored_action
from mario_sim.controls import ACTIONS, IDLE
from mario_sim.jit import inlined, internal, kernel
from mario_sim.snapshot import BODY, Bodies, Snapshot
from mario_sim.tiles import Cell, Grid, Tile
from svp_planner.model import Model
from svp_planner.network import LANES, Features, Network, output, put_in_lane, run_lanes, run_shared
from svp_planner.senses import errand_at, show_state, show_waypoint, way_to
from svp_planner.sprite_senses import MOST_SPRITES, ROW_FEATURES

NEGLIGIBLE_HARM = 0.015
"""Below this, the differences between actions' chances of harm are mostly noise."""

WARM_UP = Snapshot(
    "navigation",
    -1,
    1,
    0,
    np.array([[0] * 20, [Tile.STONE] * 20], np.uint8),
    (0, 0),
    2,
    np.zeros(1, BODY),
    (19, 0),
    0,
    "playing",
)


class Controller:
    """It has no memory, so it can be started or restarted at any step."""

    def __init__(self, skill: Model) -> None:
        self._skill = skill

    def warm_up(self) -> None:
        """Load the compiled code now, so that the first real decision is as quick as any."""
        self.act(WARM_UP, WARM_UP.goal)

    def act(self, snapshot: Snapshot, waypoint: Cell | None) -> int:
        if waypoint is None:
            return IDLE
        return _best_action(self._skill, snapshot.tiles, snapshot.bodies, *waypoint, waypoint == snapshot.goal)


@internal
def add_sprites(network: Network, eyes: Network | None, features: Features) -> None:
    """After `run_shared`."""
    if eyes is None:
        return
    rows, count = features[network.sizes[0] :], 0
    while count < MOST_SPRITES and rows[count * ROW_FEATURES]:
        count += 1
    for first in range(0, count, LANES):
        lanes = min(count - first, LANES)
        run_shared(eyes, rows, 0)
        for lane in range(lanes):
            put_in_lane(eyes, lane, rows[(first + lane) * ROW_FEATURES :], 0, ROW_FEATURES)
        run_lanes(eyes, 0, lanes)
        for lane in range(lanes):
            for unit in range(network.sizes[1]):
                network.sums[unit] += output(eyes, lane, unit)


@kernel
def run_for(model: Model, tiles: Grid, bodies: Bodies, column: int, row: int, is_goal: bool) -> int:
    """Run a network for one waypoint, and return which way was ahead."""
    network, senses, right = model.network, model.senses, column - cell_of(bodies[0].x)
    way, errand = way_to(senses, right), errand_at(senses, tiles, bodies, column, row, is_goal)
    show_state(senses, tiles, bodies, way, model.survey, model.features)
    show_waypoint(senses, model.survey, way * right, row - cell_of(bodies[0].y), errand.value, model.features)
    run_shared(network, model.features, network.sizes[0])
    add_sprites(network, model.eyes, model.features)
    run_lanes(network, network.sizes[0], 1)
    return way


@inlined
def chance(network: Network, lane: int, index: int) -> float:
    return 1 / (1 + np.exp(-output(network, lane, index)))


@inlined
def _worth(skill: Model, action: int) -> float:
    if not skill.caution:
        return output(skill.network, 0, action)
    harm = chance(skill.network, 0, ACTIONS + action)
    return chance(skill.network, 0, action) - skill.caution * max(harm - NEGLIGIBLE_HARM, 0)


@kernel
def _best_action(skill: Model, tiles: Grid, bodies: Bodies, column: int, row: int, is_goal: bool) -> int:
    way, best, most = run_for(skill, tiles, bodies, column, row, is_goal), 0, -np.inf
    for action in range(ACTIONS):
        worth = _worth(skill, action)
        if worth > most:
            best, most = action, worth
    return mirrored_action(best, way)
