"""The episode of the RL Competition 2009: five-frame steps, its rewards, and its window on the level."""

from typing import Any

import numpy as np

from mario_sim.controls import Key
from mario_sim.engine.blocks import cell
from mario_sim.engine.frame import camera_x, play_frame
from mario_sim.engine.state import Body, World, sprite_at, tiles_of
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind, Outcome
from mario_sim.snapshot import Bodies
from mario_sim.tasks.competition_constants import STEP_FRAMES, VIEW_COLUMNS, VIEW_ROWS, Seen
from mario_sim.tasks.state import EpisodeState, begin_episode, end_episode, mario_kind, step_reward
from mario_sim.tiles import SOLID, Cell, Grid, Tile

SEEN_AS = np.where(SOLID, Seen.WALL, Seen.EMPTY).astype(np.uint8)
SEEN_AS[[Tile.BRICK, Tile.COIN_BRICK]] = Seen.BRICK
SEEN_AS[[Tile.COIN_QUESTION, Tile.POWER_UP_QUESTION]] = Seen.QUESTION
SEEN_AS[[Tile.COIN, Tile.PIPE, Tile.PLATFORM, Tile.HIDDEN_BLOCK]] = Seen.COIN, Seen.PIPE, Seen.PLATFORM, Seen.HIDDEN


@inlined
def keys_in_frame(number: int, previous: int, keys: int) -> int:
    """The keys of a step's frame 0 to 4. Jump and speed are let go in frame 1, so each step can press them anew."""
    return previous if number == 0 else keys & (Key.LEFT | Key.RIGHT) if number == 1 else keys


@internal
def begin(episode: EpisodeState) -> None:
    """Start an episode on a world that has just begun."""
    for _ in range(STEP_FRAMES):
        play_frame(episode.world, 0)
    begin_episode(episode)


@internal
def step(episode: EpisodeState, keys: int) -> float:
    """One step, and its reward. An ending in its last frame is reported by the next step, which plays no frame."""
    world = episode.world
    episode.steps += 1
    if world.outcome == Outcome.PLAYING and episode.steps >= episode.limit:
        return end_episode(episode, Outcome.TIMEOUT.value)
    for number in range(STEP_FRAMES):
        if world.outcome != Outcome.PLAYING:
            return end_episode(episode, world.outcome)
        play_frame(world, keys_in_frame(number, episode.keys, keys))
    episode.keys = keys
    return step_reward(episode)


@internal
def observe_tiles(world: World, window: Grid) -> Cell:
    """Fill the window, and return its origin. In a level taller than the window, it follows Mario up and down."""
    mario, tiles = world.mario, tiles_of(world)
    left = max(cell(camera_x(world)), 0)
    top = max(min(cell(mario.y) - VIEW_ROWS // 2, world.height - VIEW_ROWS), 0)
    for down in range(VIEW_ROWS):
        row = np.uint32(min(top + down, world.height - 1))
        if left + VIEW_COLUMNS <= world.width:  # nearly always, and then no column needs clamping
            for across in range(VIEW_COLUMNS):
                window[down, across] = SEEN_AS[tiles[row, np.uint64(left + across)]]
        else:
            for across in range(VIEW_COLUMNS):
                window[down, across] = SEEN_AS[tiles[row, min(left + across, world.width - 1)]]
    if 16 * left <= world.exit_x < 16 * (left + VIEW_COLUMNS):
        window[:, cell(world.exit_x) - left] = Seen.EXIT.value
    across = cell(mario.x) - left
    down = VIEW_ROWS - 1 - int(VIEW_ROWS + top - np.float64(mario.y) / 16)
    if 0 <= across < VIEW_COLUMNS and 0 <= down < VIEW_ROWS:
        window[down, across] = Seen.MARIO.value
    return left, top


@inlined
def _show(seen: Any, body: Body, kind: int, winged: bool) -> None:
    seen.x, seen.y, seen.vx, seen.vy = body.x, body.y, body.x - body.previous_x, body.y - body.previous_y
    seen.kind, seen.winged = kind, winged


@internal
def observe_bodies(world: World, bodies: Bodies) -> int:
    """Mario and the sprites, but for bullets, into at least `world.listed + 1` BODY records. Returns how many."""
    _show(bodies[0], world.mario, mario_kind(world), False)
    count = 1
    for index in range(world.listed):
        sprite = sprite_at(world, index)
        if sprite.kind != Kind.BULLET:
            _show(bodies[count], sprite, sprite.kind, sprite.winged)
            count += 1
    return count
