"""Infinite Mario, exact to the bit against the game of the RL Competition 2009."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

import gymnasium

if TYPE_CHECKING:
    from mario_sim.game import Game
    from mario_sim.levels.level import Level
    from mario_sim.physics import Physics

__all__ = ["Game", "Level", "Physics"]

_HOMES = {"Game": "mario_sim.game", "Level": "mario_sim.levels.level", "Physics": "mario_sim.physics"}


def __getattr__(name: str) -> Any:
    # On demand, so that a process that needs no engine does not wait for Numba.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


for _name in ("Course", "Maze"):
    gymnasium.register(
        f"InfiniteMario/{_name}-v0",
        entry_point=f"mario_sim.envs.single:{_name}Env",
        vector_entry_point=f"mario_sim.envs.vector:{_name}VectorEnv",
    )
