"""Whether a level can be won, by a search of the whole game."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from mario_sim.engine.loading import header_in, new_world
from mario_sim.errors import InputError
from mario_sim.levels.level import Level
from mario_sim.search.best_first import advance, trace_keys
from mario_sim.search.distances import Distances, distances_to_win
from mario_sim.search.state import SEARCH, Stop
from mario_sim.search.workspace import Workspace
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tiles import TILE_PIXELS, Tile

BUDGET = 2_000_000
"""The work that a search may do without coming nearer to winning. A unit is one body moved for one frame."""

_NO_GOAL = -1, -1
_LEAST_FRAME_COST = 1.5
_HEX_DIGITS = bytes.maketrans(bytes(range(16)), b"0123456789abcdef")


@dataclass(frozen=True)
class Solution:
    """A win is a proof. Anything else says only that the search found no way. Its truth value is `won`."""

    spec: EpisodeSpec = field(repr=False)
    reason: str
    """Why it is unsolved: the search ran out of "states" or of "budget". Empty for a win."""
    furthest_column: int
    """The rightmost that Mario reached on any branch."""
    reached: NDArray[np.bool_] = field(repr=False, compare=False)
    """By [row, column]: his feet were in the cell on some branch."""
    keys: str = field(default="", repr=False)
    """A hex digit for each frame of the win. The counts are of that way, which need not be the shortest."""
    frames: int = 0
    jumps: int = 0
    kills: int = 0
    coins: int = 0

    @property
    def won(self) -> bool:
        return not self.reason

    def __bool__(self) -> bool:
        return self.won


def solve(level: Level, budget: int = BUDGET) -> Solution:
    """Under the `platformer` task's own physics and time limit."""
    if not isinstance(level, Level):
        raise InputError(f"solve takes a Level, from Level.read or Level.parse, not a {type(level).__name__}")
    return solve_spec(EpisodeSpec.of("platformer", level), budget)


def solve_spec(spec: EpisodeSpec, budget: int = BUDGET) -> Solution:
    """The same spec and budget always give the same solution."""
    level = spec.level
    if spec.task != "platformer":
        raise InputError(f"the solver plays the task platformer, not {spec.task}")
    if level.exit is None and spec.goal is None:
        raise InputError("the level has no exit and no goal, so there is nothing to solve")
    if not 1 <= budget < 2**63:
        raise InputError(f"the budget {budget} is not from 1 to 2**63 - 1")

    searches, distances = _begin(spec, budget)
    space = Workspace(new_world(level.tiles, level.spawns, level.exit, spec.physics, level.start), searches[0])
    reached = np.zeros(level.tiles.shape, bool)
    stop = _run(searches, space, distances, reached)
    furthest_column = int(searches[0]["furthest_column"])
    if stop != Stop.WON:
        return Solution(spec, "states" if stop == Stop.OUT_OF_STATES else "budget", furthest_column, reached)
    end = header_in(space.buffer)
    keys = np.empty(end["frames"], np.uint8)
    trace_keys(space.nodes, int(searches[0]["nodes"]) - 1, keys)
    counts = {name: int(end[name]) for name in ("frames", "jumps", "kills", "coins")}
    return Solution(spec, "", furthest_column, reached, keys.tobytes().translate(_HEX_DIGITS).decode(), **counts)


def _begin(spec: EpisodeSpec, budget: int) -> tuple[NDArray[np.void], Distances]:
    level, goal = spec.level, spec.goal or _NO_GOAL
    start = int(level.start[0] / TILE_PIXELS), int(level.start[1] / TILE_PIXELS)
    distances, distance = distances_to_win(level.tiles, level.exit, goal, start)
    searches = np.zeros(1, SEARCH)
    search = searches[0]
    search["goal_column"], search["goal_row"] = goal
    search["limit"], search["budget"], search["least_distance"] = spec.limit, budget, distance
    # A frame is worth what Mario must cover in it, on average, to be in time.
    search["frame_cost"] = max(TILE_PIXELS * distance / spec.limit, _LEAST_FRAME_COST)
    search["time_matters"] = Tile.CANNON_MUZZLE in level.tiles.tobytes("F")
    return searches, distances


def _run(searches: NDArray[np.void], space: Workspace, distances: Distances, reached: NDArray[np.bool_]) -> int:
    while True:
        try:
            stop = advance(
                searches, space.buffer, space.ring, space.nodes, space.frontier, space.visits, distances, reached
            )
        except OverflowError:  # of the engine's room for sprites or edits
            return Stop.OUT_OF_ROOM
        if stop != Stop.OUT_OF_ROOM or not space.grow():
            return stop
