"""The local skill: the action that takes Mario toward a waypoint."""

from pathlib import Path

import numpy as np

from mario_sim.controls import IDLE
from mario_sim.jit import kernel
from mario_sim.perception.bearings import cell_of, mirrored_action
from mario_sim.snapshot import BODY, Bodies, Snapshot
from mario_sim.tiles import Cell, Grid, Tile
from svp_planner.model import Model, load_model
from svp_planner.network import best_output, run_rest, run_shared
from svp_planner.senses import must_land, show_state, show_waypoint, way_to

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

    def __init__(self, agent: str = "svp", weights: Path | None = None) -> None:
        self._skill = load_model(agent, weights, "skill")

    def warm_up(self) -> None:
        """Load the compiled code now, so that the first real decision is as quick as any."""
        self.act(WARM_UP, WARM_UP.goal)

    def act(self, snapshot: Snapshot, waypoint: Cell | None) -> int:
        if waypoint is None:
            return IDLE
        return _best_action(self._skill, snapshot.tiles, snapshot.bodies, *waypoint, waypoint == snapshot.goal)


@kernel
def run_for(model: Model, tiles: Grid, bodies: Bodies, column: int, row: int, is_goal: bool) -> int:
    """Run a network for one waypoint, and return which way was ahead. A far waypoint is moved to the window's edge."""
    senses, mario = model.senses, bodies[0]
    way = way_to(senses, column - cell_of(mario.x))
    across = min(max(way * (column - cell_of(mario.x)), -senses.behind), senses.ahead)
    down = min(max(row - cell_of(mario.y), -senses.above), senses.below)
    show_state(senses, tiles, mario, way, model.survey, model.features)
    show_waypoint(senses, model.survey, across, down, must_land(senses, tiles, column, row, is_goal), model.features)
    run_shared(model.network, model.features, 0)
    run_rest(model.network, model.features, 0)
    return way


@kernel
def _best_action(skill: Model, tiles: Grid, bodies: Bodies, column: int, row: int, is_goal: bool) -> int:
    way = run_for(skill, tiles, bodies, column, row, is_goal)
    return mirrored_action(best_output(skill.network), way)
