"""A node as a user would write it, with a parameter, and a save that takes a while."""

import time
from contextlib import suppress
from pathlib import Path

import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs.msg import Joy


def answer(status):
    if status.status[0].message != "playing" and not Path("node_saved").exists():
        time.sleep(6)
        Path("node_saved").write_text(str(look))
    actions.publish(Joy(header=status.header, buttons=[0, 1, 0, 0]))


rclpy.init()
node = rclpy.create_node("toy")
look = node.declare_parameter("look", 0).value
actions = node.create_publisher(Joy, "action", 10)
node.create_subscription(DiagnosticArray, "world/status", answer, 10)
with suppress(Exception):  # rclpy has several for being stopped
    while rclpy.ok():
        rclpy.spin_once(node, timeout_sec=0.1)
