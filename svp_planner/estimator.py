"""How likely the skill is to reach a waypoint, and how long it will take."""

import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mario_sim.bearings import cell_of
from mario_sim.jit import inlined, internal, kernel
from mario_sim.kinds import Kind
from mario_sim.snapshot import BODY, Bodies
from mario_sim.tiles import Cell, Grid
from svp_planner.arrival import GoalType
from svp_planner.inference import Encoder, Inference, forward_for
from svp_planner.model import Model
from svp_planner.network import LANES, Network, output, put_in_lane, run_lanes, sigmoid
from svp_planner.observation import has_floor, is_within_reach, shared_count, way_to, window_shape

STEP = np.dtype([("source", "i4"), ("target", "i4"), ("risk", "f8"), ("duration", "f8"), ("harm", "f8")])
"""A move between two cells, each numbered row * width + column.

Its risk is -log p, its duration is in decisions, and its harm is the chance that Mario is hurt or killed on the way.
"""
Steps = NDArray[np.void]

_SUCCESS, _LOG_DURATION, _HARM = range(3)  # the outputs, of which the last is optional
_SOURCES_AT_ONCE = 512
_FALLING_SPEED = 10  # pixels a frame; the networks are shown it only when he is in the air


class Estimate(NamedTuple):
    chance: float
    """Of arriving."""
    harm: float
    """The chance of it."""


class Estimator:
    def __init__(self, model: Model) -> None:
        self._inference, self.spec = model.inference, model.inference.spec
        self.predicts_harm = bool(model.inference.network.sizes[-1] > _HARM)
        self._toward, self._from_state, self._from_cells = _kernels_for(model.encoder)
        self._most_steps = int(np.prod(window_shape(self.spec))) * 2
        self._steps = np.empty(_SOURCES_AT_ONCE * self._most_steps, STEP)

    def toward(self, tiles: Grid, bodies: Bodies, waypoint: Cell, goal: Cell) -> tuple[float, float]:
        """The risk and the duration of one step from Mario's present state."""
        return self._toward(self._inference, tiles, bodies, *waypoint, waypoint == goal)

    def estimate(self, tiles: Grid, bodies: Bodies, waypoint: Cell, goal: Cell) -> Estimate:
        """Of that same step, by an estimator that predicts harm."""
        risk, _ = self.toward(tiles, bodies, waypoint, goal)
        return Estimate(math.exp(-risk), 1 / (1 + math.exp(min(-self._inference.network.activity[-1, _HARM], 50))))

    def from_state(self, tiles: Grid, bodies: Bodies, waypoints: Grid, goal: Cell) -> Steps:
        """The steps from Mario's present state to each waypoint within reach. Their `source` is not set."""
        count = self._from_state(self._inference, tiles, bodies, waypoints, goal, False, self._steps, 0)
        return self._steps[:count].copy()

    def from_cells(self, tiles: Grid, sources: NDArray[np.intp], waypoints: Grid, goal: Cell, big: bool) -> Steps:
        """The steps from hypothetical states: Mario in the middle of each source, at rest or, in the air, falling."""
        imagined = np.zeros(1, BODY)
        imagined["kind"], imagined["facing"] = Kind.BIG_MARIO if big else Kind.SMALL_MARIO, 1
        imagined["vy"] = _FALLING_SPEED
        parts = [self._steps[:0]]
        for first in range(0, len(sources), _SOURCES_AT_ONCE):
            some = sources[first : first + _SOURCES_AT_ONCE]
            count = self._from_cells(self._inference, tiles, some, imagined, waypoints, goal, self._steps)
            parts.append(self._steps[:count].copy())
        return np.concatenate(parts)


@inlined
def _risk_and_duration(network: Network, lane: int) -> tuple[float, float]:
    return np.logaddexp(0.0, -output(network, lane, _SUCCESS)), np.exp(min(output(network, lane, _LOG_DURATION), 6.0))


@internal
def _estimate_last(network: Network, shared: int, steps: Steps, count: int, lanes: int) -> None:
    run_lanes(network, shared, lanes)
    for lane in range(lanes):
        step = steps[count - lanes + lane]
        step.risk, step.duration = _risk_and_duration(network, lane)
        step.harm = sigmoid(output(network, lane, _HARM)) if network.sizes[-1] > _HARM else 0


@internal
def _may_be_a_step(tiles: Grid, column: int, row: int, down: int, imagined: bool, in_air: bool) -> bool:
    """A plan does not climb or cross from one waypoint in the air to another: it can only fall."""
    return not (imagined and in_air and down <= 0 and not has_floor(tiles, column, row))


@cache
def _kernels_for(encoder: Encoder) -> tuple[Any, Any, Any]:
    goal_type_at, encode_state, encode_waypoint, run_shared = encoder
    forward = forward_for(encoder)

    @kernel
    def toward(
        inference: Inference, tiles: Grid, bodies: Bodies, column: int, row: int, is_goal: bool
    ) -> tuple[float, float]:
        forward(inference, tiles, bodies, column, row, is_goal)
        return _risk_and_duration(inference.network, 0)

    @kernel
    def from_state(
        inference: Inference,
        tiles: Grid,
        bodies: Bodies,
        waypoints: Grid,
        goal: Cell,
        imagined: bool,
        steps: Steps,
        count: int,
    ) -> int:
        network, spec, fill, features, _ = inference
        mario, shared = bodies[0], shared_count(spec)
        here, level = cell_of(mario.x), cell_of(mario.y)
        height, width = tiles.shape
        for way in range(1, -2 * spec.mirrored, -2):
            encode_state(inference, tiles, bodies, way, imagined)
            run_shared(inference, shared)
            waiting = 0
            for row in range(max(level - spec.above, 0), min(level + spec.below + 1, height)):
                for across in range(-spec.behind, spec.ahead + 1):
                    column, down = here + way * across, row - level
                    if not (0 <= column < width and waypoints[row, column] and way_to(spec, column - here) == way):
                        continue
                    is_goal = (column, row) == goal
                    goal_type = goal_type_at(spec, tiles, bodies, column, row, is_goal)
                    there_already = across == 0 and down == 0 and (imagined or goal_type == GoalType.TOUCH)
                    if there_already or not is_within_reach(spec, fill, across, down):
                        continue
                    if is_goal or _may_be_a_step(tiles, column, row, down, imagined, not mario.on_ground):
                        encode_waypoint(spec, fill, across, down, goal_type, features)
                        put_in_lane(network, waiting, features, shared, network.sizes[0])
                        steps[count].source, steps[count].target = level * width + here, row * width + column
                        count, waiting = count + 1, (waiting + 1) % LANES
                        if not waiting:
                            _estimate_last(network, shared, steps, count, LANES)
            if waiting:
                _estimate_last(network, shared, steps, count, waiting)
        return count

    @kernel
    def from_cells(
        inference: Inference,
        tiles: Grid,
        sources: NDArray[np.intp],
        imagined: Bodies,
        waypoints: Grid,
        goal: Cell,
        steps: Steps,
    ) -> int:
        count, mario = 0, imagined[0]
        for source in sources:
            row, column = divmod(source, tiles.shape[1])
            mario.x, mario.y = 16 * column + 8, 16 * row + 15
            mario.on_ground = mario.may_jump = has_floor(tiles, column, row)
            count = from_state(inference, tiles, imagined, waypoints, goal, True, steps, count)
        return count

    return toward, from_state, from_cells
