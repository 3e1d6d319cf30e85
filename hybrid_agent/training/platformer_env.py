"""The training environment on the whole game: Mario follows the planner's own waypoints, and now and then an objective.

The skill earns a share of an arrival for each tile by which his route gets shorter, so it may land where it likes.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from hybrid_agent.observation import ONWARD_COLUMNS, ObjectiveType, encode_caution, encode_waypoint, feature_count
from hybrid_agent.platformer.adapter import adapt_bodies
from hybrid_agent.platformer.moves import LAST_RESORT
from hybrid_agent.platformer.observation import encode_state, object_type_at
from hybrid_agent.platformer.routes import GUIDE, NOWHERE, PLACE, Routes, follow, length_left
from hybrid_agent.recipe import PLATFORMER_CAUTIONS, CourseRecipe
from hybrid_agent.training.platformer_worlds import MOST_BYTES, MOST_CELLS, TrainingWorld, training_worlds
from hybrid_agent.training.reset_buffer import NOT_RESET, ResetBuffer
from hybrid_agent.training.trials import TRIAL, before_step, chase, is_done, keep_up_the_chase
from mario_sim.bearings import cell_of, mirrored_action
from mario_sim.controls import ACTION_KEYS
from mario_sim.engine.loading import begin
from mario_sim.engine.state import Buffer, World, record_at, spawns_of, tiles_of
from mario_sim.jit import inlined, internal, kernel, viewing
from mario_sim.kinds import Outcome
from mario_sim.levels.java_random import JavaRandom, draw, seed_random
from mario_sim.snapshot import BODY, Bodies
from mario_sim.tasks.state import EPISODE, EpisodeState, hold_keys
from mario_sim.tasks.views.whole_game import observe_bodies
from mario_sim.tiles import SOLID
from svp_planner.arrival import GoalType
from svp_planner.network import Floats
from svp_planner.observation import FloodFill, ObservationSpec, in_window, new_flood_fill, way_to
from svp_planner.training.env import End, Timestep

_TRIAL = np.dtype(
    [
        *TRIAL,
        *GUIDE,
        ("goal", "i4"),
        ("on_errand", "?"),  # his waypoint is an object, and not the route's
        ("stalled", "i4"),
        ("length", "f4"),  # of what is left of the route
        ("least_length", "f4"),
        ("aim", "f4"),  # the length at which a trial of the estimator has arrived
    ],
    align=True,
)

_POOL, _EPISODES_A_LEVEL = 1000, 10
_TICKS_APART, _RESET_STEPS = 10, 32
_MOST_STALLED_STEPS, _MOST_STEPS = 70, 600
_MOST_GAIN = 4  # tiles in one step
_ERRAND_TRIES, _ERRAND_ODDS = 3, 4
_CLEAR_COLUMNS = 2  # of enemies, around a start


class _EnvState(NamedTuple):
    spec: ObservationSpec
    buffers: Buffer
    routes: Routes
    trials: NDArray[np.void]
    random: JavaRandom
    fill: FloodFill
    bodies: Bodies


class PlatformerEnv:
    def __init__(self, recipe: CourseRecipe, worlds: int, random: Generator) -> None:
        spec, self._random = recipe.sight.spec(), random
        self.worlds, self.features = worlds, feature_count(spec)
        self._supply, self._pool = training_worlds(recipe.physics, random), list[TrainingWorld]()
        self._episodes = 0
        self._state = state = _EnvState(
            spec, np.zeros((worlds, MOST_BYTES), np.uint8), np.zeros((worlds, MOST_CELLS), PLACE),
            np.zeros(worlds, _TRIAL), np.zeros(1, np.int64), new_flood_fill(spec), np.zeros(MOST_BYTES // 32, BODY),
        )  # fmt: skip
        seed_random(state.random, int(random.integers(2**48)))
        self.cautions = np.geomspace(*PLATFORMER_CAUTIONS, worlds, dtype=np.float32)
        self._over = np.ones(worlds, bool)
        arrays = state.buffers, state.routes.view(np.uint8), state.trials
        self._resets = ResetBuffer(arrays, recipe.skill.drill_share, _TICKS_APART, _RESET_STEPS, random)
        self.training_skill = False
        """While it is, some worlds start from the reset-state buffer, and following the route has no end."""

    def observe(self, timestep: Timestep) -> None:
        self._resets.restart(self._over, self.training_skill, self._begin)
        _observe(self._state, timestep, self.cautions, self.training_skill)

    def play(self, timestep: Timestep, trial_steps: int) -> None:
        _play(self._state, timestep, trial_steps, self.training_skill, self._over)
        self._resets.keep(timestep.ends == End.HURT)

    def _begin(self, index: int) -> None:
        """On one of the latest levels, at any place on it."""
        if self._episodes % _EPISODES_A_LEVEL == 0 or len(self._pool) < self.worlds // _EPISODES_A_LEVEL:
            self._pool = [*self._pool[-_POOL:], next(self._supply)]
        self._episodes += 1
        state, (buffer, routes, starts, goal, big) = self._state, self._pool[self._random.integers(len(self._pool))]
        state.buffers[index, : len(buffer)] = buffer
        state.routes.view(np.uint8)[index, : routes.nbytes] = routes.view(np.uint8)
        _begin(state, index, int(starts[int(len(starts) * self._random.random() ** 2)]), goal, big)


@inlined
def _episode_of(state: _EnvState, index: int) -> EpisodeState:
    return record_at(state.buffers, index * state.buffers.shape[1], EPISODE)


@viewing
def _routes_of(state: _EnvState, index: int, world: World) -> Routes:
    return state.routes[index, : world.width * world.height]


@kernel
def _begin(state: _EnvState, index: int, start: int, goal: int, big: bool) -> None:
    world, trial = _episode_of(state, index).world, state.trials[index]
    column, row = divmod(start, world.height)
    begin(world, float(world.exit_x) / 16, 16.0 * column + 8, 16.0 * row + 15, big * (1 + draw(state.random, 2)))
    world.clock = 2 * draw(state.random, 50)  # so that the cannons are met at any moment of their round
    for near in range(max(column - _CLEAR_COLUMNS, 0), min(column + _CLEAR_COLUMNS + 1, world.width)):
        for level in range(max(row - _CLEAR_COLUMNS, 0), min(row + _CLEAR_COLUMNS, world.height)):
            spawns_of(world)[level, near] *= draw(state.random, 4) == 0
    trial.goal, trial.anchor, trial.on_errand, trial.age, trial.stalled = goal, NOWHERE, False, 0, 0
    follow(trial, _routes_of(state, index, world), world.height, world.mario)
    trial.length = trial.least_length = length_left(trial, _routes_of(state, index, world), world.height, world.mario.x)


@internal
def _look_for_an_errand(state: _EnvState, world: World, trial: Any, bodies: Bodies) -> None:
    """A coin, a block or a sprite, if a few random looks find one."""
    tiles, mario = tiles_of(world), bodies[0]
    for attempt in range(_ERRAND_TRIES):
        column = cell_of(mario.x) + draw(state.random, 2 * ONWARD_COLUMNS - 4) - ONWARD_COLUMNS + 3
        row = cell_of(mario.y) - draw(state.random, 5)
        sprite = bodies[draw(state.random, len(bodies))]
        chasing = attempt == 0 and sprite.kind != mario.kind and draw(state.random, 8) == 0
        if chasing:
            column, row = cell_of(sprite.x), cell_of(sprite.y)
        inside = (
            0 <= column < world.width
            and 0 <= row < world.height
            and abs(row - cell_of(mario.y)) < 5
            and abs(column - cell_of(mario.x)) < ONWARD_COLUMNS
        )
        if not inside or SOLID[tiles[row, column]]:
            continue
        goal_type = object_type_at(tiles, bodies, column, row)
        if goal_type >= ObjectiveType.TAKE and chasing == (goal_type == ObjectiveType.CATCH):
            trial.column, trial.row, trial.goal_type, trial.on_errand, trial.age = column, row, goal_type, True, 0
            if chasing:
                chase(trial, sprite, 0)
            return


@kernel
def _observe(state: _EnvState, timestep: Timestep, cautions: Floats, training_skill: bool) -> None:
    spec = state.spec
    for index in range(len(state.trials)):
        world, trial, features = _episode_of(state, index).world, state.trials[index], timestep.features[index]
        seen = observe_bodies(world, state.bodies)
        bodies = state.bodies[: adapt_bodies(tiles_of(world), world.clock, state.bodies, seen)]
        if trial.on_errand and trial.goal_type == ObjectiveType.CATCH:
            keep_up_the_chase(trial, bodies, 0)
        trial.on_errand &= trial.age > 0
        may_begin = world.mario.on_ground and (training_skill or trial.age == 0) and trial.steps_left == NOT_RESET
        if may_begin and not trial.on_errand and draw(state.random, _ERRAND_ODDS if training_skill else 1) == 0:
            _look_for_an_errand(state, world, trial, bodies)
        if not trial.on_errand and (training_skill or trial.age == 0 or not world.mario.on_ground):
            trial.column, trial.row = divmod(trial.waypoint, world.height)
            trial.goal_type = GoalType.TOUCH.value if trial.waypoint == trial.goal else GoalType.LAND.value
            if trial.age == 0:
                trial.aim = state.routes[index, trial.waypoint].length
        right = trial.column - cell_of(world.mario.x)
        trial.way = way_to(spec, right)
        encode_state(spec, tiles_of(world), bodies, trial.way, features)
        encode_caution(spec, float(cautions[index]), features)
        encode_waypoint(
            spec, state.fill, trial.way * right, trial.row - cell_of(world.mario.y), trial.goal_type, features
        )


@inlined
def _errand_length(trial: Any, x: float) -> float:
    return abs(x / 16 - trial.column - 0.5)


@internal
def _try_action(
    state: _EnvState, index: int, episode: EpisodeState, trial: Any, action: int, training_skill: bool
) -> tuple[End, float]:
    """What became of the trial, and how many tiles he gained."""
    world, mario = episode.world, episode.world.mario
    routes, before, size = _routes_of(state, index, world), before_step(world, trial), mario.size
    cost, x = routes[trial.anchor].cost, mario.x
    hold_keys(episode, ACTION_KEYS[mirrored_action(action, trial.way)])
    if episode.outcome == Outcome.WON:
        return End.ARRIVED, 0.0
    follow(trial, routes, world.height, mario)
    if trial.anchor == NOWHERE or routes[trial.anchor].cost > cost + LAST_RESORT:
        episode.outcome = Outcome.DEAD.value  # he is trapped, which is as bad
    if episode.outcome == Outcome.DEAD or mario.size < size:
        return End.HURT, 0.0
    length = length_left(trial, routes, world.height, mario.x)
    gain, trial.length = trial.length - length, length
    trial.stalled = 0 if length < trial.least_length - 0.5 else trial.stalled + (not trial.on_errand)
    trial.least_length = length if trial.stalled == 0 else trial.least_length
    if trial.on_errand:
        if is_done(world, trial, before):
            return End.ARRIVED, 0.0
        return End.GOES_ON, _errand_length(trial, x) - _errand_length(trial, mario.x)
    if training_skill:
        return End.GOES_ON, min(max(gain, -_MOST_GAIN), _MOST_GAIN)
    if mario.on_ground and routes[trial.anchor].length <= trial.aim:
        return End.ARRIVED, 0.0
    near = in_window(state.spec, abs(trial.column - cell_of(mario.x)), 0, -2)
    return End.GOES_ON if near else End.FAILED, 0.0


@kernel
def _play(
    state: _EnvState, timestep: Timestep, trial_steps: int, training_skill: bool, over: NDArray[np.bool_]
) -> None:
    for index in range(len(state.trials)):
        episode, trial = _episode_of(state, index), state.trials[index]
        endless = training_skill and not trial.on_errand
        is_spent = trial.steps_left == 0 or trial.stalled > _MOST_STALLED_STEPS or episode.steps > _MOST_STEPS
        end, gain = End.CUT, 0.0
        if (endless or trial.age < trial_steps) and not (is_spent and (training_skill or trial.age)):
            end, gain = _try_action(state, index, episode, trial, timestep.actions[index], training_skill)
        timestep.rewards[index] = 1 if end == End.ARRIVED else 1 - np.exp(-gain / ONWARD_COLUMNS)
        timestep.ends[index], timestep.ages[index] = end.value, min(trial.age, trial_steps)
        trial.age = trial.age + 1 if end == End.GOES_ON else 0
        over[index] = (is_spent and trial.age == 0) or episode.outcome != Outcome.PLAYING
        trial.steps_left -= trial.steps_left > 0
