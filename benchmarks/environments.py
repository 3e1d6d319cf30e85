"""Gymnasium, with observations and resets, beside CartPole and EnvPool."""

import time
from typing import Any

import gymnasium
import numpy as np

from benchmarks.peers import report_envpool, vector_rate
from benchmarks.timing import rate, report

COURSE, MAZE = "mario_sim:InfiniteMario/Course-v0", "mario_sim:InfiniteMario/Maze-v0"
PLATFORMER, SKILL = "mario_sim:InfiniteMario/Platformer-v0", "mario_sim:InfiniteMario/Skill-v0"

_WORLDS, _STEPS, _ACTIONS = 1024, 1000, 12


def single_rate(name: str, steps: int = 50_000, **settings: Any) -> float:
    env: Any = gymnasium.make(name, **settings)
    env.reset(seed=0)
    actions = np.random.default_rng(0).integers(env.action_space.n, size=steps).tolist()
    rendering = "render_mode" in settings

    def play() -> None:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if rendering:
                env.render()
            if terminated or truncated:
                env.reset()

    return rate(play, steps)


def cart_pole() -> tuple[str, float]:
    """The baseline. It is timed again for each row, since a shared core's speed changes within a minute."""
    return "CartPole-v1", single_rate("CartPole-v1", 20_000)


def compare(label: str, steps_a_second: float) -> None:
    report(label, steps_a_second, "steps/s", cart_pole())


def _vector(name: str, worlds: int = _WORLDS, threads: int = 1, **settings: Any) -> float:
    envs = gymnasium.make_vec(name, num_envs=worlds, threads=threads, **settings)
    envs.reset(seed=0)
    return vector_rate(envs, worlds, _ACTIONS, min(_STEPS, _STEPS * _WORLDS // worlds))


def _from_the_start(name: str, **settings: Any) -> float:
    """A whole short run: making the environment, its first reset, and every level that it comes to need."""
    actions = np.random.default_rng(0).integers(_ACTIONS, size=(_STEPS, _WORLDS))
    began = time.perf_counter()
    envs = gymnasium.make_vec(name, num_envs=_WORLDS, threads=1, **settings)
    envs.reset(seed=0)
    for row in actions:
        envs.step(row)
    return actions.size / (time.perf_counter() - began)


def _through_sb3(worlds: int) -> tuple[float, tuple[str, float]]:
    from stable_baselines3.common import env_util

    from mario_sim.envs import sb3

    makers = sb3.make_vec_env, env_util.make_vec_env
    both = (make(COURSE, worlds, 0, env_kwargs={"difficulty": 2, "flat": True}) for make in makers)
    ours, theirs = (vector_rate(envs, worlds, _ACTIONS, _STEPS) for envs in both)
    return ours, ("its own", theirs)


def main() -> None:
    compare("make, a new course at each reset", single_rate(COURSE, difficulty=2))
    compare("make, flat observation", single_rate(COURSE, difficulty=2, flat=True))
    compare("make, mazes", single_rate(MAZE, level_seed=range(50)))
    compare("make, the skill's trials", single_rate(SKILL))
    report("make, with rgb_array", single_rate(COURSE, 2000, difficulty=3, render_mode="rgb_array"), "frames/s")
    compare("make_vec, 1,024 courses, a new one at each reset", one := _vector(COURSE, difficulty=2))
    report("  on two cores", _vector(COURSE, threads=2, difficulty=2), "steps/s", ("one core", one))
    compare("  with SAME_STEP", _vector(COURSE, difficulty=2, autoreset_mode="SameStep"))
    compare("  flat", _vector(COURSE, difficulty=2, flat=True))
    compare("  as the platformer", _vector(PLATFORMER, difficulty=2))
    compare("  16 worlds", _vector(COURSE, 16, difficulty=2))
    compare("  10,240 worlds", _vector(COURSE, 10 * _WORLDS, difficulty=2))
    compare("make_vec, 1,024 mazes that have been made", _vector(MAZE, level_seed=range(50)))
    compare("  1,000 steps, with the first reset and making the mazes", _from_the_start(MAZE))
    compare("make_vec, 1,024 trials of the skill", _vector(SKILL))
    ours, theirs = _through_sb3(64)
    report("our make_vec_env for Stable-Baselines3, 64 courses", ours, "steps/s", theirs)
    report_envpool("CartPole-v1", "1,024 of CartPole", _WORLDS, _STEPS, cart_pole())
    report_envpool("MiniGrid-Empty-8x8-v0", "1,024 of MiniGrid, empty, 8 by 8", _WORLDS, 200, cart_pole())
