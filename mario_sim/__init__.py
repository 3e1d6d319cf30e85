"""Infinite Mario, exact to the bit against the game of the RL Competition 2009."""

from mario_sim.game import Game
from mario_sim.levels.level import Level
from mario_sim.physics import Physics

__all__ = ["Game", "Level", "Physics"]
