"""SVP: training beside Stable-Baselines3's DQN, planning, and how many nodes A* can afford."""

import time
from typing import Any

import numpy as np
import torch
from gymnasium.spaces import Box
from stable_baselines3 import DQN
from stable_baselines3.common.vec_env import VecEnv, VecEnvWrapper

from benchmarks.environments import MAZE
from benchmarks.timing import rate, report
from mario_bringup.pipeline import make_agent
from mario_sim import Level
from mario_sim.controls import ACTIONS
from mario_sim.envs.sb3 import make_vec_env
from mario_sim.tasks.episode import Episode, play
from mario_sim.tasks.options import WorldOptions
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tasks.worlds import Specs
from svp_planner.recipes import RECIPES
from svp_planner.training import dqn
from svp_planner.training.maze_env import MazeEnv
from svp_planner.training.mlp import MLP
from svp_planner.training.run import NUM_ENVS

_RECIPE = RECIPES["svp-flexi"].scaled(0.01)
_TICKS = 150


class _Narrowed(VecEnvWrapper):
    """Only the last features of a flat observation, so that the peer's network has the size of ours."""

    def __init__(self, envs: VecEnv, features: int) -> None:
        super().__init__(envs, Box(-1, 1, (features,)))
        self._kept = slice(-features, None)

    def reset(self) -> Any:
        return self.venv.reset()[:, self._kept]

    def step_wait(self) -> Any:
        observations, rewards, done, infos = self.venv.step_wait()
        for world in done.nonzero()[0]:
            infos[world]["terminal_observation"] = infos[world]["terminal_observation"][self._kept]
        return observations[:, self._kept], rewards, done, infos


def _training() -> None:
    torch.set_num_threads(1)
    settings, random = _RECIPE.skill, np.random.default_rng(0)
    env = MazeEnv(_RECIPE, NUM_ENVS, random)
    network = MLP([env.features, *_RECIPE.layers, ACTIONS], torch.device("cpu"), 1)
    learner = dqn.DQN(network, env, settings, random)
    mazes = _Narrowed(
        make_vec_env(MAZE, NUM_ENVS, 0, {"threads": 1, "level_seed": range(50), "flat": True}), env.features
    )
    peer = DQN(
        "MlpPolicy", mazes, buffer_size=settings.replay_size, batch_size=settings.batch,
        train_freq=1, gradient_steps=round(settings.replay_ratio * NUM_ENVS / settings.batch),
        exploration_initial_eps=0.05, policy_kwargs={"net_arch": list(_RECIPE.layers)},
    )  # fmt: skip
    theirs = rate(lambda: peer.learn(_TICKS * NUM_ENVS, reset_num_timesteps=False), _TICKS * NUM_ENVS, 3)
    ours = rate(lambda: [learner.tick(0.5) for _ in range(_TICKS)], _TICKS * NUM_ENVS, 3)
    report("skill training, the paper's network, one core", ours, "decisions/s", ("SB3's DQN", theirs))


def _milliseconds(agent: Any, specs: list[EpisodeSpec]) -> list[float]:
    """Of each first decision."""
    agent.act(Episode(specs[0]).snapshot())
    times = []
    for snapshot in [Episode(spec).snapshot() for spec in specs]:
        began = time.perf_counter()
        agent.act(snapshot)
        times.append(1000 * (time.perf_counter() - began))
    return times


def _course(name: str, width: int, height: int) -> None:
    """Under so much sky, for a minute of the game."""
    course, agent = Level.generate(1, 3, width=width), make_agent(name)
    sky = height - course.height
    start = course.start[0], course.start[1] + 16 * sky
    level = Level.from_grids(np.pad(course.tiles, ((sky, 0), (0, 0))), exit=course.exit, start=start)
    episode, moments = Episode(EpisodeSpec.of("navigation", level, limit=1500)), [time.perf_counter()]
    play(agent, episode, lambda _: moments.append(time.perf_counter()))
    first, *later = 1000 * np.diff(moments)
    report(f"{name}: a first plan on a course of {width:,} by {height}", first, "ms")
    report("  a later step, mean", float(np.mean(later)), "ms")


def main() -> None:
    _training()
    mazes = list(Specs.of(WorldOptions(maze="7000-7199"), "navigation"))
    first = _milliseconds(make_agent("svp"), mazes)
    report("a first plan in a maze, median", float(np.median(first)), "ms")
    report("  p99", float(np.percentile(first, 99)), "ms")
    far = _milliseconds(make_agent("svp"), list(Specs.of(WorldOptions(maze="7000-7029", size=97), "navigation")))
    report("a first plan in a maze of 97 by 97, median", float(np.median(far)), "ms")
    report("  at most", max(far), "ms")
    for width, height in ((370, 16), (3700, 16), (20_000, 16), (20_000, 256)):
        for name in ("svp", "astar"):
            _course(name, width, height)
    sealed = Level(["-" * 200] * 30 + ["#" * 200, "-" * 200, "#" * 200], start=(1600, 479))  # every node is spent
    spent = _milliseconds(
        make_agent("astar", {"nodes": 100_000}), [EpisodeSpec.of("navigation", sealed, (100, 31))] * 5
    )
    report("astar", 100_000 * 40 / float(np.median(spent)), "nodes in 40 ms")
