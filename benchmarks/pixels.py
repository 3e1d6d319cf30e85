"""Steps with a picture for an observation, on one core, beside CartPole and EnvPool's games."""

import gymnasium

from benchmarks.environments import COURSE, MAZE, SKILL, cart_pole, compare, single_rate
from benchmarks.peers import report_envpool, vector_rate

_WORLDS = 64
_COLOUR, _GREY = (64, 64, 3), (84, 84)


def main() -> None:
    for label, name, pixels, settings in (
        ("courses, 64 by 64 in colour", COURSE, _COLOUR, {"difficulty": 2}),
        ("courses, 84 by 84 in grey", COURSE, _GREY, {"difficulty": 2}),
        ("courses, 240 by 320 in colour", COURSE, (240, 320, 3), {"difficulty": 2}),
        ("whole mazes, 64 by 64 in colour", MAZE, _COLOUR, {"level_seed": range(50)}),
        ("the skill's trials, 64 by 64 in colour", SKILL, _COLOUR, {}),
    ):
        envs = gymnasium.make_vec(name, _WORLDS, threads=1, pixels=pixels, **settings)
        compare(f"make_vec, {_WORLDS} {label}", vector_rate(envs, _WORLDS, 12, 500))
    compare("make, 64 by 64 in colour", single_rate(COURSE, difficulty=2, pixels=_COLOUR))
    report_envpool("CoinrunEasy-v0", f"{_WORLDS} of Procgen's CoinRun, 64 by 64 in colour", _WORLDS, 100, cart_pole())
    report_envpool("Breakout-v5", f"{_WORLDS} of Breakout, 84 by 84 in grey", _WORLDS, 20, cart_pole())
