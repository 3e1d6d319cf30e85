"""The constants of Mario's movement that a game may change."""

from pydantic import Field

from mario_sim.settings import Settings

FRAMES_PER_SECOND = 25
CANNON_PERIOD = 100  # frames
FREEZE_FRAMES = 18  # the clock stops for so long whenever Mario changes size
WALKING_SPEED = 1.75  # of enemies, in pixels a frame


class Physics(Settings):
    """In pixels and frames. The defaults are those of the RL Competition 2009."""

    walk: float = Field(default=0.6, ge=0, le=10, description="sideways acceleration")
    run: float = Field(default=1.2, ge=0, le=10, description="sideways acceleration with the speed key")
    jump: float = Field(default=-1.9, ge=-20, le=0, description="lift of a jump from the ground; up is negative")
    jump_frames: int = Field(default=7, ge=0, le=100, description="how long a jump can be held")
    wall_jump: float = Field(default=-2.0, ge=-20, le=0, description="lift of a wall jump")
    wall_jump_frames: int = Field(default=6, ge=0, le=100, description="how long a wall jump lasts")
    fall_drag: float = Field(default=0.82, ge=0, le=1, description="multiplies the vertical speed each frame")


CLASSIC = Physics(fall_drag=0.85)
"""The classic game, as in the Mario AI Competition and the SVP paper."""
