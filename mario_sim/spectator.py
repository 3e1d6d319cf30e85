"""What a run leaves behind and shows: its results, its GIF, and live views in the terminal and in Rerun."""

from collections import deque
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mario_sim.agent import Overlay
from mario_sim.cost_map import CostMap
from mario_sim.simulator_settings import Outputs
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.results import NOBODY, ResultsFile
from mario_sim.tasks.tally import Tally

if TYPE_CHECKING:
    from mario_sim.drawing.film import Scene


def mention(gif: Path | None, rrd: Path | None) -> str:
    """For the end of the line that sums up a run."""
    return f"; GIF in {gif}" * bool(gif) + f"; Rerun recording in {rrd}" * bool(rrd)


class Spectator(ExitStack):
    """The outputs must have been claimed. However it is closed, the GIF is written with what has been played."""

    def __init__(self, outputs: Outputs, player: Mapping[str, Any] = NOBODY) -> None:
        super().__init__()
        self._gif, self._rrd, self.tally = outputs.gif, outputs.rrd, Tally()
        self.callback(self._write_gif)
        self._results = self.enter_context(ResultsFile(outputs.out, player))
        self._latest: Episode | None = None
        self._scenes: dict[int, Scene] = {}
        self._overlay, self._trail = Overlay(), deque[tuple[float, float]](maxlen=20)
        self._terminal = None
        if outputs.show:
            from mario_sim.drawing.terminal import TerminalView

            self._terminal = self.enter_context(TerminalView())
        self._timeline = None
        if outputs.view or outputs.rrd:
            from mario_sim.viewer.timeline import Timeline

            self._timeline = self.enter_context(Timeline(outputs.view, outputs.rrd))
        self.wants_costs = self._timeline is not None
        self.wants_overlays = bool(self._gif or self._terminal or self._timeline)

    def note(self, episode: int, frame: int, parts: dict[str, Any]) -> None:
        """Parts of the `Overlay` that holds from this frame on."""
        self._overlay = self._overlay._replace(**parts)
        if scene := self._scenes.get(episode):
            scene.overlays.setdefault(frame, {}).update(parts)
        if self._timeline:
            self._timeline.note(episode, frame, parts)

    def note_costs(self, episode: int, frame: int, costs: CostMap) -> None:
        """The costs that hold from this frame on."""
        if self._timeline:
            self._timeline.note_costs(episode, frame, costs)

    def see(self, episode: Episode) -> None:
        """Call once for each snapshot."""
        begins, self._latest = episode is not self._latest, episode
        if begins:
            self._trail.clear()
        if self._gif:
            self._film(episode, begins)
        if self._timeline:
            self._timeline.see(episode)
        if episode.outcome != "playing":
            result = episode.result()
            self._results.add(result)
            self.tally.add(result)
            if scene := self._scenes.get(episode.number):
                scene.keys = result["keys"]

    def show(self, episode: Episode) -> None:
        if self._terminal:
            from mario_sim.drawing.picture import Marks

            self._terminal.show(episode.game, Marks(episode.goal, self._overlay, self._trail))
            self._trail.append(episode.game.mario[:2])

    def _film(self, episode: Episode, begins: bool) -> None:
        from mario_sim.drawing.film import MOST_EPISODES, Scene

        if begins:
            self._scenes = {number: scene for number, scene in self._scenes.items() if scene.keys}
            if len(self._scenes) < MOST_EPISODES:
                self._scenes[episode.number] = Scene(episode.spec)
        if scene := self._scenes.get(episode.number):
            scene.goals[episode.frames] = episode.goal

    @property
    def summary(self) -> str:
        return f"{self.tally}{mention(self._gif if self._scenes else None, self._rrd)}"

    def _write_gif(self) -> None:
        if self._latest and self._latest.steps and (scene := self._scenes.get(self._latest.number)):
            scene.keys = self._latest.keys
        if self._gif and (scenes := [scene for scene in self._scenes.values() if scene.keys]):
            from mario_sim.drawing.film import write_gif

            write_gif(self._gif, scenes)
