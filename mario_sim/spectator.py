"""What a run leaves behind and shows: its results, its GIF, and a live view in the terminal."""

from collections import deque
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import Field

from mario_sim.agent import Overlay
from mario_sim.settings import Settings
from mario_sim.storage import check_writable
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.results import ResultsFile, Tally

if TYPE_CHECKING:
    from mario_sim.drawing.film import Scene


class Outputs(Settings):
    out: Path | None = Field(default=None, description="write a JSON line for each episode to this file")
    gif: Path | None = Field(default=None, description="draw the first episodes into this file")
    show: bool = Field(default=False, description="draw the game in the terminal as it is played")


class Spectator(ExitStack):
    def __init__(self, outputs: Outputs) -> None:
        super().__init__()
        self._gif, self.tally = outputs.gif, Tally()
        if self._gif:
            check_writable(self._gif)
        self._results = self.enter_context(ResultsFile(outputs.out))
        self._scenes: dict[int, Scene] = {}
        self._overlay, self._trail = Overlay(), deque[tuple[float, float]](maxlen=20)
        self._terminal = None
        if outputs.show:
            from mario_sim.drawing.terminal import TerminalView

            self._terminal = self.enter_context(TerminalView())
        self.wants_overlays = bool(self._gif or self._terminal)

    def note(self, episode: int, frame: int, parts: dict[str, Any]) -> None:
        """Parts of the `Overlay` that holds from this frame on."""
        self._overlay = self._overlay._replace(**parts)
        if scene := self._scenes.get(episode):
            scene.overlays.setdefault(frame, {}).update(parts)

    def see(self, episode: Episode) -> None:
        """Call once for each snapshot."""
        if self._gif:
            self._film(episode)
        if episode.outcome != "playing":
            result = episode.result()
            self._results.add(result)
            self.tally.add(result)
            if scene := self._scenes.get(episode.number):
                scene.keys = result["keys"]

    def show(self, episode: Episode) -> None:
        if self._terminal:
            from mario_sim.drawing.picture import Marks

            if episode.steps == 0:
                self._trail.clear()
            self._terminal.show(episode.game, Marks(episode.goal, self._overlay, self._trail))
            self._trail.append(episode.game.mario[:2])

    def _film(self, episode: Episode) -> None:
        from mario_sim.drawing.film import MOST_EPISODES, Scene

        if episode.steps == 0:
            self._scenes = {number: scene for number, scene in self._scenes.items() if scene.keys}
            if len(self._scenes) < MOST_EPISODES:
                self._scenes[episode.number] = Scene(episode.spec)
        if scene := self._scenes.get(episode.number):
            scene.goals[episode.frames] = episode.goal

    def finish(self) -> str:
        """Write the GIF, and return the line that sums up the run."""
        self.close()
        if not (self._gif and self._scenes):
            return str(self.tally)
        from mario_sim.drawing.film import write_gif

        write_gif(self._gif, list(self._scenes.values()))
        return f"{self.tally}; GIF in {self._gif}"
