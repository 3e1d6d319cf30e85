"""The local skill: the action that takes Mario toward a waypoint."""

from functools import cache
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mario_sim.bearings import mirrored_action
from mario_sim.controls import ACTIONS, IDLE
from mario_sim.jit import compiled, inlined, kernel
from mario_sim.snapshot import BODY, Bodies, Snapshot
from mario_sim.tiles import Cell, Grid, Tile
from svp_planner.inference import Encoder, Inference, forward_for
from svp_planner.model import Model
from svp_planner.network import Floats, sigmoid

_NEGLIGIBLE_HARM = 0.015
"""Below this, the differences between actions' chances of harm are mostly noise."""
_NO_NOISE = np.zeros(0)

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
    """It has no memory, so it can be started or restarted at any step. The snapshot seeds its random actions."""

    def __init__(self, skill: Model, epsilon: float = 0) -> None:
        self._skill, self._epsilon, self._act = skill, epsilon, _actor_for(skill.encoder)

    def warm_up(self) -> None:
        """Load the compiled code now, so that the first real decision is as quick as any."""
        self.act(WARM_UP, WARM_UP.goal)

    def act(self, snapshot: Snapshot, waypoint: Cell | None, noise: NDArray[np.float64] | None = None) -> int:
        """`noise` is added to the actions' outputs. Gumbel noise makes a sample of a policy."""
        if waypoint is None:
            return IDLE
        if self._epsilon:
            random = Random(repr((snapshot.frame, *snapshot.bodies[["x", "y"]][0].item())))
            if random.random() < self._epsilon:
                return random.randrange(ACTIONS)
        inference, _, caution = self._skill
        seen = snapshot.tiles, snapshot.bodies, *waypoint, waypoint == snapshot.goal
        return self._act(inference, caution, *seen, _NO_NOISE if noise is None else noise)


@inlined
def _greedy_action(outputs: Floats, caution: float) -> int:
    """The outputs are the actions' values. A cautious skill's are the logits of arriving, and then those of harm."""
    best, most = 0, -np.inf
    for action in range(ACTIONS):
        score = outputs[action]
        if caution:
            score = sigmoid(outputs[action]) - caution * max(sigmoid(outputs[ACTIONS + action]) - _NEGLIGIBLE_HARM, 0)
        if score > most:
            best, most = action, score
    return best


@compiled
def greedy_actions(outputs: Floats, caution: float) -> NDArray[np.int64]:
    """For training: the action that the controller would take, for each row of a skill's outputs."""
    actions = np.empty(len(outputs), np.int64)
    for sample in range(len(outputs)):
        actions[sample] = _greedy_action(outputs[sample], caution)
    return actions


@cache
def _actor_for(encoder: Encoder) -> Any:
    forward = forward_for(encoder)

    @kernel
    def act(
        skill: Inference,
        caution: float,
        tiles: Grid,
        bodies: Bodies,
        column: int,
        row: int,
        is_goal: bool,
        noise: NDArray,
    ) -> int:
        way = forward(skill, tiles, bodies, column, row, is_goal)
        outputs = skill.network.activity[-1]  # lane 0 comes first
        for action in range(len(noise)):
            outputs[action] += noise[action]
        return mirrored_action(_greedy_action(outputs, caution), way)

    return act
