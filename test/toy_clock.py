"""A user's node on simulated time. Once that has come, it writes down the topic that it came by."""

from contextlib import suppress
from pathlib import Path

import rclpy
from rclpy.executors import ExternalShutdownException

with suppress(KeyboardInterrupt, ExternalShutdownException):
    rclpy.init()
    node = rclpy.create_node("watcher", parameter_overrides=[rclpy.Parameter("use_sim_time", value=True)])
    while not node.get_clock().now().nanoseconds:
        rclpy.spin_once(node, timeout_sec=0.1)
    Path("clock.tmp").write_text(node.resolve_topic_name("/clock"))
    Path("clock.tmp").rename("clock")
    rclpy.spin(node)
