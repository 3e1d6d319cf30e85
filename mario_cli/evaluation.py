"""Working through a world's episodes, in this process or in many, into a file that can be resumed."""

import pickle
import threading
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any
from uuid import uuid4

from mario_bringup.parts import Part
from mario_bringup.pipeline import whole_agent
from mario_bringup.run import Run
from mario_cli.progress import tracked
from mario_cli.workers import ONLY_THIS_PROCESS, Workers
from mario_sim import __version__
from mario_sim.errors import InputError
from mario_sim.jit import announce_compiling
from mario_sim.simulator_settings import MODELS
from mario_sim.tasks.episode import Episode, play
from mario_sim.tasks.options import WorldOptions
from mario_sim.tasks.results import FORMAT, Result, ResultsFile, ResultsReader
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tasks.worlds import Specs

Report = Callable[[str], None]

_TRIAL_SECONDS = 0.5
_SECONDS_WORTH_SPREADING = 3.0


class Work:
    """Makes a result of each episode. A worker makes its own from the same `arguments`."""

    arguments: tuple[Any, ...]
    specs: Specs
    episodes_a_job = 10

    def result_of(self, index: int, spec: EpisodeSpec) -> Result:
        raise NotImplementedError

    def has_independent_episodes(self) -> bool | None:
        """None if that is not known."""
        return True

    def job_size(self, episodes_a_worker: float) -> int:
        return self.episodes_a_job

    def do_job(self, indices: range, report: Report) -> list[Result]:
        return [self.result_of(*episode) for episode in self.specs.playable(report, indices.start, indices.stop)]

    def close(self, ended_well: bool = False) -> None:
        """It will play no more in this process."""

    def __enter__(self) -> "Work":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        self.close(ended_well=error is None)

    def results(self, workers: Workers, report: Report, start: int = 0) -> Iterator[Result]:
        """In order. By default, they are spread only if that pays, and the episodes are known to be independent."""
        count, is_chosen = len(self.specs), workers not in (Workers(), ONLY_THIS_PROCESS)
        may_spread = workers == Workers() and start < count and self.has_independent_episodes()
        began = first = None
        for index, spec in self.specs.playable(report, start):
            yield self.result_of(index, spec)
            if began is None or first is None:  # the first also compiles, once for all the workers
                began, first = time.monotonic(), index
            spent = time.monotonic() - began
            pays = spent > _TRIAL_SECONDS and spent * (count - index) > _SECONDS_WORTH_SPREADING * (index - first)
            if index + 1 < count and (is_chosen or (may_spread and pays)):
                self.close()
                yield from self._spread(workers, report, index + 1)
                return

    def _spread(self, workers: Workers, report: Report, start: int) -> Iterator[Result]:
        # The worker of a cluster outlives a run, and must read the files of the next one afresh.
        order = pickle.dumps((type(self), self.arguments, uuid4()))
        left = range(start, len(self.specs))
        size = self.job_size(len(left) / workers.likely_count)
        jobs = (left[first : first + size] for first in range(0, len(left), size))
        for results, causes in workers.spread(partial(_do_job, order), jobs):
            for cause in causes:
                report(cause)
            yield from results


class _Prepared(threading.local):
    """A worker's latest work. Each thread of a Dask worker has its own, since an agent plays one episode at a time."""

    order = b""
    work: Work

    def work_for(self, order: bytes) -> Work:
        if order != self.order:
            if self.order:
                self.work.close()
            kind, arguments, _ = pickle.loads(order)
            self.work, self.order = kind(*arguments), order
        return self.work


_PREPARED = _Prepared()


def _do_job(order: bytes, indices: range) -> tuple[list[Result], list[str]]:
    causes = list[str]()
    return _PREPARED.work_for(order).do_job(indices, causes.append), causes


class Evaluation(Work):
    """An agent and the episodes that it is to play. Making one refuses bad input."""

    def __init__(self, parts: Sequence[Part], world: WorldOptions, task: str) -> None:
        self.arguments = parts, world, task
        self.agent, self.specs = whole_agent(parts, task), Specs.of(world, task)

    def has_independent_episodes(self) -> bool | None:
        return self.agent.independent_episodes

    def result_of(self, index: int, spec: EpisodeSpec) -> Result:
        return play(self.agent, Episode(spec, index))


def refuse_idle_settings(run: Run, route: str, obeyed: Collection[str]) -> None:
    """`obeyed` are the simulator's settings that this route obeys, besides the task and the world."""
    for model in MODELS:
        for key, value in run.settings(model):
            if model is not WorldOptions and key not in ("task", *obeyed) and value != model.model_fields[key].default:
                raise InputError(f"the setting {key} cannot take effect under {route}")


def evaluation_of(run: Run, route: str, obeyed: Collection[str]) -> Evaluation:
    """For playing in this process."""
    if run.name == "teleop":
        raise InputError("teleop is a person at the keyboard: use mario run teleop, or mario play")
    if any(not (node.part or node.runs("simulator")) for node in run.graph.nodes.values()):
        raise InputError(f"{run.name} has nodes that only ROS can run, so it cannot be played under {route}")
    refuse_idle_settings(run, route, obeyed)
    announce_compiling()
    return Evaluation(run.parts, run.settings(WorldOptions), run.task)


def carry_out(
    work: Work, player: Mapping[str, Any], out: Path | None, resume: bool, workers: Workers, report: Report
) -> Iterator[Result]:
    """All the results, those that `out` already holds included, each written as it comes. `out` must be claimed."""
    if workers not in (Workers(), ONLY_THIS_PROCESS) and work.has_independent_episodes() is False:
        raise InputError("this agent learns from one episode to the next, so it cannot be spread over workers")
    start = kept = born = 0
    if resume and out and out.is_file():
        reader = ResultsReader(out)
        for start, result in _finished(reader, work.specs, player, report):
            born = start if result["outcome"] == "forfeit" else born  # a new agent took over
            yield result
        kept = reader.whole_bytes
        if start < len(work.specs) and not work.has_independent_episodes():
            for episode in work.specs.playable(lambda _: None, born, start):
                work.result_of(*episode)  # so that the agent learns again what it had
    with ResultsFile(out, player, kept) as file:
        for result in tracked(work.results(workers, report, start), len(work.specs) - start, str(player["agent"])):
            file.add(result)
            yield result


def _finished(
    reader: ResultsReader, specs: Specs, player: Mapping[str, Any], report: Report
) -> Iterator[tuple[int, Result]]:
    """Each with the index of the episode after it. A line without its end is played again."""
    episodes = specs.playable(report)
    for result in reader:
        expected = {"format": FORMAT, **player, "version": __version__}
        differing = [key for key, value in expected.items() if result.get(key) != value]
        for index, spec in islice(episodes, 1):  # noqa: B007
            recorded = result["spec"] if isinstance(result.get("spec"), dict) else {}
            differing += [key for key, value in spec.to_facts().items() if recorded.get(key) != value]
            break
        else:
            differing.append("number of episodes")
        if differing:
            raise InputError(f"{reader.place} is from another run: they differ in {differing[0]}")
        if reader.lacks_line_end:
            return
        yield index + 1, result
