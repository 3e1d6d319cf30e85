"""The worlds behind `InfiniteMario/Skill-v0`: those of SVP's training environment, with a trial for an episode."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pydantic import Field

from mario_sim.bearings import cell_of, mirrored_action
from mario_sim.drawing.atlas import FLAG_FIGURE, MARKER_FIGURE
from mario_sim.drawing.observation import draw_observation, pixel_observation
from mario_sim.engine.state import WORLD, World, record_at
from mario_sim.envs.batch import Batch, Label
from mario_sim.envs.kernel import NO_ACTION, Steps, report
from mario_sim.errors import InputError
from mario_sim.jit import internal, kernel
from mario_sim.kinds import Outcome
from mario_sim.levels.level import Level
from mario_sim.levels.sources import Indices
from mario_sim.physics import Physics
from mario_sim.settings import Settings
from mario_sim.tasks import task_named
from mario_sim.tasks.views.whole_level import observe_mario
from mario_sim.tiles import Cell, Grid
from svp_planner.arrival import GoalType
from svp_planner.network import Features
from svp_planner.recipes import RECIPES
from svp_planner.skill_observation import encode, new_scratch, observation_space
from svp_planner.training.env import End
from svp_planner.training.maze_env import (
    EnvState,
    MazeEnv,
    bearing,
    draws_scouts,
    start_trial,
    try_action,
    try_to_start,
)
from svp_planner.training.terrain import training_terrain

_RECIPE = RECIPES["svp"]
_EPISODE = np.dtype([("number", "i8"), ("origin_column", "i4"), ("origin_row", "i4"), ("outcome", "i8")])
_SEED_BITS = 48
_ANY_TERRAIN = -1
_MOST_TRIES = 1000


class SkillSettings(Settings):
    terrains: int = Field(default=2000, ge=10, le=100_000, description="how many are made, to draw from")
    terrain_seed: int = Field(default=0, ge=0)
    max_steps: int = Field(default=_RECIPE.skill.trial_steps, ge=1, le=10**8)
    scouted_share: float = Field(default=_RECIPE.skill.scouted_share, ge=0, le=1)
    physics: Physics = _RECIPE.physics


class SkillBatch(Batch):
    state_names = (*Batch.state_names, "trials", "episodes")

    def __init__(self, task: str, count: int, render_mode: str | None, pixels: Any = None, **settings: Any) -> None:
        self._settings = chosen = SkillSettings().changed(**settings)
        space: spaces.Space = observation_space()
        if pixels is not None:
            space, atlas = pixel_observation(pixels)
            self.constants = (atlas,)
        recipe = _RECIPE.changed(physics=chosen.physics, skill={"scouted_share": chosen.scouted_share})
        env = MazeEnv(recipe, count, np.random.default_rng(0), _terrains(chosen.terrains, chosen.terrain_seed))
        self.env_state, self.trials, self.episodes = env.state, env.state.trials, np.zeros(count, _EPISODE)
        self._features, self._scratch = np.zeros(env.features, np.int8), new_scratch()
        super().__init__(task_named(task), self.env_state.buffers, space, render_mode)

    def call_for(self, worlds: Indices, arrays: Sequence[NDArray]) -> tuple[Any, ...]:
        """It holds the GIL, since the worlds share their scratch space."""
        advance, limit = _advance_with(_draw if self.constants else _encode), self._settings.max_steps
        given = *arrays, *self.constants
        return advance, self.env_state, self.episodes, self.steps, worlds, limit, self._scratch, given

    def ending(self, outcome: int, killer: int) -> dict[str, Any]:
        """`is_success` is what libraries for goal-conditioned learning call `won`."""
        ending = super().ending(outcome, killer)
        return ending | {
            "cause": ending["cause"] or (None if ending["won"] else "strayed"),
            "is_success": ending["won"],
        }

    def _load(self, worlds: Indices, levels: Indices | None) -> Indices:
        terrains = np.full_like(worlds, _ANY_TERRAIN) if levels is None else levels
        _begin(self.env_state, self.episodes, self.streams, worlds, terrains, self._features)
        return self.trials["terrain"][worlds]

    def _find(self, id: int) -> int:
        if not 0 <= id < (count := len(self.env_state.terrains)):
            raise InputError(f"level_seed = {id} is not among this environment's terrains, 0 to {count - 1}")
        return id

    def _label(self, level: int) -> Label:
        return level, f"terrain {level}"

    def _level(self, level: int | None = None) -> Level:
        return Level.from_grids(self.env_state.terrains[level or 0].copy())

    def _goal(self, world: int) -> Cell:
        return self.trials[["column", "row"]][world].item()

    def _contents(self) -> list[bytes]:
        return [self._settings.model_dump_json().encode(), self.env_state.terrains.tobytes()]


@lru_cache(maxsize=1)
def _terrains(count: int, seed: int) -> Grid:
    """Shared, since libraries make many single environments with the same settings."""
    return training_terrain(_RECIPE.terrain, count, np.random.default_rng(seed))


@internal
def _start_on_its_terrain(state: EnvState, world: World, trial: Any, features: Features) -> None:
    scouted = draws_scouts(state)
    for tries in range(2 * _MOST_TRIES):
        # Scouts get nowhere on a cramped terrain.
        if try_to_start(state, world, trial, features, scouted and tries < _MOST_TRIES):
            return
    raise InputError("the terrain that level_seed names has no room for a trial")


@kernel
def _begin(
    state: EnvState,
    episodes: NDArray[np.void],
    streams: NDArray[np.uint64],
    worlds: Indices,
    terrains: Indices,
    features: Features,
) -> None:
    """Each world draws from its own stream, so its trials do not depend on the others."""
    for at, index in enumerate(worlds):
        world, episode = record_at(state.buffers, index * state.buffers.shape[1], WORLD), episodes[index]
        state.random[0] = streams[index] & np.uint64(2**_SEED_BITS - 1)
        if terrains[at] == _ANY_TERRAIN:
            start_trial(state, world, state.trials[index], features)
        else:
            state.trials[index].terrain = terrains[at]
            _start_on_its_terrain(state, world, state.trials[index], features)
        streams[index], state.trials[index].age = state.random[0], 0
        episode.origin_column, episode.origin_row = cell_of(world.mario.x), cell_of(world.mario.y)
        episode.number, episode.outcome = episode.number + 1, Outcome.PLAYING.value


@internal
def _encode(state: EnvState, world: World, episode: Any, index: int, scratch: Any, arrays: Any) -> None:
    trial, (achieved, desired, observations) = state.trials[index], arrays
    observe_mario(world, state.seen[0])
    waypoint, origin = (trial.column, trial.row), (episode.origin_column, episode.origin_row)
    own = achieved[index], desired[index], observations[index]
    encode(state.terrains[trial.terrain], state.seen, waypoint, trial.goal_type, origin, scratch, own)


@internal
def _draw(state: EnvState, world: World, episode: Any, index: int, scratch: Any, arrays: Any) -> None:
    trial = state.trials[index]
    figure = FLAG_FIGURE if trial.goal_type == GoalType.LAND else MARKER_FIGURE
    draw_observation(world, 0, (np.int64(trial.column), np.int64(trial.row), figure), index, arrays)


@cache
def _advance_with(observe: Any) -> Any:
    @kernel
    def advance(
        state: EnvState,
        episodes: NDArray[np.void],
        steps: Steps,
        worlds: Indices,
        trial_steps: int,
        scratch: Any,
        arrays: Any,
    ) -> None:
        for index in worlds:
            world = record_at(state.buffers, index * state.buffers.shape[1], WORLD)
            trial, episode, turn = state.trials[index], episodes[index], steps[index]
            turn.reward = 0
            if turn.action != NO_ACTION and not episode.outcome:
                action = mirrored_action(turn.action, bearing(state.spec, world, trial)[0])
                end = try_action(state.spec, world, trial, action)
                trial.age += 1
                if end == End.ARRIVED:
                    turn.reward, episode.outcome = 1, Outcome.WON.value
                elif end != End.GOES_ON:
                    episode.outcome = Outcome.DEAD.value
                elif trial.age >= trial_steps:
                    episode.outcome = Outcome.TIMEOUT.value
            report(turn, world, episode.outcome)
            observe(state, world, episode, index, scratch, arrays)

    return advance
