"""SVP's training environment: Mario tries, again and again, to reach a random waypoint nearby."""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from mario_sim.bearings import cell_of, mirrored_action
from mario_sim.controls import ACTION_KEYS, ACTIONS
from mario_sim.engine.frame import play_frame
from mario_sim.engine.loading import begin, new_world
from mario_sim.engine.state import MARIO, WORLD, Buffer, World, record_at, tiles_of
from mario_sim.jit import inlined, internal, kernel
from mario_sim.kinds import Outcome
from mario_sim.levels.java_random import JavaRandom, draw, seed_random
from mario_sim.levels.level import Level
from mario_sim.snapshot import BODY, Bodies
from mario_sim.tasks.navigation import ACTION_FRAMES
from mario_sim.tasks.views.whole_level import observe_mario
from mario_sim.tiles import FLOOR, SOLID, Grid
from svp_planner.arrival import STRICT, GoalType, has_arrived
from svp_planner.network import Features
from svp_planner.observation import (
    FloodFill,
    ObservationSpec,
    encode_state,
    encode_waypoint,
    goal_type_at,
    has_floor,
    in_window,
    input_count,
    is_within_reach,
    new_flood_fill,
    way_to,
)
from svp_planner.recipes import MazeRecipe
from svp_planner.training.env import End, Timestep
from svp_planner.training.terrain import training_terrain

_TRIAL = np.dtype([(name, "i4") for name in ("terrain", "column", "row", "age", "goal_type")], align=True)

_DECISIONS_A_TERRAIN = 1500
_MOST_TERRAINS = 30_000

# In percent of the trials.
_MOVING_START = 45
_AIR_START = 8
_AIR_WAYPOINT = 12
_FINAL_WAYPOINT = 25
_BIG_MARIO = 4

_SCOUTS, _SCOUT_STEPS = 10, 10
_TURNS = 15  # percent of a scout's decisions


class EnvState(NamedTuple):
    spec: ObservationSpec
    terrains: Grid
    buffers: Buffer
    trials: NDArray[np.void]
    random: JavaRandom
    fill: FloodFill
    seen: Bodies
    kept: NDArray[np.void]
    """Mario, while scouts play."""
    uses_air: bool
    uses_big_mario: bool
    scouted_percent: int


class MazeEnv:
    training_skill = False

    def __init__(self, recipe: MazeRecipe, worlds: int, random: Generator, terrains: Grid | None = None) -> None:
        if terrains is None:
            count = min(recipe.skill.decisions // _DECISIONS_A_TERRAIN + 100, _MOST_TERRAINS)
            terrains = training_terrain(recipe.terrain, count, random)
        spec = recipe.sight.spec()
        self.worlds, self.features = worlds, input_count(spec)
        self._by_distance = recipe.skill.reward == "distance"
        level = Level.from_grids(terrains[0])
        buffers = np.tile(new_world(level.tiles, level.spawns, None, recipe.physics, level.start), (worlds, 1))
        self.state = EnvState(
            spec, terrains, buffers, np.zeros(worlds, _TRIAL), np.zeros(1, np.int64), new_flood_fill(spec),
            np.zeros(1, BODY), np.zeros(1, [("mario", MARIO)]), recipe.air_practice, recipe.terrain == "varied",
            round(100 * recipe.skill.scouted_share),
        )  # fmt: skip
        seed_random(self.state.random, int(random.integers(2**48)))

    def observe(self, timestep: Timestep) -> None:
        _observe(self.state if self.training_skill else self.state._replace(scouted_percent=0), timestep)

    def play(self, timestep: Timestep, trial_steps: int) -> None:
        _play(self.state, timestep, trial_steps, self._by_distance)


@inlined
def _happens(state: EnvState, percent: int) -> bool:
    return draw(state.random, 100) < percent


@internal
def _place_mario(state: EnvState, world: World, tiles: Grid) -> None:
    """At rest, as the planner imagines him, or in the middle of some random moves."""
    in_air = state.uses_air and _happens(state, _AIR_START)
    while True:
        column, row = draw(state.random, world.width), draw(state.random, world.height - 1)
        if not SOLID[tiles[row, column]] and (in_air or has_floor(tiles, column, row)):
            break
    big = state.uses_big_mario and _happens(state, _BIG_MARIO) and not SOLID[tiles[max(row - 1, 0), column]]
    begin(world, np.inf, 16.0 * column + 8, 16.0 * row + 15, int(big))
    world.mario.on_ground = world.mario.may_jump = has_floor(tiles, column, row) and not _happens(state, 10)
    if _happens(state, _MOVING_START):
        action = draw(state.random, ACTIONS)
        for _ in range(1 + draw(state.random, 5)):
            action = (
                action ^ 2 if _happens(state, 30) else action if _happens(state, 70) else draw(state.random, ACTIONS)
            )
            for _ in range(ACTION_FRAMES):
                play_frame(world, ACTION_KEYS[action])


@internal
def _choose_waypoint(state: EnvState, trial: Any, tiles: Grid, features: Features) -> bool:
    """Any cell that the planner might ask for, if there is one on the side that is drawn."""
    spec, mario = state.spec, state.seen[0]
    way = way_to(spec, draw(state.random, 2) - 1)
    encode_state(spec, tiles, state.seen, way, state.fill, features)
    in_air = state.uses_air and _happens(state, _AIR_WAYPOINT)
    for _ in range(200):
        across = draw(state.random, spec.behind + spec.ahead + 1) - spec.behind
        down = draw(state.random, spec.above + spec.below + 1) - spec.above
        column, row = cell_of(mario.x) + way * across, cell_of(mario.y) + down
        inside = 0 <= column < tiles.shape[1] and 0 <= row < len(tiles) - 1
        if not inside or SOLID[tiles[row, column]] or has_floor(tiles, column, row) == in_air:
            continue
        trial.column, trial.row = column, row
        trial.goal_type = goal_type_at(spec, tiles, state.seen, column, row, _happens(state, _FINAL_WAYPOINT))
        there_already = across == 0 and down == 0 and trial.goal_type == GoalType.TOUCH
        if not there_already and is_within_reach(spec, state.fill, across, down):
            return True
    return False


@internal
def _scout_waypoint(state: EnvState, world: World, trial: Any, tiles: Grid, features: Features) -> bool:
    """A far or high place where random runs and jumps from here have landed: hard, but known to be within reach."""
    spec, mario, best = state.spec, world.mario, 0
    here, level, way = cell_of(mario.x), cell_of(mario.y), 2 * draw(state.random, 2) - 1
    ahead, state.kept[0].mario = way_to(spec, way), mario
    encode_state(spec, tiles, state.seen, ahead, state.fill, features)
    for _ in range(_SCOUTS):
        heading, jump = -way if _happens(state, 2 * _TURNS) else way, _happens(state, 30)
        for _ in range(_SCOUT_STEPS):
            for _ in range(ACTION_FRAMES):
                play_frame(world, ACTION_KEYS[4 * (heading + 1) + 2 * jump + 1])
            column, row = cell_of(mario.x), cell_of(mario.y)
            across, down = way * (column - here), row - level
            if world.outcome != Outcome.PLAYING or down > spec.below:
                break
            score = (across + max(-2 * down, 0)) * (50 + draw(state.random, 50))
            has_landed = mario.on_ground and across >= 0 and has_floor(tiles, column, row) and row < len(tiles) - 1
            if has_landed and score > best and is_within_reach(spec, state.fill, ahead * (column - here), down):
                best, trial.column, trial.row = score, column, row
            heading = -heading if _happens(state, _TURNS if heading == way else 50) else heading
            jump = _happens(state, 70) if mario.may_jump else jump and mario.vy < 0 and _happens(state, 85)
        world.mario, world.outcome = state.kept[0].mario, Outcome.PLAYING.value
    is_goal = _happens(state, _FINAL_WAYPOINT // 2)
    trial.goal_type = goal_type_at(spec, tiles, state.seen, trial.column, trial.row, is_goal)
    return best > 0


@inlined
def draws_scouts(state: EnvState) -> bool:
    return state.scouted_percent > 0 and _happens(state, state.scouted_percent)


@internal
def start_trial(state: EnvState, world: World, trial: Any, features: Features) -> None:
    scouted = draws_scouts(state)
    while True:
        trial.terrain = draw(state.random, len(state.terrains))
        if try_to_start(state, world, trial, features, scouted):
            return


@internal
def try_to_start(state: EnvState, world: World, trial: Any, features: Features, scouted: bool) -> bool:
    """On the trial's terrain. False if the place that was drawn for Mario has no waypoint."""
    tiles, in_play = state.terrains[trial.terrain], tiles_of(world)
    for row in range(world.height):
        for column in range(world.width):
            in_play[row, column] = tiles[row, column]
    _place_mario(state, world, tiles)
    observe_mario(world, state.seen[0])
    return world.outcome == Outcome.PLAYING and (
        _scout_waypoint(state, world, trial, tiles, features)
        if scouted
        else _choose_waypoint(state, trial, tiles, features)
    )


@inlined
def bearing(spec: ObservationSpec, world: World, trial: Any) -> tuple[int, int, int]:
    """Which way is ahead, and how far ahead and down the waypoint is."""
    across = trial.column - cell_of(world.mario.x)
    way = way_to(spec, across)
    return way, way * across, trial.row - cell_of(world.mario.y)


@internal
def _encode_trial(state: EnvState, world: World, trial: Any, features: Features) -> None:
    way, across, down = bearing(state.spec, world, trial)
    observe_mario(world, state.seen[0])
    encode_state(state.spec, state.terrains[trial.terrain], state.seen, way, state.fill, features)
    encode_waypoint(state.spec, state.fill, across, down, trial.goal_type, features)


@kernel
def _observe(state: EnvState, timestep: Timestep) -> None:
    for index in range(len(state.trials)):
        world, trial = record_at(state.buffers, index * state.buffers.shape[1], WORLD), state.trials[index]
        if trial.age == 0:
            start_trial(state, world, trial, timestep.features[index])
        _encode_trial(state, world, trial, timestep.features[index])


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
def try_action(spec: ObservationSpec, world: World, trial: Any, action: int) -> End:
    """The action is as the skill sees it, so it may be mirrored."""
    mario, waypoint = world.mario, (trial.column, trial.row)
    keys = ACTION_KEYS[mirrored_action(action, bearing(spec, world, trial)[0])]
    for frame in range(ACTION_FRAMES):
        play_frame(world, keys)
        # A touch counts in any frame, as the task's goal does. A landing counts when the planner would see it.
        counts, now = trial.goal_type == GoalType.TOUCH or frame == ACTION_FRAMES - 1, (mario.x, mario.y)
        if counts and has_arrived(trial.goal_type, waypoint, now, now, mario.vx, mario.on_ground, STRICT):
            return End.ARRIVED
    _, across, down = bearing(spec, world, trial)
    if world.outcome == Outcome.PLAYING and in_window(spec, across, down, 0):
        return End.GOES_ON
    return End.HURT if _is_over_a_pit(world) else End.FAILED


@kernel
def _play(state: EnvState, timestep: Timestep, trial_steps: int, by_distance: bool) -> None:
    for index in range(len(state.trials)):
        world, trial = record_at(state.buffers, index * state.buffers.shape[1], WORLD), state.trials[index]
        before = _distance(world, trial) if by_distance else 0.0
        end = try_action(state.spec, world, trial, timestep.actions[index]) if trial.age < trial_steps else End.CUT
        timestep.rewards[index] = before - _distance(world, trial) if by_distance else end == End.ARRIVED
        timestep.ends[index], timestep.ages[index] = end.value, trial.age
        trial.age = trial.age + 1 if end == End.GOES_ON else 0
