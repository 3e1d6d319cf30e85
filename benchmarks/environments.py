"""Gymnasium, with observations and resets, beside CartPole."""

from typing import Any

import gymnasium
import numpy as np

from benchmarks.timing import rate, report

COURSE, MAZE = "mario_sim:InfiniteMario/Course-v0", "mario_sim:InfiniteMario/Maze-v0"
SKILL = "mario_sim:InfiniteMario/Skill-v0"


def _single(name: str, steps: int = 50_000, **settings: Any) -> float:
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


def _vector(name: str, worlds: int, **settings: Any) -> float:
    envs = gymnasium.make_vec(name, num_envs=worlds, **settings)
    envs.reset(seed=0)
    actions = np.random.default_rng(0).integers(12, size=(1000, worlds))
    return rate(lambda: [envs.step(row) is None for row in actions], actions.size, 3)


def main() -> None:
    cart_pole = "CartPole-v1", _single("CartPole-v1")
    report("make, a new course at each reset", _single(COURSE, difficulty=1), "steps/s", cart_pole)
    report("make, flat observation", _single(COURSE, difficulty=1, flat=True), "steps/s", cart_pole)
    report("make, mazes", _single(MAZE, level_seed=range(50)), "steps/s", cart_pole)
    report("make, the skill's trials", _single(SKILL), "steps/s", cart_pole)
    report("make, with rgb_array", _single(COURSE, 2000, difficulty=3, render_mode="rgb_array"), "frames/s")
    for label, settings in (("a new course at each reset", {}), ("seed 121", {"level_seed": 121})):
        one = _vector(COURSE, 1024, difficulty=1, threads=1, **settings)
        report(f"make_vec, 1,024 worlds, {label}", one, "steps/s", cart_pole)
        report(
            "  on two cores", _vector(COURSE, 1024, difficulty=1, threads=2, **settings), "steps/s", ("one core", one)
        )
    report(
        "make_vec, 1,024 worlds, flat", _vector(COURSE, 1024, difficulty=1, threads=1, flat=True), "steps/s", cart_pole
    )
    report("make_vec, 1,024 mazes", _vector(MAZE, 1024, level_seed=range(50), threads=1), "steps/s", cart_pole)
    report("make_vec, 1,024 trials of the skill", _vector(SKILL, 1024), "steps/s", cart_pole)
    report("make_vec, 16 worlds", _vector(COURSE, 16, difficulty=1), "steps/s", cart_pole)
