"""The arguments of `gymnasium.make`, turned into episodes."""

from collections.abc import Sequence
from os import PathLike

import numpy as np

from mario_sim.errors import InputError
from mario_sim.levels.level import Level, Theme
from mario_sim.levels.sources import Seeds
from mario_sim.physics import Physics
from mario_sim.tasks import task_named
from mario_sim.tasks.options import source_of
from mario_sim.tasks.rewards import Rewards
from mario_sim.tasks.worlds import Specs, choose_levels

_SEEDS_TO_DRAW_FROM = {"maze": range(2000), "seed": range(2**31)}
_SPELLING = {"level": "levels", "seed": "level_seed", "maze": "level_seed"}
_MOST_STEPS = 10**8


def _seeds(level_seed: int | range | Sequence[int]) -> Seeds:
    if isinstance(level_seed, range) and level_seed:
        return level_seed
    seeds = np.atleast_1d(level_seed)
    if not seeds.size or seeds.ndim != 1 or not np.can_cast(seeds.dtype, np.int64):
        raise InputError(f"level_seed = {level_seed!r:.60} is not a whole number, or a range or a list that has some")
    return seeds.astype(np.int64)


def specs_for(
    task: str,
    level_seed: int | range | Sequence[int] | None = None,
    levels: Level | str | PathLike | Sequence[Level | str | PathLike] | None = None,
    tasks: str | PathLike | None = None,
    family: str | None = None,
    difficulty: int | None = None,
    theme: Theme | None = None,
    cannons: bool = False,
    width: int | None = None,
    instance: int = 0,
    max_steps: int | None = None,
    physics: Physics | dict | None = None,
    rewards: Rewards | dict | None = None,
    size: int | None = None,
) -> Specs:
    rules = task_named(task)
    if max_steps is not None and not 1 <= max_steps <= _MOST_STEPS:
        raise InputError(f"max_steps = {max_steps} is not from 1 to {_MOST_STEPS:,}")
    options: dict = {"tasks": tasks, "family": family, "size": size}
    options |= {"difficulty": difficulty, "theme": theme, "cannons": cannons, "width": width}
    if levels is not None:
        options["level"] = [levels] if isinstance(levels, Level | str | PathLike) else list(levels)
    if level_seed is not None:
        source = source_of(options, _SPELLING)
        options[source if source in _SEEDS_TO_DRAW_FROM else rules.default_world] = _seeds(level_seed)
    source_of(options, _SPELLING)
    chosen = choose_levels(task, options, instance, _SEEDS_TO_DRAW_FROM)
    return Specs(task, chosen, instance, physics, rewards, max_steps and max_steps * rules.step_frames)
