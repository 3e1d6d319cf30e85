"""What a training environment is: many worlds that step together, in which Mario tries to reach waypoints.

A trial is one attempt at one waypoint. A tick is one decision in every world.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from mario_sim.snapshot import Snapshot
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tiles import Cell
from svp_planner.network import Features, Floats


class End(IntEnum):
    """What became of a trial in one slot."""

    GOES_ON = 0
    ARRIVED = 1
    FAILED = 2
    CUT = 3  # out of time: the slot holds the last state, and no action was played
    HURT = 4


class Timestep(NamedTuple):
    """One slot for each world. In a `ReplayBuffer`, each array has one more axis in front: a ring of ticks."""

    features: Features
    actions: NDArray[np.uint8]
    rewards: Floats
    ends: NDArray[np.uint8]
    ages: NDArray[np.uint8]
    """How many decisions the trial had made."""


class TrainingEnv(Protocol):
    worlds: int
    features: int
    training_skill: bool
    """Trials may then be chosen to teach a skill. An estimator must see a fair sample of them."""

    def observe(self, timestep: Timestep) -> None:
        """Fill in the timestep's features, starting a new trial wherever one has ended."""

    def play(self, timestep: Timestep, trial_steps: int) -> None:
        """Play the timestep's actions, and fill in the rest of it."""


class Watched(Protocol):
    """A user's controller, in every world of a training environment."""

    name: str
    identity: dict[str, Any]
    """All that is known to decide how it acts."""
    needs_specs: bool
    """Whether it has a use for `begin`."""

    def begin(self, world: int, spec: EpisodeSpec) -> None: ...

    def act_batch(self, snapshots: Sequence[Snapshot], waypoints: Sequence[Cell]) -> list[int]: ...
