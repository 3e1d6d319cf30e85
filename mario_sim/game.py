"""A game, played frame by frame from Python."""

from typing import NamedTuple

import numpy as np

from mario_sim.engine.frame import play_frame_in
from mario_sim.engine.loading import header_in, new_world, sprites_in, tiles_in
from mario_sim.engine.state import MARIO, SPRITE, WORLD, Buffer
from mario_sim.errors import InputError
from mario_sim.kinds import KIND_NAMES, OUTCOME_NAMES, Size
from mario_sim.levels.level import Level, rows_of
from mario_sim.physics import Physics
from mario_sim.tiles import Grid

_COMPETITION = Physics()
_MOST_TILES_COPIED = 500_000
_KEYS = frozenset(range(16))


class MarioState(NamedTuple):
    """Positions are the middle of the feet, in pixels, with y growing downward. Speeds are in pixels a frame."""

    x: float
    y: float
    vx: float
    vy: float
    size: int
    facing: int
    on_ground: bool
    sliding: bool
    may_jump: bool
    jump_counter: int
    invulnerability: int


class SpriteState(NamedTuple):
    kind: str
    x: float
    y: float
    vx: float
    vy: float
    facing: int
    winged: bool
    dying: bool
    squashed: bool
    carried: bool


_MARIO_FIELDS = MARIO[list(MarioState._fields)]
_SPRITE_FIELDS = SPRITE[list(SpriteState._fields)]
_MARIO_OFFSET = WORLD.fields["mario"][1]  # type: ignore[index]


class Game:
    """Nothing in a game is random: the level, the physics and the keys decide everything."""

    __slots__ = ("_copied", "buffer", "level")

    def __init__(
        self, level: Level, physics: Physics = _COMPETITION, start: tuple[float, float] | None = None, size: int = 0
    ) -> None:
        if size not in tuple(Size):
            raise InputError(f"size {size!r} is not 0 (small), 1 (big) or 2 (fiery)")
        start = level.start if start is None else level.checked_position(start)
        self.level = level
        self.buffer = new_world(level.tiles, level.spawns, level.exit, physics, start, size)

    @classmethod
    def over(cls, level: Level, buffer: Buffer) -> "Game":
        """The game that lives in an existing buffer."""
        game = object.__new__(cls)
        game.level, game.buffer = level, buffer
        return game

    def frame(self, keys: int) -> None:
        """Play one frame. `keys` adds up 1 left, 2 right, 4 jump and 8 speed. A game that is over stays as it is."""
        if keys not in _KEYS:
            raise InputError(f"keys {keys!r} are not a sum of 1 (left), 2 (right), 4 (jump) and 8 (speed)")
        play_frame_in(self.buffer, int(keys))

    def copy(self) -> "Game":
        return self.over(self.level, self.buffer.copy())

    __copy__ = copy

    @property
    def mario(self) -> MarioState:
        return MarioState._make(np.frombuffer(self.buffer, _MARIO_FIELDS, 1, _MARIO_OFFSET).item())

    @property
    def sprites(self) -> list[SpriteState]:
        """All but Mario, in the order in which they are updated."""
        records = sprites_in(self.buffer).view(_SPRITE_FIELDS).tolist()
        return [SpriteState(KIND_NAMES[kind], *rest) for kind, *rest in records]

    @property
    def coins(self) -> int:
        return int(header_in(self.buffer)["coins"])

    @property
    def kills(self) -> int:
        return int(header_in(self.buffer)["kills"])

    @property
    def frames(self) -> int:
        """How many frames have been played."""
        return int(header_in(self.buffer)["frames"])

    @property
    def outcome(self) -> str:
        """One of "playing", "won" and "dead"."""
        return OUTCOME_NAMES[header_in(self.buffer)["outcome"]]

    @property
    def tiles(self) -> Grid:
        """The tile codes as they are now, by [row, column]: a read-only view that follows the game."""
        tiles = tiles_in(self.buffer)
        tiles.flags.writeable = False
        return tiles

    def copy_of_tiles(self) -> Grid:
        """A huge level's is the same array until a tile changes, so that a step does not pay for the level's size."""
        written = int(header_in(self.buffer)["tiles_written"])
        if getattr(self, "_copied", (None,))[0] != written:
            self._copied = written, self.tiles.copy()  # which is slow, since the engine keeps them by columns
        tiles = self._copied[1]
        return tiles if tiles.size > _MOST_TILES_COPIED else tiles.copy()

    @property
    def rows(self) -> list[str]:
        """The tiles as they are now, in the symbols of `Level.rows`."""
        return rows_of(self.tiles)
