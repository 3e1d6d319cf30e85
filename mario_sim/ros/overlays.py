"""Telling viewers what an agent has in mind."""

from collections.abc import Sequence
from typing import Any

from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path

from mario_sim.agent import Overlay
from mario_sim.ros import topics, wire
from mario_sim.ros.markers import overlay_markers
from mario_sim.ros.node import IDLE_SECONDS, MarioNode
from mario_sim.snapshot import Snapshot
from mario_sim.tiles import Cell


class OverlayPublisher:
    """Tells viewers what an agent has in mind, while there are any. Nodes of one graph tell of different `parts`."""

    def __init__(self, node: MarioNode, parts: Sequence[str] = Overlay._fields) -> None:
        self._parts = parts
        self._overlays, self._markers = topics.OVERLAY.publisher(node), topics.MARKERS.publisher(node)
        self._latest: tuple[Overlay, Snapshot, Any] | None = None
        self._told: tuple[int, Overlay] | None = None
        self._drawn: Any = None
        node.create_timer(IDLE_SECONDS, self._catch_up)  # for viewers that come while the world stands still

    def publish(self, overlay: Overlay, snapshot: Snapshot, header: Any) -> None:
        self._latest = overlay, snapshot, header
        self._catch_up()

    def _catch_up(self) -> None:
        if self._latest:
            self.tell(*self._latest)

    def tell(self, overlay: Overlay, snapshot: Snapshot, header: Any) -> None:
        """Publish whatever has a subscriber, and has not been published yet."""
        if self._overlays.get_subscription_count() and (snapshot.episode, overlay) != self._told:
            self._told = snapshot.episode, overlay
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
        self._failure = ""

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
