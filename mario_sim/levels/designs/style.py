"""What stays the same throughout one level."""

from enum import Enum, auto
from typing import NamedTuple

from mario_sim.kinds import Kind, Spawn
from mario_sim.levels.designs.dice import Dice
from mario_sim.tiles import Tile


class Footing(Enum):
    """What is under the floor."""

    EARTH = auto()
    SLAB = auto()  # air
    HOLLOW = auto()  # scenery below a jump-through top, so that to walk into a rise is to fall


class Style(NamedTuple):
    footing: Footing
    ground: Tile
    masonry: Tile
    """Of stairs, walls and ceilings."""
    blocks: list[Tile]
    enemies: list[int]
    """As `Spawn` bits."""
    crowding: float
    """The chance that a group of enemies starts in a column."""
    largest_group: int
    piranhas: float
    """The share of pipes that have one."""
    daring: float
    """How near the jumps come to the longest possible, from 0 to 1."""
    roughness: float
    """The chance that the floor changes its height between sections."""
    longest_rest: int
    """In columns of plain floor between sections."""
    litter: float
    """Stray blocks and coins for each column."""
    roof: int
    """Its thickness; 0 under the open sky."""


_BLOCKS = (
    *[Tile.BRICK] * 6,
    *[Tile.COIN_QUESTION] * 3,
    *[Tile.COIN_BRICK] * 2,
    *(Tile.POWER_UP_QUESTION, Tile.POWER_UP_BRICK, Tile.USED_BLOCK, Tile.HIDDEN_BLOCK),
)
_WALKERS = (*[Kind.GOOMBA] * 4, *[Kind.GREEN_KOOPA] * 2, *[Kind.RED_KOOPA] * 2, Kind.SPIKY)


def draw_style(dice: Dice) -> Style:
    winged = dice.pick((0, 0, 0, 0.15, 0.3, 0.7))
    return Style(
        footing=dice.pick((*[Footing.EARTH] * 5, *[Footing.HOLLOW] * 4, Footing.SLAB)),
        ground=dice.pick((Tile.GROUND, Tile.GROUND, Tile.GROUND, Tile.STONE)),
        masonry=dice.pick((*[Tile.STONE] * 4, Tile.GROUND, Tile.GROUND, Tile.BRICK, Tile.USED_BLOCK)),
        blocks=[dice.pick(_BLOCKS[:-1]), *dice.mix(_BLOCKS, 8)],
        enemies=[kind | Spawn.WINGED * dice.chance(winged) for kind in dice.mix(_WALKERS, 8)],
        crowding=dice.pick((0, 0.02, 0.04, 0.06, 0.08, 0.1, 0.13, 0.17, 0.25)),
        largest_group=dice.pick((1, 1, 2, 2, 3, 4)),
        piranhas=dice.pick((0, 0.3, 0.6, 1)),
        daring=dice.pick((0.35, 0.5, 0.5, 0.65, 0.65, 0.8, 0.9, 1)),
        roughness=dice.pick((0, 0, 0.2, 0.5, 0.9)),
        longest_rest=dice.pick((1, 2, 3, 5, 8)),
        litter=dice.pick((0, 0, 0, 0.03, 0.08, 0.2)),
        roof=dice.pick((*[0] * 10, 1, 3)),
    )
