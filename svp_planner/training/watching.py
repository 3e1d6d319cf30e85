"""A controller that knows only snapshots, as a policy in the training environment."""

import numpy as np
from numpy.typing import NDArray

from mario_sim.levels.level import Level
from mario_sim.physics import Physics
from mario_sim.snapshot import Snapshot
from mario_sim.tasks import task_named
from mario_sim.tasks.navigation import MAZE_FRAMES
from mario_sim.tasks.spec import EpisodeSpec
from svp_planner.network import Features
from svp_planner.training.env import Watched
from svp_planner.training.maze_env import MazeEnv
from svp_planner.training.snapshots import as_the_skill_sees, snapshots_of


class WatchedPolicy:
    """To the controller, each trial is an episode."""

    def __init__(self, controller: Watched, env: MazeEnv, physics: Physics) -> None:
        self._controller, self._env, self._physics = controller, env, physics
        self._episodes, self._begun = np.zeros(env.worlds, np.int64), 0

    def __call__(self, features: Features) -> NDArray:
        state = self._env.state
        fresh = np.flatnonzero(state.trials["age"] == 0)
        self._episodes[fresh] = self._begun + np.arange(len(fresh))
        self._begun += len(fresh)
        snapshots, waypoints = snapshots_of(state, self._episodes)
        for world in fresh.tolist() if self._controller.needs_specs else ():
            self._controller.begin(world, self._spec_of(snapshots[world]))
        return as_the_skill_sees(state, np.array(self._controller.act_batch(snapshots, waypoints)))

    def _spec_of(self, snapshot: Snapshot) -> EpisodeSpec:
        x, y = snapshot.bodies[0].item()[:2]
        level, rules = Level.from_grids(snapshot.tiles.copy(), start=(x, y)), task_named(snapshot.task)
        return EpisodeSpec(snapshot.task, level, self._physics, rules.rewards, MAZE_FRAMES, snapshot.goal)
