"""`hybrid`'s training environment: on generated courses, Mario goes for a coin, a block, a sprite or a place."""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from hrl_agent.perception.view import MOST_BODIES, VIEW, fill_view
from hybrid_agent.adapter import adapt_view
from hybrid_agent.observation import (
    ONWARD_COLUMNS,
    ObjectiveType,
    can_be_caught,
    encode_caution,
    encode_state,
    encode_waypoint,
    feature_count,
    goal_type_at,
)
from hybrid_agent.recipe import LEAST_CAUTION, MOST_CAUTION, CourseRecipe
from hybrid_agent.training.reset_buffer import NOT_RESET, ResetBuffer
from hybrid_agent.training.trials import TRIAL, before_step, chase, is_done, keep_up_the_chase
from mario_sim.bearings import cell_of, mirrored_action
from mario_sim.controls import ACTION_KEYS, IDLE
from mario_sim.engine.state import Buffer, World, record_at
from mario_sim.envs.loaders import GeneratedInPlace
from mario_sim.jit import inlined, internal, kernel
from mario_sim.kinds import Outcome
from mario_sim.levels.java_random import JavaRandom, draw, seed_random
from mario_sim.levels.level import Theme
from mario_sim.levels.sources import Courses
from mario_sim.snapshot import BODY, Bodies
from mario_sim.tasks import competition
from mario_sim.tasks.competition import observe_tiles
from mario_sim.tasks.competition_constants import VIEW_COLUMNS, VIEW_ROWS
from mario_sim.tasks.state import EPISODE, EpisodeState
from mario_sim.tasks.task import NO_LIMIT
from mario_sim.tasks.views.window import observe_bodies
from mario_sim.tasks.worlds import Specs
from mario_sim.tiles import SOLID, Grid, Tile
from svp_planner import observation as svp
from svp_planner.arrival import GoalType
from svp_planner.network import Features, Floats
from svp_planner.observation import (
    FloodFill,
    ObservationSpec,
    has_floor,
    in_window,
    is_within_reach,
    new_flood_fill,
    way_to,
)
from svp_planner.training.env import End, Timestep
from svp_planner.training.terrain import FIRST_TRAINING_SEED

_TRIAL = np.dtype([*TRIAL, ("previous_action", "i4")])

# The worlds are shared out among these. With many more hard ones, most reset states would be hopeless.
_COURSES: tuple[tuple[int, Theme], ...] = (
    *((difficulty, "overground") for difficulty in (0, 1, 1, 2, 2, 3, 3, 3, 4, 5, 5, 5, 6, 9)),
    (3, "underground"),
    (5, "castle"),
)
_WIDTH = 190
_MOST_STEPS = 300
_ONWARD_PERCENT = 22
_TICKS_APART, _RESET_STEPS = 4, 14


class _EnvState(NamedTuple):
    spec: ObservationSpec
    buffers: Buffer
    trials: NDArray[np.void]
    random: JavaRandom
    fill: FloodFill
    views: NDArray[np.void]
    tiles: Grid
    bodies: Bodies


class CourseEnv:
    """Each trial begins where the last one ended, so what follows an arrival counts toward its risk."""

    def __init__(self, recipe: CourseRecipe, worlds: int, random: Generator) -> None:
        spec, self._random = recipe.sight.spec(), random
        self.worlds, self.features = worlds, feature_count(spec)
        seeds = range(FIRST_TRAINING_SEED, 2 * FIRST_TRAINING_SEED)
        kinds = (Courses(seeds, difficulty=difficulty, theme=theme, width=_WIDTH) for difficulty, theme in _COURSES)
        self._loaders = [
            GeneratedInPlace(Specs("competition", kind, physics=recipe.physics, frames=NO_LIMIT)) for kind in kinds
        ]
        self._state = _EnvState(
            spec=spec,
            buffers=np.zeros((worlds, self._loaders[0].room // 64 * 64 + 64), np.uint8),
            trials=np.zeros(worlds, _TRIAL),
            random=np.zeros(1, np.int64),
            fill=new_flood_fill(spec),
            views=np.zeros(1, VIEW),
            tiles=np.zeros((VIEW_ROWS, VIEW_COLUMNS), np.uint8),
            bodies=np.zeros(600, BODY),
        )
        seed_random(self._state.random, int(random.integers(2**48)))
        self.cautions = np.geomspace(LEAST_CAUTION, MOST_CAUTION, worlds, dtype=np.float32)
        self._over = np.ones(worlds, bool)
        arrays = self._state.buffers, self._state.trials
        self._resets = ResetBuffer(arrays, recipe.skill.drill_share, _TICKS_APART, _RESET_STEPS, random)
        self.training_skill = False
        """While it is, reset states are used, and going onward has no end: each step earns a share of an arrival."""

    def observe(self, timestep: Timestep) -> None:
        self._resets.restart(self._over, self.training_skill, self._begin)
        _observe(self._state, timestep, self.cautions)

    def play(self, timestep: Timestep, trial_steps: int) -> None:
        _play(self._state, timestep, trial_steps, self.training_skill, self._over)
        self._resets.keep(timestep.ends == End.HURT)

    def _begin(self, world: int) -> None:
        loader = self._loaders[world % len(self._loaders)]
        loader.load(
            self._state.buffers, np.array([world]), loader.levels_at(self._random.integers(len(loader), size=1))
        )


@internal
def _observe_window(state: _EnvState, world: World) -> int:
    """Fill the window, and return how many bodies it has."""
    origin, count = observe_tiles(world, state.tiles), observe_bodies(world, state.bodies)
    fill_view(state.views[0], state.tiles, state.bodies[: min(count, MOST_BODIES)], origin, world.height)
    return adapt_view(state.views[0], state.tiles, state.bodies)


@internal
def _choose_goal(state: _EnvState, trial: Any, bodies: Bodies, features: Features) -> None:
    """A sprite, a coin or a block if one is wanted and in reach, and otherwise a cell, mostly to the right."""
    spec, tiles, left, mario = state.spec, state.tiles, state.views[0].left, bodies[0]
    if draw(state.random, 100) < _ONWARD_PERCENT:
        trial.column, trial.goal_type = left + cell_of(mario.x) + ONWARD_COLUMNS, ObjectiveType.ONWARD.value
        return
    wanted = draw(state.random, 100)
    wants_sprite, wants_prize, is_goal = wanted < 30, 30 <= wanted < 85, wanted < 90
    way = -1 if draw(state.random, 100) < (25 if wants_sprite or wants_prize else 8) else 1
    svp.encode_state(spec, tiles, bodies, way, state.fill, features)
    for attempt in range(400):
        across, down = draw(state.random, ONWARD_COLUMNS), draw(state.random, spec.above + spec.below) - spec.above
        column, row = cell_of(mario.x) + way * across, cell_of(mario.y) + down
        sprite = bodies[draw(state.random, len(bodies))]
        chasing = wants_sprite and attempt < 8 and sprite.kind != mario.kind and can_be_caught(sprite.kind)
        if chasing:
            column, row = cell_of(sprite.x), cell_of(sprite.y)
            across, down = way * (column - cell_of(mario.x)), row - cell_of(mario.y)
        if not (0 <= column < VIEW_COLUMNS and 0 <= row < VIEW_ROWS - 2) or SOLID[tiles[row, column]]:
            continue
        if wants_prize and attempt < 250 and tiles[row, column] != Tile.COIN and tiles[row - 1, column] != Tile.BRICK:
            continue
        goal_type = goal_type_at(spec, tiles, bodies, column, row, is_goal)
        if goal_type == ObjectiveType.ONWARD or (goal_type <= GoalType.LAND and not has_floor(tiles, column, row)):
            continue
        if (chasing or goal_type != ObjectiveType.CATCH) and is_within_reach(spec, state.fill, across, down):
            trial.column, trial.row, trial.goal_type = left + column, row, goal_type
            if chasing:
                chase(trial, sprite, left)
            return
    trial.column, trial.goal_type = left + cell_of(mario.x) + ONWARD_COLUMNS, ObjectiveType.ONWARD.value


@kernel
def _observe(state: _EnvState, timestep: Timestep, cautions: Floats) -> None:
    for index in range(len(state.trials)):
        episode, trial = record_at(state.buffers, index * state.buffers.shape[1], EPISODE), state.trials[index]
        if episode.steps == 0:
            trial.previous_action, trial.age = IDLE, 0
        bodies, features = state.bodies[: _observe_window(state, episode.world)], timestep.features[index]
        left = state.views[0].left
        if trial.age and trial.goal_type == ObjectiveType.CATCH:
            keep_up_the_chase(trial, bodies, left)
        if trial.age == 0:
            _choose_goal(state, trial, bodies, features)
        right = trial.column - left - cell_of(bodies[0].x)
        trial.way = 1 if trial.goal_type == ObjectiveType.ONWARD else way_to(state.spec, right)
        encode_caution(state.spec, float(cautions[index]), features)
        encode_state(state.spec, state.tiles, bodies, trial.way, trial.previous_action, state.fill, features)
        encode_waypoint(
            state.spec, state.fill, trial.way * right, trial.row - cell_of(bodies[0].y), trial.goal_type, features
        )


@inlined
def _try_action(spec: ObservationSpec, episode: EpisodeState, trial: Any, action: int) -> End:
    world, mario = episode.world, episode.world.mario
    before, size = before_step(world, trial), mario.size
    trial.previous_action = mirrored_action(action, trial.way)
    competition.step(episode, ACTION_KEYS[trial.previous_action])
    if world.outcome == Outcome.DEAD or mario.size < size:
        return End.HURT
    if world.outcome == Outcome.WON or is_done(world, trial, before):
        return End.ARRIVED
    right = trial.column - cell_of(mario.x)
    near = trial.goal_type == ObjectiveType.ONWARD or in_window(spec, abs(right), trial.row - cell_of(mario.y), 0)
    return End.GOES_ON if near else End.FAILED


@kernel
def _play(
    state: _EnvState, timestep: Timestep, trial_steps: int, training_skill: bool, over: NDArray[np.bool_]
) -> None:
    for index in range(len(state.trials)):
        episode, trial = record_at(state.buffers, index * state.buffers.shape[1], EPISODE), state.trials[index]
        endless, x = training_skill and trial.goal_type == ObjectiveType.ONWARD, episode.world.mario.x
        if endless:
            trial.column = cell_of(x) + ONWARD_COLUMNS
        in_time = trial.age < trial_steps * (1 + endless) and trial.steps_left != 0
        end = _try_action(state.spec, episode, trial, timestep.actions[index]) if in_time else End.CUT
        timestep.rewards[index], timestep.ends[index], timestep.ages[index] = end == End.ARRIVED, end.value, trial.age
        if endless and end == End.GOES_ON:
            timestep.rewards[index] = 1 - np.exp((x - episode.world.mario.x) / (16 * ONWARD_COLUMNS))
        trial.age = trial.age + 1 if end == End.GOES_ON else 0
        played_out = episode.steps > _MOST_STEPS and trial.age == 0
        too_long = played_out if trial.steps_left == NOT_RESET else trial.steps_left == 0
        over[index] = too_long or episode.world.outcome != Outcome.PLAYING
        trial.steps_left -= trial.steps_left > 0
