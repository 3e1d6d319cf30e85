"""A run's episodes one after another, in game time, with what the agent had in mind at each step."""

import io
import math
from collections import deque
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import rerun

from mario_sim.agent import Overlay
from mario_sim.cost_map import NO_COSTS, CostMap, columns_around
from mario_sim.drawing.palette import colour_of
from mario_sim.drawing.picture import Marks, Painter, view_size
from mario_sim.physics import FRAMES_PER_SECOND
from mario_sim.tasks.episode import Episode
from mario_sim.tiles import TILE_PIXELS
from mario_sim.viewer import shapes
from mario_sim.viewer.layout import blueprint
from mario_sim.viewer.streams import FileStream, LiveStream, Stream

_MAP_TILES = 40
_PAUSE_FRAMES = FRAMES_PER_SECOND // 2  # before each episode
_TRAIL_STEPS = 16
_MOST_MOMENTS = 1000
_MOST_LETTERS = 200


class _Moment(NamedTuple):
    frame: int
    """From the start of the run."""
    step: int
    mario: shapes.Point


class Timeline(ExitStack):
    """Over ROS, what the agent says of a step may come after later steps. It is put at its own step's time."""

    def __init__(self, live: bool, file: Path | None) -> None:
        super().__init__()
        self._streams: list[Stream] = [LiveStream()] if live else []
        self._streams += [FileStream(file)] if file else []
        for stream in self._streams:
            self.callback(lambda stream: stream.close(self._is_kept), stream)
        self._is_kept = False
        """A run that is refused before its first step leaves an earlier file as it was."""
        self._episode: Episode | None = None
        self._now, self._overlay = 0, Overlay()
        self._moments: dict[tuple[int, int], _Moment] = {}
        """Of recent steps, by episode and frame."""

    def see(self, episode: Episode) -> None:
        """Call once for each snapshot, before its notes."""
        if episode is self._episode:
            self._is_kept = True
        else:
            self._begin(episode)
        self._now, mario = self._start + episode.frames, shapes.middle_of_mario(episode.game)
        self._moments[episode.number, episode.frames] = _Moment(self._now, episode.steps, mario)
        if len(self._moments) > _MOST_MOMENTS:
            del self._moments[next(iter(self._moments))]
        self._draw_picture(episode)
        self._draw_map(episode, mario)
        if episode.outcome != "playing":
            result = episode.result()
            self.end(result["outcome"], result["cause"])

    def end(self, outcome: str, cause: str | None) -> None:
        """At the latest snapshot. The last plan stays on show, since the answer to that snapshot is not played."""
        episode, at = self._episode, self._now
        assert episode
        self._is_kept = True
        del self._moments[episode.number, episode.frames]
        text = f"step {episode.steps}: {outcome} in column {int(episode.game.mario.x) // TILE_PIXELS}"
        self._say(at, text + f", cause: {cause}" * bool(cause), "g" if outcome == "won" else "r")
        self._plot(at, Overlay())
        for name in ("episode", "subtask"):
            self._log(at, f"state/{name}", rerun.StateChange(state=""))

    def note(self, episode: int, frame: int, parts: dict[str, Any]) -> None:
        """Parts of the `Overlay` that holds from this frame on."""
        if not (moment := self._moments.get((episode, frame))):
            return
        before, at = self._overlay, moment.frame
        overlay = self._overlay = before._replace(**parts)
        if (overlay.plan, overlay.chances, overlay.harms) != (before.plan, before.chances, before.harms):
            self._log(at, "map/level/plan", shapes.plan(overlay, moment.mario))
            self._plot(at, overlay)
        if overlay.objects != before.objects:
            self._log(at, "map/level/objects", shapes.objects(overlay))
        if overlay.chosen != before.chosen:
            self._log(at, "map/level/chosen", shapes.chosen(overlay))
        if overlay.label != before.label:
            self._log(at, "state/subtask", rerun.StateChange(state=overlay.label[:_MOST_LETTERS]))
        if reason := parts.get("replan_reason"):
            self._say(at, f"step {moment.step}: replan, {reason}", "l")
            self._log(at, "step/replan", rerun.Scalars(overlay.chances[0] if overlay.chances else 0))

    def note_costs(self, episode: int, frame: int, costs: CostMap) -> None:
        if (moment := self._moments.get((episode, frame))) and costs.tobytes() != self._costs:
            self._show_costs(moment.frame, costs)

    def _show_costs(self, frame: int, costs: CostMap) -> None:
        self._costs = costs.tobytes()
        self._log(frame, "map/level/cost_squares", *shapes.cost_squares(costs, self._painter.level))
        self._log(frame, "map/level/costs", shapes.cost_labels(costs))

    def _log(self, frame: int | None, path: str, *things: Any) -> None:
        for stream in self._streams:
            stream.log(frame, path, *things)

    def _say(self, frame: int, text: str, letter: str) -> None:
        self._log(frame, "log", rerun.TextLog(text[:_MOST_LETTERS], color=colour_of(letter)))

    def _plot(self, frame: int, overlay: Overlay) -> None:
        for name, values in (("success", overlay.chances), ("harm", overlay.harms)):
            if values or name in self._plotted:
                self._plotted.add(name)
                self._log(frame, f"step/{name}", rerun.Scalars(values[0] if values else math.nan))

    def _lay_out(self, episode: Episode) -> None:
        """The first level decides the size of the picture and of the map."""
        level = episode.spec.level
        self._size, self._span = view_size(level), (min(level.width, _MAP_TILES), min(level.height, _MAP_TILES))
        self._plotted: set[str] = set()
        for stream in self._streams:
            stream.lay_out(blueprint(*self._span))
        for name, letter in (("success", "g"), ("harm", "r")):
            line = rerun.SeriesLines(colors=colour_of(letter), names=name, widths=1.5, interpolation_mode="StepAfter")
            self._log(None, f"step/{name}", line)
        self._log(None, "step/replan", rerun.SeriesPoints(colors=colour_of("w"), names="replan", marker_sizes=2.5))

    def _begin(self, episode: Episode) -> None:
        if not self._episode:
            self._lay_out(episode)
        spec, at = episode.spec, self._now + _PAUSE_FRAMES
        self._episode, self._start, self._painter = episode, at - episode.frames, Painter(spec.level, self._size)
        self._overlay, self._goal = Overlay(), episode.goal
        self._trail = deque[shapes.Point](maxlen=_TRAIL_STEPS)
        self._tiles: tuple[range, bytes] | None = None
        name = f"episode {episode.number}: {spec.task}, {spec.labels.get('level') or f'id {spec.id}'}"
        self._show_costs(at, NO_COSTS)
        self._log(at, "map/level/plan", shapes.plan(self._overlay, (0, 0)))
        self._log(at, "map/level/objects", shapes.objects(self._overlay))
        self._log(at, "map/level/chosen", shapes.chosen(self._overlay))
        self._log(at, "map/level/goal", shapes.goal(episode.goal))
        self._log(at, "state/episode", rerun.StateChange(state=name))
        self._say(at, name, "b")

    def _draw_picture(self, episode: Episode) -> None:
        png = io.BytesIO()
        self._painter.game(episode.game, Marks(episode.goal)).save(png, "PNG")
        for stream in self._streams:
            stream.log_picture(self._now, png.getvalue(), episode.outcome)

    def _draw_map(self, episode: Episode, mario: shapes.Point) -> None:
        """A view in Rerun cannot follow Mario, so the level moves under it."""
        game, level, at = episode.game, episode.spec.level, self._now
        x, y = (pixels / TILE_PIXELS for pixels in mario)
        left = max(x - self._span[0] / 3, 0) if level.width > self._span[0] else 0
        top = max(min(y - self._span[1] / 2, level.height - self._span[1]), 0)
        self._log(at, "map/level", rerun.Transform3D(translation=(-left, -top, 0)))
        columns = columns_around(int(x))
        part = game.tiles[:, columns.start : columns.stop]
        if part.size and (columns, part.tobytes()) != self._tiles:
            self._tiles = columns, part.tobytes()
            self._log(at, "map/level/tiles", *shapes.tiles(part, columns.start))
        self._trail.append(mario)
        self._log(at, "map/level/trail", shapes.trail(self._trail))
        self._log(at, "map/level/bodies", shapes.bodies(game))
        if episode.goal != self._goal:
            self._goal = episode.goal
            self._log(at, "map/level/goal", shapes.goal(episode.goal))
            self._say(at, f"step {episode.steps}: the goal moved to {episode.goal}", "b")
