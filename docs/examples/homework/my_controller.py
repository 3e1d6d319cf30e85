"""A controller node: steer for the waypoint, and jump if it is higher, or level and far."""

from sensor_msgs.msg import Joy

from mario_sim.ros import topics
from mario_sim.ros.follower import Follower
from mario_sim.ros.node import spin


class Controller(Follower):
    def __init__(self):
        super().__init__("controller", topics.ACTION, inputs=[topics.WAYPOINT])
        self.follow()

    def decide(self, snapshot, header, waypoint):
        mario = snapshot.bodies[0]
        # In metres, from where he is about to be. A waypoint of NaN makes every comparison false.
        across = waypoint.point.x - (mario["x"] + 3 * mario["vx"]) / 16
        up = waypoint.point.y - 0.5 - (snapshot.height - mario["y"] / 16)
        left, right, speed = across < -0.2, across > 0.2, abs(across) > 1.5
        wants_to_jump = up > 0.5 or (up > -0.5 and speed)
        jump = wants_to_jump if mario["may_jump"] else mario["jump_counter"] > 0  # held while he rises
        return Joy(header=header, buttons=[int(key) for key in (left, right, jump, speed)])


if __name__ == "__main__":
    spin(Controller)
