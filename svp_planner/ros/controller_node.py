"""The controller node: snapshots and `waypoint` in, `action` out."""

from typing import Any

from mario_sim.controls import ACTION_KEYS
from mario_sim.ros import topics, wire
from mario_sim.ros.follower import Follower
from mario_sim.snapshot import Snapshot
from svp_planner.controller import Controller
from svp_planner.ros.settings import Networks


class ControllerNode(Follower):
    models = (Networks,)
    task = "navigation"

    def __init__(self) -> None:
        super().__init__("controller", topics.ACTION, [topics.WAYPOINT])
        networks = self.declare(Networks)
        self._controller = Controller(networks.load("skill"))
        self._controller.warm_up()
        self.follow()

    def decide(self, snapshot: Snapshot, header: Any, *inputs: Any) -> Any:
        action = self._controller.act(snapshot, wire.cell_from_point(inputs[0].point, snapshot.height))
        return wire.keys_to_joy(int(ACTION_KEYS[action]), header)
