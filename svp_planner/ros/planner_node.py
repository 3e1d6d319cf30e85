"""The planner node: snapshots in; `waypoint` out at each step, and `plan` when it changes."""

from collections.abc import Sequence
from typing import Any

from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path

from mario_sim.agent import PLAN_PARTS, Overlay
from mario_sim.ros import topics, wire
from mario_sim.ros.follower import Follower, OverlayPublisher
from mario_sim.ros.node import MarioNode
from mario_sim.snapshot import Snapshot
from mario_sim.tiles import Cell
from svp_planner.planner import Planner
from svp_planner.recipes import PLANNING, Planning
from svp_planner.ros.settings import Networks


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


class PlannerNode(Follower):
    models = (Networks, Planning)
    task = "navigation"

    def __init__(self) -> None:
        super().__init__("planner", topics.WAYPOINT)
        networks = self.declare(Networks)
        self._planner = Planner(networks.load("estimator"), self.declare(Planning, PLANNING[networks.agent]))
        self._plans = PlanPublisher(self, (*PLAN_PARTS, "label"))
        self._planner.warm_up()
        self.follow()

    def decide(self, snapshot: Snapshot, header: Any, *inputs: Any) -> Any:
        waypoint = self._planner.decide(snapshot)
        self._plans.publish(self._planner.overlay, snapshot, header)
        return wire.cell_to_stamped(waypoint, snapshot.height, header)
