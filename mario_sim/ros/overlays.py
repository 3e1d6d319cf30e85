"""Telling viewers what an agent has in mind, and hearing it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path

from mario_sim.agent import Overlay
from mario_sim.cost_map import cost_map_of
from mario_sim.errors import InputError
from mario_sim.ros import topics, wire
from mario_sim.ros.cost_cloud import costs_from_cloud, costs_to_cloud
from mario_sim.ros.markers import overlay_markers
from mario_sim.ros.node import IDLE_SECONDS, MarioNode
from mario_sim.snapshot import Snapshot
from mario_sim.tiles import Cell

if TYPE_CHECKING:
    from mario_sim.spectator import Spectator
    from mario_sim.tasks.episode import Episode

_MOST_STAMPS = 1000


class _CostPublisher:
    def __init__(self, node: MarioNode) -> None:
        self._publisher = topics.COSTS.publisher(node)
        self._asked: Snapshot | None = None
        self._told: tuple[int, bytes] | None = None

    def tell(self, stage: Any, snapshot: Snapshot, header: Any) -> None:
        if snapshot is self._asked or not self._publisher.get_subscription_count():
            return
        self._asked, costs = snapshot, cost_map_of(stage, snapshot)
        if (news := (snapshot.episode, costs.tobytes()) if len(costs) else None) != self._told:
            self._told = news
            self._publisher.publish(costs_to_cloud(costs, snapshot.height, header))


class OverlayPublisher:
    """Tells viewers what an agent has in mind, while there are any. Nodes of one graph tell of different `parts`."""

    def __init__(self, node: MarioNode, parts: Sequence[str] = Overlay._fields) -> None:
        self._parts = parts
        self._overlays, self._markers = topics.OVERLAY.publisher(node), topics.MARKERS.publisher(node)
        self._costs = _CostPublisher(node) if "plan" in parts else None
        self._latest: tuple[Overlay, Snapshot, Any] | None = None
        self._stage: Any = None
        self._told: tuple[int, int | None, Overlay] | None = None
        self._drawn: Any = None
        node.create_timer(IDLE_SECONDS, self._catch_up)  # for viewers that come while the world stands still

    def publish(self, overlay: Overlay, snapshot: Snapshot, header: Any, stage: Any = None) -> None:
        """`stage` is the one that decided, and is asked for its costs."""
        self._latest, self._stage = (overlay, snapshot, header), stage
        self._catch_up()

    def _catch_up(self) -> None:
        if self._latest:
            self.tell(*self._latest)

    def tell(self, overlay: Overlay, snapshot: Snapshot, header: Any) -> None:
        """Publish whatever has a subscriber, and has not been published yet."""
        if self._costs:
            self._costs.tell(self._stage, snapshot, header)
        news = snapshot.episode, snapshot.step if overlay.replan_reason else None, overlay  # every replan is news
        if self._overlays.get_subscription_count() and news != self._told:
            self._told = news
            self._overlays.publish(wire.overlay_to_string(overlay, self._parts, snapshot.episode, snapshot.frame))
        if (viewers := self._markers.get_subscription_count()) and (viewers, header) != self._drawn:
            self._drawn = viewers, header
            self._markers.publish(overlay_markers(overlay, self._parts, snapshot, header))


class PlanPublisher(OverlayPublisher):
    """Also publishes `plan`, and names any failure on `diagnostics`."""

    def __init__(self, node: MarioNode, parts: Sequence[str]) -> None:
        super().__init__(node, parts)
        self._node, self._plans, self._diagnostics = (
            node,
            topics.PLAN.publisher(node),
            topics.DIAGNOSTICS.publisher(node),
        )
        self._plan: tuple[int, tuple[Cell, ...]] | None = None
        self._failure: str | None = None

    def tell(self, overlay: Overlay, snapshot: Snapshot, header: Any) -> None:
        if self._plans.get_subscription_count() and (snapshot.episode, overlay.plan) != self._plan:
            self._plan = snapshot.episode, overlay.plan
            poses = [PoseStamped(header=header) for _ in overlay.plan]
            for pose, cell in zip(poses, overlay.plan, strict=True):
                pose.pose.position = wire.cell_to_point(cell, snapshot.height)
            self._plans.publish(Path(header=header, poses=poses))
        if overlay.label != self._failure:
            self._failure = overlay.label
            self._diagnostics.publish(wire.failure_to_diagnostics("planner", overlay.label, header))
            if overlay.label:
                self._node.warn(f"planning failed: {overlay.label}")
        super().tell(overlay, snapshot, header)


class OverlayListener:
    """Passes overlays and costs on to a spectator. It subscribes only to those that the spectator shows."""

    def __init__(self, node: MarioNode, spectator: "Spectator") -> None:
        self._node, self._spectator = node, spectator
        self._steps: dict[int, tuple[int, int, int]] = {}
        """The episode, the frame and the level's height, by stamp."""
        if spectator.wants_overlays:
            topics.OVERLAY.subscribe(node, self._on_overlay)
        if spectator.wants_costs:
            topics.COSTS.subscribe(node, self._on_costs)

    def expect(self, stamp: int, episode: "Episode") -> None:
        """Call for each snapshot: costs tell their step only by its stamp."""
        if self._spectator.wants_costs:
            self._steps[stamp] = episode.number, episode.frames, episode.spec.level.height
            if len(self._steps) > _MOST_STAMPS:
                del self._steps[next(iter(self._steps))]

    def _on_overlay(self, message: Any) -> None:
        try:
            self._spectator.note(*wire.overlay_from_string(message))
        except InputError as error:
            self._node.warn(f"ignored an overlay: {error}")

    def _on_costs(self, cloud: Any) -> None:
        try:
            if not (step := self._steps.get(wire.stamp_of(cloud))):
                raise InputError("their stamp is not that of a recent snapshot")
            episode, frame, height = step
            self._spectator.note_costs(episode, frame, costs_from_cloud(cloud, height))
        except InputError as error:
            self._node.warn(f"ignored costs: {error}")
