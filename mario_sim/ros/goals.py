"""Goals that a person or a client gives, and the one result that each gets."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from geometry_msgs.msg import Point

from mario_sim.errors import InputError
from mario_sim.ros import topics, wire
from mario_sim.ros.node import MarioNode, is_delivered
from mario_sim.ros.snapshot_codec import FRAME
from mario_sim.tasks.episode import Episode
from mario_sim.tiles import SOLID, Cell, Grid, Tile, standing_cells

_DELIVERY_SECONDS = 5.0


def goal_at(point: Point, frame: str, tiles: Grid) -> Cell:
    """The place to stand at a point, or below it. The message of an `InputError` is the name of the failure."""
    cell = wire.cell_from_point(point, len(tiles))
    if cell is None or frame not in ("", FRAME):
        raise InputError("goal_malformed")
    column, row = cell
    if not (0 <= column < tiles.shape[1] and 0 <= row < len(tiles)):
        raise InputError("goal_off_map")
    if SOLID[tiles[row, column]] or tiles[row, column] == Tile.BURIED:
        raise InputError("goal_occupied")
    floors = np.flatnonzero(standing_cells(tiles[row:, column : column + 1]))
    if not len(floors):
        raise InputError("goal_over_pit")
    return column, row + int(floors[0])


class _Goal(NamedTuple):
    header: Any
    point: Point
    cell: Cell | None = None


class Goals:
    """At most one goal is open at a time. `tell` is given the failure for which a goal is refused, or else ""."""

    def __init__(self, node: MarioNode, tell: Callable[[str], None], are_fixed: bool) -> None:
        self._node, self._tell, self._are_fixed = node, tell, are_fixed
        self._results = topics.GOAL_RESULT.publisher(node)
        self._open: _Goal | None = None
        self.waiting: Cell | None = None
        """The open goal, until an episode has it."""
        topics.GOAL_POSE.subscribe(node, lambda pose: self._on_goal(_Goal(pose.header, pose.pose.position)))
        topics.CLICKED_POINT.subscribe(node, lambda point: self._on_goal(_Goal(point.header, point.point)))

    def begin(self, episode: Episode, is_for_the_goal: bool) -> None:
        if not is_for_the_goal:
            self._close("cancelled")
        self._episode, self.waiting = episode, None

    def after_step(self) -> None:
        if not self._open:
            return
        episode = self._episode
        if self.waiting and episode.outcome == "playing":
            if self.waiting != episode.goal:  # a bag would not show the same one again, nor so its fresh time limit
                episode.move_goal(self.waiting)
            self.waiting = None
        elif episode.outcome != "playing" and self._open.cell == episode.goal:
            is_there = episode.snapshot().mario_cell == episode.goal
            self._close(episode.outcome if episode.outcome != "won" else "reached" if is_there else "left_by_exit")

    def end(self) -> None:
        self._close("cancelled")
        is_delivered(self._results, _DELIVERY_SECONDS)

    def _on_goal(self, goal: _Goal) -> None:
        try:
            if self._are_fixed or not self._episode.takes_goals:
                raise InputError("goal_fixed" if self._are_fixed else "goal_not_in_this_task")
            cell = goal_at(goal.point, goal.header.frame_id, self._episode.game.tiles)
        except InputError as failure:
            self._node.warn(f"ignored a goal: {failure}")
            self._answer(goal, str(failure))
            self._tell(str(failure))
            return
        self._close("replaced")
        self._open, self.waiting = goal._replace(cell=cell), cell
        self._tell("")

    def _close(self, result: str) -> None:
        if self._open:
            self._answer(self._open, result)
        self._open = self.waiting = None

    def _answer(self, goal: _Goal, result: str) -> None:
        facts = {"x": goal.point.x, "y": goal.point.y, "goal": "{} {}".format(*goal.cell) if goal.cell else ""}
        facts |= {"episode": self._episode.number, "step": self._episode.steps}
        self._results.publish(wire.report_to_diagnostics("goal", result, result == "reached", goal.header, facts))
