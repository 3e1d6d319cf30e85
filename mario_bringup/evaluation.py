"""Playing episodes with no ROS, in this process or in many."""

import json
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from mario_bringup.agents import make_agent
from mario_sim.agent import Agent
from mario_sim.snapshot import Snapshot
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.results import Result
from mario_sim.tasks.worlds import Specs, World

_EPISODES_A_JOB = 25
_FEWEST_WORTH_SPREADING = 200


def play(agent: Agent, episode: Episode, watch: Callable[[Snapshot], None] | None = None) -> Result:
    """Play an episode to its end. `watch` is called with each snapshot, once the agent has answered it."""
    if hasattr(agent, "begin"):
        agent.begin(episode.spec)
    while True:
        snapshot = episode.snapshot()
        action = agent.act(snapshot)
        if watch:
            watch(snapshot)
        if snapshot.outcome != "playing":
            return episode.result()
        episode.step(action)


class Evaluation:
    """An agent and the episodes that it is to play. Making one refuses bad input."""

    def __init__(self, name: str, world: World, settings: dict[str, Any] | None = None) -> None:
        self.agent = make_agent(name, settings)
        self.specs = Specs(world, self.agent.task)
        self._order = json.dumps([name, world.model_dump(mode="json"), settings])

    def play(self, index: int) -> Result:
        return play(self.agent, Episode(self.specs[index], index))

    def results(self, jobs: int | None = None) -> Iterator[Result]:
        """In order. By default only an agent that declares `independent_episodes` is spread over the cores."""
        count = len(self.specs)
        spread = getattr(self.agent, "independent_episodes", False) and count >= _FEWEST_WORTH_SPREADING
        yield self.play(0)  # which also compiles once for all the workers
        if jobs == 1 or (jobs is None and not spread):
            yield from map(self.play, range(1, count))
            return
        from joblib import Parallel, delayed

        batches = (range(count)[first : first + _EPISODES_A_JOB] for first in range(1, count, _EPISODES_A_JOB))
        work = (delayed(_play_batch)(self._order, batch) for batch in batches)
        for results in Parallel(jobs or -1, return_as="generator", batch_size=1)(work):
            yield from results


@lru_cache(maxsize=1)
def _prepared(order: str) -> Evaluation:
    name, world, settings = json.loads(order)
    return Evaluation(name, World(**world), settings)


def _play_batch(order: str, batch: range) -> list[Result]:
    return list(map(_prepared(order).play, batch))
