"""The baseline for ROS: a bare rclpy process that answers each `ping` with a `pong`."""

import rclpy
from sensor_msgs.msg import Joy

if __name__ == "__main__":
    rclpy.init()
    node = rclpy.create_node("echo")
    node.create_subscription(Joy, "ping", node.create_publisher(Joy, "pong", 10).publish, 10)
    rclpy.spin(node)
