"""A seeded generator of levels like those that people make, as training terrain."""

from mario_sim.levels.designs.assembly import generate_design, winnable_designs

__all__ = ["generate_design", "winnable_designs"]
