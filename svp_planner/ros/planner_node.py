"""The planner node: snapshots in; `waypoint` out at each step, and `plan` when it changes."""

from typing import Any

from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path

from mario_sim.errors import InputError
from mario_sim.ros import topics, wire
from mario_sim.ros.follower import Follower, OverlayPublisher
from mario_sim.snapshot import Snapshot
from mario_sim.tiles import Cell
from svp_planner.planner import Planner
from svp_planner.recipes import PLANNING, Planning
from svp_planner.ros.settings import Networks


class PlannerNode(Follower):
    models = (Networks, Planning)

    def __init__(self) -> None:
        super().__init__("planner", topics.WAYPOINT)
        networks = self.declare(Networks)
        self._planner = Planner(networks.agent, networks.weights, self.declare(Planning, PLANNING[networks.agent]))
        self._plans, self._diagnostics = topics.PLAN.publisher(self), topics.DIAGNOSTICS.publisher(self)
        self._viewers = OverlayPublisher(self)
        self._plan: tuple[int, tuple[Cell, ...]] | None = None
        self._failure = ""
        self._planner.warm_up()
        self.follow()

    def decide(self, snapshot: Snapshot, header: Any, *inputs: Any) -> Any:
        if snapshot.task != "navigation":
            raise InputError(f"the planner plays the navigation task, and the simulator's is {snapshot.task}")
        waypoint, overlay = self._planner.decide(snapshot), self._planner.overlay
        if (snapshot.episode, overlay.plan) != self._plan:
            self._plan = snapshot.episode, overlay.plan
            poses = [PoseStamped(header=header) for _ in overlay.plan]
            for pose, cell in zip(poses, overlay.plan, strict=True):
                pose.pose.position = wire.cell_to_point(cell, snapshot.height)
            self._plans.publish(Path(header=header, poses=poses))
        if overlay.label != self._failure:
            self._failure = overlay.label
            self._diagnostics.publish(wire.failure_to_diagnostics("planner", overlay.label, header))
            if overlay.label:
                self.warn(f"{overlay.label} to the goal at column {snapshot.goal and snapshot.goal[0]}")
        self._viewers.publish(overlay, snapshot, header)
        return wire.cell_to_stamped(waypoint, snapshot.height, header)
