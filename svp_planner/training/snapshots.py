"""The training environment's trials, as a controller would see them while playing."""

import numpy as np
from numpy.typing import NDArray

from mario_sim.bearings import mirrored_action
from mario_sim.engine.state import WORLD, record_at
from mario_sim.jit import compiled, kernel
from mario_sim.snapshot import BODY, Bodies, Snapshot
from mario_sim.tasks.navigation import ACTION_FRAMES, Navigation
from mario_sim.tasks.views.whole_level import observe_mario
from mario_sim.tiles import Cell
from svp_planner.arrival import GoalType
from svp_planner.observation import waypoint_type
from svp_planner.training.maze_env import EnvState, bearing


@kernel
def _observe_marios(state: EnvState, bodies: Bodies, are_goals: NDArray[np.bool_]) -> None:
    for index in range(len(state.trials)):
        trial = state.trials[index]
        observe_mario(record_at(state.buffers, index * state.buffers.shape[1], WORLD), bodies[index])
        on_the_way = waypoint_type(state.spec, state.terrains[trial.terrain], trial.column, trial.row)
        are_goals[index] = trial.goal_type == GoalType.TOUCH and on_the_way != GoalType.TOUCH


def snapshots_of(state: EnvState, episodes: NDArray[np.int64]) -> tuple[list[Snapshot], list[Cell]]:
    """Of each world, and its waypoint.

    A place to stand that need only be touched is the goal. Otherwise the goal is in the bottom row, as no waypoint is.
    """
    trials = state.trials
    bodies, are_goals = np.zeros(len(trials), BODY), np.zeros(len(trials), bool)
    _observe_marios(state, bodies, are_goals)
    tiles = state.terrains[trials["terrain"]]
    height, waypoints = tiles.shape[1], trials[["column", "row"]].tolist()
    goals = [cell if is_goal else (cell[0], height - 1) for cell, is_goal in zip(waypoints, are_goals, strict=True)]
    worlds = zip(episodes.tolist(), trials["age"].tolist(), tiles, bodies[:, None], goals, strict=True)
    reward = Navigation.rewards.step
    return [
        Snapshot(
            "navigation", episode, step, step * ACTION_FRAMES, own, (0, 0), height, mario, goal,
            reward if step else 0.0, "playing",
        )
        for episode, step, own, mario, goal in worlds
    ], waypoints  # fmt: skip


@compiled
def as_the_skill_sees(state: EnvState, actions: NDArray[np.int64]) -> NDArray[np.int64]:
    """Real actions, mirrored wherever the skill's observation is."""
    mirrored = np.empty_like(actions)
    for index in range(len(actions)):
        world = record_at(state.buffers, index * state.buffers.shape[1], WORLD)
        mirrored[index] = mirrored_action(actions[index], bearing(state.spec, world, state.trials[index])[0])
    return mirrored
