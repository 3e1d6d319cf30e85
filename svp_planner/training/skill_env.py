"""`InfiniteMario/Skill-v0`: the task that SVP's skill is trained on, as a goal-conditioned environment."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mario_sim.envs.single import MarioEnv
from mario_sim.envs.vector import MarioVectorEnv
from mario_sim.snapshot import Snapshot
from mario_sim.tiles import Cell
from svp_planner.skill_observation import has_reached
from svp_planner.training.skill_batch import SkillBatch
from svp_planner.training.snapshots import snapshots_of


class _GoalConditioned:
    def compute_reward(self, achieved_goal: ArrayLike, desired_goal: ArrayLike, info: Any = None) -> Any:
        """Of one pair of goals, or of arrays of them."""
        return has_reached(achieved_goal, desired_goal).astype(np.float64)


class SkillEnv(_GoalConditioned, MarioEnv):
    batch_type = SkillBatch
    _batch: SkillBatch

    def as_played(self) -> tuple[Snapshot, Cell, Cell]:
        """The snapshot and the waypoint that a controller would be given now, and the cell where the trial began."""
        self._batch.check_begun()
        episodes = self._batch.episodes
        (snapshot,), (waypoint,) = snapshots_of(self._batch.env_state, episodes["number"] - 1)
        return snapshot, waypoint, (episodes["origin_column"].item(), episodes["origin_row"].item())


class SkillVectorEnv(_GoalConditioned, MarioVectorEnv):
    batch_type = SkillBatch

    def __init__(self, task: str, num_envs: int = 1, threads: int = 1, **settings: Any) -> None:
        super().__init__(task, num_envs, threads=threads, **settings)
