"""The local skill: the action that takes Mario toward a waypoint."""

import numpy as np

from mario_sim.controls import ACTIONS, IDLE
from mario_sim.jit import inlined, kernel
from mario_sim.perception.bearings import cell_of, mirrored_action
from mario_sim.snapshot import BODY, Bodies, Snapshot
from mario_sim.tiles import Cell, Grid, Tile
from svp_planner.model import Model
from svp_planner.network import Network, output, run_lanes, run_shared
from svp_planner.senses import errand_at, show_state, show_waypoint, way_to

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

    def act(self, snapshot: Snapshot, waypoint: Cell | None, caution: float = 0.0) -> int:
        """`caution` weighs the chance of harm against arriving, for a skill that has learned both."""
        if waypoint is None:
            return IDLE
        return _best_action(self._skill, snapshot.tiles, snapshot.bodies, *waypoint, waypoint == snapshot.goal, caution)


@kernel
def run_for(model: Model, tiles: Grid, bodies: Bodies, column: int, row: int, is_goal: bool) -> int:
    """Run a network for one waypoint, and return which way was ahead."""
    senses, right = model.senses, column - cell_of(bodies[0].x)
    way, errand = way_to(senses, right), errand_at(senses, tiles, bodies, column, row, is_goal)
    show_state(senses, tiles, bodies, way, model.survey, model.features)
    show_waypoint(senses, model.survey, way * right, row - cell_of(bodies[0].y), errand.value, model.features)
    run_shared(model.network, model.features, len(model.features))
    run_lanes(model.network, len(model.features), 1)
    return way


@inlined
def _chance(network: Network, index: int) -> float:
    return 1 / (1 + np.exp(-output(network, 0, index)))


@inlined
def _worth(network: Network, action: int, caution: float) -> float:
    if network.sizes[-1] == ACTIONS:
        return output(network, 0, action)
    risk = _chance(network, ACTIONS + action) + _chance(network, 2 * ACTIONS + action)
    return _chance(network, action) - caution * risk


@kernel
def _best_action(
    skill: Model, tiles: Grid, bodies: Bodies, column: int, row: int, is_goal: bool, caution: float
) -> int:
    way, best = run_for(skill, tiles, bodies, column, row, is_goal), 0
    for action in range(ACTIONS):
        if _worth(skill.network, action, caution) > _worth(skill.network, best, caution):
            best = action
    return mirrored_action(best, way)
