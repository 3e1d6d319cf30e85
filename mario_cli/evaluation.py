"""Playing episodes with no ROS, in this process or in many."""

import json
import time
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any

from mario_bringup.agents import make_agent
from mario_cli.workers import ONLY_THIS_PROCESS, Workers
from mario_sim.errors import InputError
from mario_sim.tasks.episode import Episode, play
from mario_sim.tasks.options import WorldOptions
from mario_sim.tasks.results import Result
from mario_sim.tasks.worlds import Specs

_EPISODES_A_JOB = 10
_TRIAL_SECONDS = 0.5
_SECONDS_WORTH_SPREADING = 3.0


class Evaluation:
    """An agent and the episodes that it is to play. Making one refuses bad input."""

    def __init__(self, name: str, world: WorldOptions, settings: dict[str, Any] | None = None) -> None:
        self.agent = make_agent(name, settings)
        self.specs = Specs.of(world, self.agent.task)
        self._order = json.dumps([name, world.model_dump(mode="json"), settings], default=str)

    def play(self, index: int) -> Result:
        return play(self.agent, Episode(self.specs[index], index))

    def results(self, workers: Workers) -> Iterator[Result]:
        """In order. By default, they are spread only if that pays, and the agent declares `independent_episodes`."""
        count, independent = len(self.specs), getattr(self.agent, "independent_episodes", None)
        if workers not in (Workers(), ONLY_THIS_PROCESS) and independent is False:
            raise InputError("this agent learns from one episode to the next, so it cannot be spread over workers")
        yield self.play(0)  # which also compiles once for all the workers
        done, began = 1, time.monotonic()
        while done < count and workers in (Workers(), ONLY_THIS_PROCESS):
            spent = time.monotonic() - began
            pays = spent > _TRIAL_SECONDS and spent / (done - 1) * (count - done) > _SECONDS_WORTH_SPREADING
            if pays and independent and workers == Workers():
                break
            yield self.play(done)
            done += 1
        if done == count:
            return
        batches = (range(count)[first : first + _EPISODES_A_JOB] for first in range(done, count, _EPISODES_A_JOB))
        for results in workers.spread(partial(_play_batch, self._order), batches):
            yield from results


@lru_cache(maxsize=1)
def _prepared(order: str) -> Evaluation:
    name, world, settings = json.loads(order)
    return Evaluation(name, WorldOptions(**world), settings)


def _play_batch(order: str, batch: range) -> list[Result]:
    return list(map(_prepared(order).play, batch))
