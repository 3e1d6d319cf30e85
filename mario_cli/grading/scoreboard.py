"""What `mario eval` shows of its results: the first forfeits as they come, a GIF, and the closing line."""

import sys
from contextlib import ExitStack
from pathlib import Path

from mario_sim.tasks.results import Result
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tasks.tally import Tally

_MOST_FORFEITS_NAMED = 10


class Scoreboard(ExitStack):
    """However it is closed, the GIF is written with the episodes that were finished."""

    def __init__(self, gif: Path | None) -> None:
        super().__init__()
        self._gif, self._tally, self._filmed = gif, Tally(), list[Result]()
        self.callback(self._write_gif)

    def add(self, result: Result) -> None:
        self._tally.add(result)
        if result["outcome"] == "forfeit" and self._tally.outcomes["forfeit"] <= _MOST_FORFEITS_NAMED:
            place = f"episode {self._tally.outcomes.total() - 1} ({result.get('level') or result['id']})"
            print(f"{place} is forfeit at step {result['steps']}: {result.get('reason')}", file=sys.stderr, flush=True)
        if self._gif and result["keys"]:
            from mario_sim.drawing.film import MOST_EPISODES

            self._filmed += [result] * (len(self._filmed) < MOST_EPISODES)

    def __str__(self) -> str:
        film = f"; GIF in {self._gif}" if self._filmed else "; there was no step to draw" if self._gif else ""
        return f"{self._tally}{film}"

    def _write_gif(self) -> None:
        if self._gif and self._filmed:
            from mario_sim.drawing.film import scene_of, write_gif

            write_gif(self._gif, [scene_of(EpisodeSpec.from_facts(each["spec"]), each) for each in self._filmed])
