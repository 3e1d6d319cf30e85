"""Results that are made from a contestant's actions alone, on a game that it cannot reach."""

import sys
from math import ceil

from mario_bringup.run import Run
from mario_cli.evaluation import Report, Work
from mario_cli.grading.classes import ClassContestant
from mario_cli.grading.contestant import Contestant, Forfeit, Limits
from mario_cli.grading.nodes import NodeContestant
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.forfeits import forfeited
from mario_sim.tasks.options import WorldOptions
from mario_sim.tasks.results import Result
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tasks.worlds import Specs

_MOST_EPISODES_A_GRAPH = 100


def needs_ros(run: Run) -> bool:
    return not all(node.part for node in run.graph.players)


class Referee(Work):
    def __init__(self, run: Run, limits: Limits, learns: bool) -> None:
        self.arguments, self._needs_ros, self._learns = (run, limits, learns), needs_ros(run), learns
        self.specs = Specs.of(run.settings(WorldOptions), run.task)
        self._stop = len(self.specs)
        self._contestant: Contestant = (NodeContestant if self._needs_ros else ClassContestant)(run, limits)

    def has_independent_episodes(self) -> bool | None:
        return False if self._learns else self._contestant.has_independent_episodes()

    def result_of(self, index: int, spec: EpisodeSpec) -> Result:
        contestant, episode = self._contestant, Episode(spec, index)
        try:
            contestant.begin_episode(episode, self._stop)
            while episode.outcome == "playing":
                episode.step(contestant.action())
            contestant.end_episode()
        except Forfeit as forfeit:
            if episode.outcome == "playing":
                return forfeited(episode, forfeit.cause, forfeit.reason)
            print(f"episode {index} was over, so its result stands: {forfeit.reason}", file=sys.stderr)
        return episode.result()

    def job_size(self, episodes_a_worker: float) -> int:
        """A graph is started for each job."""
        return min(ceil(episodes_a_worker), _MOST_EPISODES_A_GRAPH) if self._needs_ros else self.episodes_a_job

    def do_job(self, indices: range, report: Report) -> list[Result]:
        self._stop = indices.stop
        try:
            results = super().do_job(indices, report)
        except BaseException:
            self.close()
            raise
        self._contestant.end_range()
        return results

    def close(self, ended_well: bool = False) -> None:
        self._contestant.stop(ended_well)
