"""Infinite Mario, exact to the bit against the game of the RL Competition 2009."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

import gymnasium

from mario_sim import tasks

if TYPE_CHECKING:
    from mario_sim.game import Game
    from mario_sim.levels.level import Level
    from mario_sim.physics import Physics
    from mario_sim.search.solver import solve

__version__ = "0.2.0"
__all__ = ["Game", "Level", "Physics", "register_environment", "solve"]

_HOMES = {
    "Game": "mario_sim.game",
    "Level": "mario_sim.levels.level",
    "Physics": "mario_sim.physics",
    "solve": "mario_sim.search.solver",
}


def __getattr__(name: str) -> Any:
    # On demand, so that a process that needs no engine does not wait for Numba.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def _register(id: str, task: str, single: str, vector: str) -> None:
    # The environments check their own order and actions. With no wrapper, `make` returns one that has `get_state`.
    gymnasium.register(
        id, single, vector_entry_point=vector, kwargs={"task": task}, order_enforce=False, disable_env_checker=True
    )


def register_environment(id: str, task: str) -> None:
    """Make a task, ours or `module:Class`, a Gymnasium environment."""
    _register(id, task, "mario_sim.envs.single:MarioEnv", "mario_sim.envs.vector:MarioVectorEnv")


for _task, _id in tasks.BUILT_IN.items():
    if _id:
        register_environment(_id, _task)

_SKILL = "svp_planner.training.skill_env"
_register("InfiniteMario/Skill-v0", "navigation", f"{_SKILL}:SkillEnv", f"{_SKILL}:SkillVectorEnv")
