"""An agent node from standard messages alone: run right, and jump at anything in the way."""

import signal
import threading

import numpy as np
import rclpy
from sensor_msgs.msg import Image, Joy

MARIO, BLOCKING = 1, [4, 5, 6, 9]  # indices into " M!$b?|127"


def answer(image: Image) -> Joy:
    tiles = np.array(image.data).reshape(image.height, image.width)
    jump = False
    for row, column in np.argwhere(tiles == MARIO):
        wall = np.isin(tiles[row, column : column + 3], BLOCKING).any()
        pit = not np.isin(tiles[row:, column : column + 6], BLOCKING).any(0).all()
        jump = bool(wall or pit)
    # The stamp says which snapshot this answers. The buttons are left, right, jump and speed.
    return Joy(header=image.header, buttons=[0, 1, int(jump), 1])


def main() -> None:
    stop = threading.Event()  # rclpy's own signal handlers raise exceptions at any line
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    rclpy.init(signal_handler_options=rclpy.SignalHandlerOptions.NO)
    node = rclpy.create_node("my_agent")
    actions = node.create_publisher(Joy, "action", 10)
    node.create_subscription(Image, "world/tiles", lambda image: actions.publish(answer(image)), 10)
    while not stop.is_set():
        rclpy.spin_once(node, timeout_sec=0.1)
    rclpy.shutdown()


if __name__ == "__main__":
    main()
