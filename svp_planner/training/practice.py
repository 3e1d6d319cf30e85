"""Many worlds in which Mario tries, again and again, to reach a random waypoint nearby."""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from mario_sim.bearings import cell_of, mirrored_action
from mario_sim.controls import ACTION_KEYS, ACTIONS
from mario_sim.engine.frame import play_frame
from mario_sim.engine.loading import begin, new_world
from mario_sim.engine.state import WORLD, Buffer, World, record_at, tiles_of
from mario_sim.jit import inlined, internal, kernel
from mario_sim.kinds import Outcome
from mario_sim.levels.java_random import JavaRandom, draw, seed_random
from mario_sim.levels.level import Level
from mario_sim.snapshot import BODY, Bodies
from mario_sim.tasks.navigation import ACTION_FRAMES
from mario_sim.tasks.state import is_in_cell
from mario_sim.tasks.views.whole_level import observe_mario
from mario_sim.tiles import FLOOR, SOLID, Grid
from svp_planner.network import Features
from svp_planner.recipes import MazeRecipe
from svp_planner.senses import (
    Errand,
    Senses,
    Survey,
    errand_at,
    feature_count,
    has_floor,
    has_landed,
    in_window,
    is_within_reach,
    new_survey,
    show_state,
    show_waypoint,
    way_to,
)
from svp_planner.training.grounds import make_grounds
from svp_planner.training.replay import End, Tick

_TRIAL = np.dtype([("ground", "i4"), ("column", "i4"), ("row", "i4"), ("age", "i4"), ("land", "?")], align=True)

_DECISIONS_A_GROUND = 1500
_MOST_GROUNDS = 30_000

# In percent of the trials.
_MOVING_START = 45
_AIR_START = 8
_AIR_WAYPOINT = 12
_FINAL_WAYPOINT = 25
_BIG_MARIO = 4


class _Gym(NamedTuple):
    senses: Senses
    grounds: Grid
    buffers: Buffer
    trials: NDArray[np.void]
    random: JavaRandom
    survey: Survey
    seen: Bodies
    uses_air: bool
    anywhere: bool
    """Also practise as big Mario."""


class MazePractice:
    def __init__(self, recipe: MazeRecipe, worlds: int, random: Generator) -> None:
        count = min(recipe.skill.decisions // _DECISIONS_A_GROUND + 100, _MOST_GROUNDS)
        grounds = make_grounds(recipe.terrain, count, random)
        senses = recipe.sight.senses()
        self.worlds, self.features = worlds, feature_count(senses)
        self._by_distance = recipe.skill.reward == "distance"
        level = Level.from_grids(grounds[0])
        buffers = np.tile(new_world(level.tiles, level.spawns, None, recipe.physics, level.start), (worlds, 1))
        self._gym = _Gym(
            senses, grounds, buffers, np.zeros(worlds, _TRIAL), np.zeros(1, np.int64), new_survey(senses),
            np.zeros(1, BODY), recipe.air_practice, recipe.terrain == "varied",
        )  # fmt: skip
        seed_random(self._gym.random, int(random.integers(2**48)))

    def observe(self, tick: Tick) -> None:
        _observe(self._gym, tick)

    def play(self, tick: Tick, trial_steps: int) -> None:
        _play(self._gym, tick, trial_steps, self._by_distance)


@inlined
def _happens(gym: _Gym, percent: int) -> bool:
    return draw(gym.random, 100) < percent


@internal
def _place_mario(gym: _Gym, world: World, tiles: Grid) -> None:
    """At rest, as the planner imagines him, or in the middle of some random moves."""
    in_air = gym.uses_air and _happens(gym, _AIR_START)
    while True:
        column, row = draw(gym.random, world.width), draw(gym.random, world.height - 1)
        if not SOLID[tiles[row, column]] and (in_air or has_floor(tiles, column, row)):
            break
    big = gym.anywhere and _happens(gym, _BIG_MARIO) and not SOLID[tiles[max(row - 1, 0), column]]
    begin(world, np.inf, 16.0 * column + 8, 16.0 * row + 15, int(big))
    world.mario.on_ground = world.mario.may_jump = has_floor(tiles, column, row) and not _happens(gym, 10)
    if _happens(gym, _MOVING_START):
        action = draw(gym.random, ACTIONS)
        for _ in range(1 + draw(gym.random, 5)):
            action = action ^ 2 if _happens(gym, 30) else action if _happens(gym, 70) else draw(gym.random, ACTIONS)
            for _ in range(ACTION_FRAMES):
                play_frame(world, ACTION_KEYS[action])


@internal
def _choose_waypoint(gym: _Gym, trial: Any, tiles: Grid, features: Features) -> bool:
    """Any cell that the planner might ask for, if there is one on the side that is drawn."""
    senses, mario = gym.senses, gym.seen[0]
    way = way_to(senses, draw(gym.random, 2) - 1)
    show_state(senses, tiles, gym.seen, way, gym.survey, features)
    in_air = gym.uses_air and _happens(gym, _AIR_WAYPOINT)
    for _ in range(200):
        across = draw(gym.random, senses.behind + senses.ahead + 1) - senses.behind
        down = draw(gym.random, senses.above + senses.below + 1) - senses.above
        column, row = cell_of(mario.x) + way * across, cell_of(mario.y) + down
        inside = 0 <= column < tiles.shape[1] and 0 <= row < len(tiles) - 1
        if not inside or SOLID[tiles[row, column]] or has_floor(tiles, column, row) == in_air:
            continue
        trial.column, trial.row = column, row
        trial.land = errand_at(senses, tiles, gym.seen, column, row, _happens(gym, _FINAL_WAYPOINT)) == Errand.LAND
        if (across or down or trial.land) and is_within_reach(senses, gym.survey, across, down):
            return True
    return False


@internal
def _start_trial(gym: _Gym, world: World, trial: Any, features: Features) -> None:
    while True:
        trial.ground = draw(gym.random, len(gym.grounds))
        tiles, in_play = gym.grounds[trial.ground], tiles_of(world)
        for row in range(world.height):
            for column in range(world.width):
                in_play[row, column] = tiles[row, column]
        _place_mario(gym, world, tiles)
        observe_mario(world, gym.seen[0])
        if world.outcome == Outcome.PLAYING and _choose_waypoint(gym, trial, tiles, features):
            return


@inlined
def _bearing(senses: Senses, world: World, trial: Any) -> tuple[int, int, int]:
    """Which way is ahead, and how far ahead and down the waypoint is."""
    across = trial.column - cell_of(world.mario.x)
    way = way_to(senses, across)
    return way, way * across, trial.row - cell_of(world.mario.y)


@kernel
def _observe(gym: _Gym, tick: Tick) -> None:
    senses, seen, survey = gym.senses, gym.seen[0], gym.survey
    for index in range(len(gym.trials)):
        world, trial = record_at(gym.buffers, index * gym.buffers.shape[1], WORLD), gym.trials[index]
        features = tick.features[index]
        if trial.age == 0:
            _start_trial(gym, world, trial, features)
        way, across, down = _bearing(senses, world, trial)
        observe_mario(world, seen)
        show_state(senses, gym.grounds[trial.ground], gym.seen, way, survey, features)
        show_waypoint(senses, survey, across, down, int(trial.land), features)


@inlined
def _distance(world: World, trial: Any) -> float:
    return np.hypot(world.mario.x - (16 * trial.column + 8), world.mario.y - (16 * trial.row + 15)) / 16


@internal
def _is_over_a_pit(world: World) -> bool:
    floors, column = 0, min(cell_of(world.mario.x), world.width - 1)
    for row in range(max(cell_of(world.mario.y), 0), world.height):
        floors += FLOOR[tiles_of(world)[row, column]]
    return not floors


@inlined
def _try_action(senses: Senses, world: World, trial: Any, action: int) -> End:
    mario = world.mario
    keys = ACTION_KEYS[mirrored_action(action, _bearing(senses, world, trial)[0])]
    for _ in range(ACTION_FRAMES):
        play_frame(world, keys)
        if not trial.land and is_in_cell(world, trial.column, trial.row):
            return End.ARRIVED
    if has_landed(mario.x, mario.y, mario.vx, mario.on_ground, trial.column, trial.row):
        return End.ARRIVED
    _, across, down = _bearing(senses, world, trial)
    if world.outcome == Outcome.PLAYING and in_window(senses, across, down, 0):
        return End.GOES_ON
    return End.HURT if _is_over_a_pit(world) else End.FAILED


@kernel
def _play(gym: _Gym, tick: Tick, trial_steps: int, by_distance: bool) -> None:
    for index in range(len(gym.trials)):
        world, trial = record_at(gym.buffers, index * gym.buffers.shape[1], WORLD), gym.trials[index]
        before = _distance(world, trial) if by_distance else 0.0
        end = _try_action(gym.senses, world, trial, tick.actions[index]) if trial.age < trial_steps else End.CUT
        tick.rewards[index] = before - _distance(world, trial) if by_distance else end == End.ARRIVED
        tick.ends[index], tick.ages[index] = end.value, trial.age
        trial.age = trial.age + 1 if end == End.GOES_ON else 0
