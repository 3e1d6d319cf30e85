"""Send Mario to some places, one after another: python tour.py 20,14 5,14"""

import sys
from contextlib import suppress

import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PointStamped
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from rclpy.publisher import Publisher
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.utilities import remove_ros_args


def is_heard(node: Node, goals: Publisher) -> bool:
    """A goal is lost if it is sent before the simulator has been found."""
    names = [each.node_name for each in node.get_subscriptions_info_by_topic(goals.topic_name)]
    return "simulator" in names and goals.get_subscription_count() >= len(names)


def main() -> None:
    rclpy.init()
    node, results = rclpy.create_node("tour"), list[DiagnosticArray]()
    latched = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    node.create_subscription(DiagnosticArray, "goal_result", results.append, latched)
    goals = node.create_publisher(PointStamped, "clicked_point", 10)
    while not is_heard(node, goals):
        rclpy.spin_once(node, timeout_sec=0.1)
    for place in remove_ros_args(sys.argv)[1:]:
        goal = PointStamped()
        goal.header.stamp = node.get_clock().now().to_msg()  # its result comes with the same header
        goal.point.x, goal.point.y = map(float, place.split(","))
        goals.publish(goal)
        while not (ours := [result for result in results if result.header == goal.header]):
            rclpy.spin_once(node, timeout_sec=0.1)
        print(place, ours[0].status[0].message, flush=True)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        main()
