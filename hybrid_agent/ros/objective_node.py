"""The objective node: snapshots in, `objective` out."""

from typing import Any

from hybrid_agent.agent import Weights
from hybrid_agent.objective import Objective
from mario_sim.agent import OBJECT_PARTS
from mario_sim.ros import topics, wire
from mario_sim.ros.follower import Follower, OverlayPublisher
from mario_sim.snapshot import Snapshot


class ObjectiveNode(Follower):
    models = (Weights,)
    task = "competition"

    def __init__(self) -> None:
        super().__init__("objective", topics.OBJECTIVE)
        self._objective = Objective.load(self.declare(Weights).folder)
        self._viewers = OverlayPublisher(self, OBJECT_PARTS)
        self.follow()

    def decide(self, snapshot: Snapshot, header: Any, *inputs: Any) -> Any:
        objective = self._objective.decide(snapshot)
        self._viewers.publish(self._objective.overlay, snapshot, header)
        return wire.cell_to_stamped(objective, snapshot.height, header)
