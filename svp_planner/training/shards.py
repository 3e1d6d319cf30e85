"""Many worlds, split into shards that each have their own terrain and thread, to keep a GPU busy."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, pairwise

import numpy as np
from joblib import Parallel, cpu_count, delayed
from numpy.random import Generator

from svp_planner.recipes import MazeRecipe
from svp_planner.training.env import Timestep, TrainingEnv
from svp_planner.training.maze_env import MazeEnv

SHARD_WORLDS = 2048


class ShardedEnv:
    training_skill = False

    def __init__(self, shards: Sequence[MazeEnv]) -> None:
        self._shards, self._pool = shards, ThreadPoolExecutor(len(shards))
        self._ranges = [slice(*ends) for ends in pairwise(accumulate((shard.worlds for shard in shards), initial=0))]
        self.worlds, self.features = self._ranges[-1].stop, shards[0].features

    def observe(self, timestep: Timestep) -> None:
        for shard in self._shards:
            shard.training_skill = self.training_skill
        self._in_each(MazeEnv.observe, timestep)

    def play(self, timestep: Timestep, trial_steps: int) -> None:
        self._in_each(lambda shard, part: shard.play(part, trial_steps), timestep)

    def _in_each(self, call: Callable[[MazeEnv, Timestep], None], timestep: Timestep) -> None:
        parts = [Timestep._make(array[worlds] for array in timestep) for worlds in self._ranges]
        list(self._pool.map(call, self._shards, parts))


def maze_env(recipe: MazeRecipe, worlds: int, random: Generator) -> TrainingEnv:
    if worlds <= SHARD_WORLDS:
        return MazeEnv(recipe, worlds, random)
    sizes = [len(part) for part in np.array_split(np.arange(worlds), -(-worlds // SHARD_WORLDS))]
    jobs = (delayed(MazeEnv)(recipe, size, own) for size, own in zip(sizes, random.spawn(len(sizes)), strict=True))
    return ShardedEnv(Parallel(min(len(sizes), cpu_count()))(jobs))  # in processes, since terrain is made in Python
