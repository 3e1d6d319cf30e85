"""The paper's baseline (section 4.4): A* on the exact engine, afresh at each decision."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from mario_sim.controls import ACTION_KEYS, ACTIONS, IDLE
from mario_sim.engine.frame import play_frame
from mario_sim.engine.loading import header_in, new_world, tiles_in
from mario_sim.engine.state import MARIO, WORLD, Buffer, Mario, record_at
from mario_sim.jit import inlined, kernel
from mario_sim.kinds import Kind, Outcome
from mario_sim.levels.level import Level
from mario_sim.physics import CLASSIC
from mario_sim.search.frontier import Frontier, new_frontier, pop, push, size_of
from mario_sim.search.likeness import Visits, likeness, new_visits, visit, with_trait
from mario_sim.settings import Settings
from mario_sim.snapshot import Snapshot
from mario_sim.tasks.navigation import ACTION_FRAMES
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tasks.state import is_in_cell
from mario_sim.tiles import FLOOR, SOLID, Cell, Grid, Tile, changed_cells

# Branches share one set of tiles, so no tile may change during a search.
_UNCHANGING = np.where(SOLID, Tile.STONE, FLOOR * Tile.PLATFORM).astype(np.uint8)
_NODE = np.dtype([("mario", MARIO), ("frames", "i4"), ("first_action", "i4")], align=True)
_TOP_SPEED = 11.0


class AStarSettings(Settings):
    nodes: int = Field(default=2000, ge=ACTIONS, le=10_000_000, description="actions simulated for each decision")


class AStarAgent:
    """Unlike every other agent, it is told the physics, through `begin`."""

    task = "navigation"
    independent_episodes = True
    Settings = AStarSettings

    def __init__(self, **settings: Any) -> None:
        self.settings = AStarSettings(**settings)
        self._nodes = np.empty(self.settings.nodes + ACTIONS + 1, _NODE)
        self._physics = CLASSIC
        self._tiles: Grid | None = None

    def begin(self, spec: EpisodeSpec) -> None:
        self._physics, self._tiles = spec.physics, None

    def act(self, snapshot: Snapshot) -> int:
        if snapshot.goal is None or snapshot.outcome != "playing":
            return IDLE
        self._copy_terrain(snapshot.tiles)
        self._imagine(snapshot.bodies[0])
        room = len(self._nodes)
        return _search(self._buffer, snapshot.goal, self._nodes, new_frontier(room), new_visits(room))

    def _copy_terrain(self, tiles: Grid) -> None:
        before, self._tiles = self._tiles, tiles
        if before is None or before.shape != tiles.shape:
            level = Level.from_grids(_UNCHANGING[tiles])
            self._buffer = new_world(level.tiles, level.spawns, None, self._physics, level.start)
        elif len(changed := changed_cells(before, tiles)):
            tiles_in(self._buffer).flat[changed] = _UNCHANGING[tiles.flat[changed]]

    def _imagine(self, seen: Any) -> None:
        mario = header_in(self._buffer)["mario"]
        for name in ("x", "y", "vx", "vy", "facing", "on_ground", "sliding", "may_jump", "jump_counter"):
            mario[name] = seen[name]
        mario["height"] = 12 if seen["kind"] == Kind.SMALL_MARIO else 24
        mario["lift"] = self._physics.wall_jump if seen["jump_counter"] < 0 else self._physics.jump
        mario["push"] = 6 * seen["facing"]


@inlined
def _likeness(mario: Mario) -> int:
    """States with the same number are so alike that only the first is expanded."""
    fall = int(mario.vy / 6) * (not mario.on_ground)
    return with_trait(likeness(mario, 4, int(mario.vx / 3), fall), mario.jump_counter)


@kernel
def _search(buffer: Buffer, goal: Cell, nodes: NDArray[np.void], frontier: Frontier, visits: Visits) -> int:
    """The first action toward the goal or, if the nodes run out, toward the branch that ends nearest to it."""
    world = record_at(buffer, 0, WORLD)
    mario = world.mario
    nodes[0].mario, nodes[0].frames = mario, 0
    push(frontier, 0.0, 0)
    visit(visits, _likeness(mario))
    count, simulated = 1, 0
    nearest, fallback = np.inf, IDLE
    while size_of(frontier) and simulated + 2 * ACTIONS < len(nodes):
        index = pop(frontier)
        parent = nodes[index]
        for action in range(ACTIONS):
            first_action = parent.first_action if index else action
            world.mario, world.outcome = parent.mario, Outcome.PLAYING.value
            simulated += 1
            for _ in range(ACTION_FRAMES):
                world.window_first, world.window_last = 0, world.width  # or each branch would scan columns for enemies
                play_frame(world, ACTION_KEYS[action])
                if is_in_cell(world, *goal):
                    return first_action
            if world.outcome != Outcome.PLAYING or visit(visits, _likeness(mario)):
                continue
            child = nodes[count]
            child.mario, child.frames, child.first_action = mario, parent.frames + ACTION_FRAMES, first_action
            distance = np.hypot(mario.x - (16 * goal[0] + 8), mario.y - (16 * goal[1] + 15))
            push(frontier, child.frames + distance / _TOP_SPEED, count)
            count += 1
            if distance < nearest:
                nearest, fallback = distance, first_action
    return fallback
