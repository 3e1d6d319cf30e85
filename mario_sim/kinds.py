"""What a body can be, and how a game can stand."""

from enum import IntEnum


class Kind(IntEnum):
    """Numbered as in the competition's observation, which has no bullets."""

    SMALL_MARIO = 0
    RED_KOOPA = 1
    GREEN_KOOPA = 2
    GOOMBA = 3
    SPIKY = 4
    PIRANHA = 5
    MUSHROOM = 6
    FLOWER = 7
    FIREBALL = 8
    SHELL = 9
    BIG_MARIO = 10
    FIERY_MARIO = 11
    BULLET = 12


class Size(IntEnum):
    SMALL = 0
    BIG = 1
    FIERY = 2


class Outcome(IntEnum):
    PLAYING = 0
    WON = 1
    DEAD = 2
    TIMEOUT = 3


class Spawn(IntEnum):
    """The bits of a cell in a level's grid of spawn points."""

    KIND = 0x07
    WINGED = 0x08
    OUT = 0x10  # its enemy is among the sprites
    KILLED = 0x20


KIND_NAMES = tuple(kind.name.lower() for kind in Kind)
OUTCOME_NAMES = tuple(outcome.name.lower() for outcome in Outcome)
MARIO_KINDS = (Kind.SMALL_MARIO, Kind.BIG_MARIO, Kind.FIERY_MARIO)
"""By his size."""
