"""Many worlds in which Mario runs errands along generated courses: a coin, a block, a monster, a place further on."""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from hrl_agent.perception.objects import NO_OBJECT
from hrl_agent.perception.tracking import predicted_x, track_sprite
from hrl_agent.perception.view import MOST_BODIES, VIEW, fill_view
from hybrid_agent.recipe import LEAST_CAUTION, MOST_CAUTION, CourseRecipe
from hybrid_agent.scene import set_scene
from hybrid_agent.training.drills import Drills
from mario_sim.bearings import cell_of, mirrored_action
from mario_sim.controls import ACTION_KEYS, IDLE
from mario_sim.engine.blocks import tile_at
from mario_sim.engine.state import Buffer, World, record_at
from mario_sim.envs.loaders import GeneratedInPlace
from mario_sim.jit import inlined, internal, kernel
from mario_sim.kinds import Kind, Outcome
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
from svp_planner.network import Features, Floats
from svp_planner.senses import (
    ONWARD_COLUMNS,
    Errand,
    Senses,
    Survey,
    errand_at,
    feature_count,
    has_floor,
    in_window,
    is_within_reach,
    new_survey,
    show_caution,
    show_state,
    show_waypoint,
    way_to,
)
from svp_planner.training.grounds import FIRST_TRAINING_SEED
from svp_planner.training.replay import End, Tick

_TRIAL = np.dtype(
    [
        *((name, "i4") for name in ("column", "row", "age", "errand", "way", "last_action", "kind")),
        ("x", "f4"),  # where a sprite that is being chased should be next
        ("drill", "i4"),  # how many more steps it lasts
    ]
)

# The worlds are shared out among these. With many more hard ones, most drills would be hopeless.
_COURSES: tuple[tuple[int, Theme], ...] = (
    *((difficulty, "overground") for difficulty in (0, 1, 1, 2, 2, 3, 3, 3, 4, 5, 5, 5, 6, 9)),
    (3, "underground"),
    (5, "castle"),
)
_WIDTH = 190
_MOST_STEPS = 300
_ONWARD_PERCENT = 22
_DRILL_STEPS, _NO_DRILL = 14, -1
_GOLDEN_RATIO = 0.618034  # spreads drills evenly over the courses and the cautions


class _Gym(NamedTuple):
    senses: Senses
    buffers: Buffer
    trials: NDArray[np.void]
    random: JavaRandom
    survey: Survey
    views: NDArray[np.void]
    tiles: Grid
    bodies: Bodies


class CoursePractice:
    """Each trial begins where the last one ended, so what follows an arrival counts toward its risk."""

    def __init__(self, recipe: CourseRecipe, worlds: int, random: Generator) -> None:
        senses, self._random = recipe.sight.senses(), random
        self.worlds, self.features = worlds, feature_count(senses)
        seeds = range(FIRST_TRAINING_SEED, 2 * FIRST_TRAINING_SEED)
        kinds = (Courses(seeds, difficulty=difficulty, theme=theme, width=_WIDTH) for difficulty, theme in _COURSES)
        self._sources = [
            GeneratedInPlace(Specs("competition", kind, physics=recipe.physics, frames=NO_LIMIT)) for kind in kinds
        ]
        self._gym = _Gym(
            senses, np.zeros((worlds, self._sources[0].room // 64 * 64 + 64), np.uint8), np.zeros(worlds, _TRIAL),
            np.zeros(1, np.int64), new_survey(senses), np.zeros(1, VIEW), np.zeros((VIEW_ROWS, VIEW_COLUMNS), np.uint8),
            np.zeros(600, BODY),
        )  # fmt: skip
        seed_random(self._gym.random, int(random.integers(2**48)))
        self.cautions = np.geomspace(LEAST_CAUTION, MOST_CAUTION, worlds, dtype=np.float32)
        self._over = np.ones(worlds, bool)
        self._drills = Drills((self._gym.buffers, self._gym.trials), random)
        self._drill_share, self.teaching = recipe.skill.drill_share, False
        """While it is, there are drills, and going onward has no end: each step earns a share of an arrival."""

    def observe(self, tick: Tick) -> None:
        gym = self._gym
        for world in np.flatnonzero(self._over).tolist():
            if self.teaching and len(self._drills) and world * _GOLDEN_RATIO % 1 < self._drill_share:
                self._drills.start(world)
                gym.trials["drill"][world] = _DRILL_STEPS
            else:
                source = self._sources[world % len(self._sources)]
                source.load(gym.buffers, np.array([world]), self._random.integers(len(source), size=1))
                gym.trials["drill"][world] = _NO_DRILL
        self._drills.watch()
        _observe(gym, tick, self.cautions)

    def play(self, tick: Tick, trial_steps: int) -> None:
        _play(self._gym, tick, trial_steps, self.teaching, self._over)
        for world in np.flatnonzero((tick.ends == End.HURT) & (self._gym.trials["drill"] == _NO_DRILL)).tolist():
            self._drills.keep(world)


@internal
def _look(gym: _Gym, world: World, trial: Any) -> int:
    """Set the scene, and return how many bodies it has."""
    origin, count = observe_tiles(world, gym.tiles), observe_bodies(world, gym.bodies)
    fill_view(gym.views[0], gym.tiles, gym.bodies[: min(count, MOST_BODIES)], origin, world.height)
    return set_scene(gym.views[0], trial.last_action, gym.tiles, gym.bodies)


@inlined
def _can_be_caught(kind: int) -> bool:
    return kind <= Kind.GOOMBA or kind == Kind.MUSHROOM or kind == Kind.FLOWER


@inlined
def _chase(trial: Any, sprite: Any, left: int) -> None:
    trial.column, trial.row, trial.kind = left + cell_of(sprite.x), cell_of(sprite.y), sprite.kind
    trial.x = 16 * left + predicted_x(sprite)


@internal
def _keep_up_the_chase(trial: Any, bodies: Bodies, left: int) -> None:
    best = track_sprite(bodies, trial.kind, trial.x - 16 * left, 16.0 * trial.row + 8)
    if best != NO_OBJECT:
        _chase(trial, bodies[best], left)
    else:
        trial.age = 0


@internal
def _choose_errand(gym: _Gym, trial: Any, bodies: Bodies, features: Features) -> None:
    """A sprite, a coin or a block if one is wanted and in reach, and otherwise a cell, mostly to the right."""
    senses, tiles, left, mario = gym.senses, gym.tiles, gym.views[0].left, bodies[0]
    if draw(gym.random, 100) < _ONWARD_PERCENT:
        trial.column, trial.errand = left + cell_of(mario.x) + ONWARD_COLUMNS, Errand.ONWARD.value
        return
    wanted = draw(gym.random, 100)
    wants_sprite, wants_prize, is_goal = wanted < 30, 30 <= wanted < 85, wanted < 90
    way = -1 if draw(gym.random, 100) < (25 if wants_sprite or wants_prize else 8) else 1
    show_state(senses, tiles, bodies, way, gym.survey, features)
    for attempt in range(400):
        across, down = draw(gym.random, ONWARD_COLUMNS), draw(gym.random, senses.above + senses.below) - senses.above
        column, row = cell_of(mario.x) + way * across, cell_of(mario.y) + down
        sprite = bodies[draw(gym.random, len(bodies))]
        chasing = wants_sprite and attempt < 8 and sprite.kind != mario.kind and _can_be_caught(sprite.kind)
        if chasing:
            column, row = cell_of(sprite.x), cell_of(sprite.y)
            across, down = way * (column - cell_of(mario.x)), row - cell_of(mario.y)
        if not (0 <= column < VIEW_COLUMNS and 0 <= row < VIEW_ROWS - 2) or SOLID[tiles[row, column]]:
            continue
        if wants_prize and attempt < 250 and tiles[row, column] != Tile.COIN and tiles[row - 1, column] != Tile.BRICK:
            continue
        errand = errand_at(senses, tiles, bodies, column, row, is_goal)
        if errand == Errand.ONWARD or (errand <= Errand.LAND and not has_floor(tiles, column, row)):
            continue
        if (chasing or errand != Errand.CATCH) and is_within_reach(senses, gym.survey, across, down):
            trial.column, trial.row, trial.errand = left + column, row, errand.value
            if chasing:
                _chase(trial, sprite, left)
            return
    trial.column, trial.errand = left + cell_of(mario.x) + ONWARD_COLUMNS, Errand.ONWARD.value


@kernel
def _observe(gym: _Gym, tick: Tick, cautions: Floats) -> None:
    for index in range(len(gym.trials)):
        episode, trial = record_at(gym.buffers, index * gym.buffers.shape[1], EPISODE), gym.trials[index]
        if episode.steps == 0:
            trial.last_action, trial.age = IDLE, 0
        bodies, features = gym.bodies[: _look(gym, episode.world, trial)], tick.features[index]
        left = gym.views[0].left
        if trial.age and trial.errand == Errand.CATCH:
            _keep_up_the_chase(trial, bodies, left)
        if trial.age == 0:
            _choose_errand(gym, trial, bodies, features)
        right = trial.column - left - cell_of(bodies[0].x)
        trial.way = 1 if trial.errand == Errand.ONWARD else way_to(gym.senses, right)
        show_caution(gym.senses, float(cautions[index]), features)
        show_state(gym.senses, gym.tiles, bodies, trial.way, gym.survey, features)
        show_waypoint(
            gym.senses, gym.survey, trial.way * right, trial.row - cell_of(bodies[0].y), trial.errand, features
        )


@inlined
def _is_done(world: World, trial: Any, before: tuple[float, int, int, int, int]) -> bool:
    mario, (x, size, kills, coins, above) = world.mario, before
    column, row = cell_of(mario.x), cell_of(mario.y)
    if trial.errand == Errand.CATCH:
        caught = world.kills > kills if trial.kind <= Kind.GOOMBA else mario.size > size or world.coins > coins
        return caught and abs(mario.x - trial.x) < 48
    if trial.errand == Errand.ONWARD:
        return column >= trial.column
    if trial.errand == Errand.TAKE:
        return tile_at(world, trial.column, trial.row) != Tile.COIN
    if trial.errand == Errand.BUMP:
        touching = column == trial.column and cell_of(mario.y - mario.height - 4) == trial.row - 1
        return touching or tile_at(world, trial.column, trial.row - 1) != above
    if trial.errand == Errand.LAND:
        return mario.on_ground and (column, row) == (trial.column, trial.row)
    passed = min(cell_of(x), column) <= trial.column <= max(cell_of(x), column)
    return passed and trial.row - 3 <= row <= trial.row


@inlined
def _try_action(senses: Senses, episode: EpisodeState, trial: Any, action: int) -> End:
    world, mario = episode.world, episode.world.mario
    before = mario.x, mario.size, world.kills, world.coins, tile_at(world, trial.column, trial.row - 1)
    trial.last_action = mirrored_action(action, trial.way)
    competition.step(episode, ACTION_KEYS[trial.last_action])
    if world.outcome == Outcome.DEAD or mario.size < before[1]:
        return End.HURT
    if world.outcome == Outcome.WON or _is_done(world, trial, before):
        return End.ARRIVED
    right = trial.column - cell_of(mario.x)
    near = trial.errand == Errand.ONWARD or in_window(senses, abs(right), trial.row - cell_of(mario.y), 0)
    return End.GOES_ON if near else End.FAILED


@kernel
def _play(gym: _Gym, tick: Tick, trial_steps: int, teaching: bool, over: NDArray[np.bool_]) -> None:
    for index in range(len(gym.trials)):
        episode, trial = record_at(gym.buffers, index * gym.buffers.shape[1], EPISODE), gym.trials[index]
        endless, x = teaching and trial.errand == Errand.ONWARD, episode.world.mario.x
        if endless:
            trial.column = cell_of(x) + ONWARD_COLUMNS
        in_time = trial.age < trial_steps * (1 + endless) and trial.drill != 0
        end = _try_action(gym.senses, episode, trial, tick.actions[index]) if in_time else End.CUT
        tick.rewards[index], tick.ends[index], tick.ages[index] = end == End.ARRIVED, end.value, trial.age
        if endless and end == End.GOES_ON:
            tick.rewards[index] = 1 - np.exp((x - episode.world.mario.x) / (16 * ONWARD_COLUMNS))
        trial.age = trial.age + 1 if end == End.GOES_ON else 0
        too_long = episode.steps > _MOST_STEPS and trial.age == 0 if trial.drill == _NO_DRILL else trial.drill == 0
        over[index] = too_long or episode.world.outcome != Outcome.PLAYING
        trial.drill -= trial.drill > 0
