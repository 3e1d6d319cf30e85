"""A user's objective node: always six tiles further on."""

from mario_sim.ros import topics, wire
from mario_sim.ros.follower import Follower
from mario_sim.ros.node import spin


class Onward(Follower):
    def __init__(self):
        super().__init__("objective", topics.OBJECTIVE)
        self.follow()

    def decide(self, snapshot, header):
        return wire.cell_to_stamped((snapshot.mario_cell[0] + 6, 12), snapshot.height, header)


if __name__ == "__main__":
    spin(Onward)
