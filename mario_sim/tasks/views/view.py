"""What every view provides."""

from collections.abc import Callable
from typing import Any, NamedTuple

from gymnasium import spaces

from mario_sim.engine.state import World
from mario_sim.game import Game
from mario_sim.jit import inlined
from mario_sim.kinds import Kind, Size
from mario_sim.snapshot import Bodies
from mario_sim.tiles import Cell, Grid


class Encoding(NamedTuple):
    """One form of Gymnasium observation."""

    space: Callable[[int, int], spaces.Space]
    """For levels up to this width and height."""
    encode: Any
    """Compiled: it takes an EPISODE record, an index and the arrays of a batch, in the order of the space's keys."""


class View:
    structured: Encoding
    flat: Encoding
    shows_exit = False
    """Whether a snapshot has the exit's column."""

    def look(self, game: Game, sprites: int) -> tuple[Grid, Cell, Bodies]:
        """A snapshot's tiles, origin and bodies, in a game that has so many sprites."""
        raise NotImplementedError


@inlined
def mario_kind(world: World) -> int:
    return Kind.SMALL_MARIO.value if world.mario.size == Size.SMALL else Kind.BIG_MARIO + world.mario.size - Size.BIG
