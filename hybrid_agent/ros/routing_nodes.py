"""`hybrid`'s planner node and controller node: SVP's, with `objective` as one more input."""

from typing import Any

from hybrid_agent.agent import Control, Weights
from hybrid_agent.recipe import PLANNING
from hybrid_agent.routing import CourseController, CoursePlanner
from mario_sim.agent import PLAN_PARTS
from mario_sim.controls import ACTION_KEYS
from mario_sim.ros import topics, wire
from mario_sim.ros.follower import Follower
from mario_sim.snapshot import Snapshot
from svp_planner.recipes import Planning
from svp_planner.ros.planner_node import PlanPublisher


class CoursePlannerNode(Follower):
    models = (Weights, Planning)
    task = "competition"

    def __init__(self) -> None:
        super().__init__("planner", topics.WAYPOINT, [topics.OBJECTIVE])
        self._planner = CoursePlanner(self.declare(Weights).load("estimator"), self.declare(Planning, PLANNING))
        self._plans = PlanPublisher(self, PLAN_PARTS)
        self._planner.warm_up()
        self.follow()

    def decide(self, snapshot: Snapshot, header: Any, *inputs: Any) -> Any:
        waypoint = self._planner.decide(snapshot, wire.cell_from_point(inputs[0].point, snapshot.height))
        self._plans.publish(self._planner.overlay, snapshot, header)
        return wire.cell_to_stamped(waypoint, snapshot.height, header)


class CourseControllerNode(Follower):
    models = (Control,)
    task = "competition"

    def __init__(self) -> None:
        super().__init__("controller", topics.ACTION, [topics.WAYPOINT, topics.OBJECTIVE])
        control = self.declare(Control)
        self._controller = CourseController(control.load("skill"), control.caution)
        self.follow()

    def decide(self, snapshot: Snapshot, header: Any, *inputs: Any) -> Any:
        waypoint, objective = (wire.cell_from_point(message.point, snapshot.height) for message in inputs)
        return wire.keys_to_joy(int(ACTION_KEYS[self._controller.act(snapshot, waypoint, objective)]), header)
