from mario_sim.controls import action_index
from mario_sim.snapshot import Snapshot


class Hopper:
    task = "competition"

    def __init__(self, reach: float = 48) -> None:
        self.reach = reach

    def act(self, snapshot: Snapshot) -> int:
        mario, others = snapshot.bodies[0], snapshot.bodies[1:]
        danger = any(abs(others["x"] - mario["x"]) < self.reach)
        return action_index(1, jump=bool(danger or mario["vx"] < 1), speed=True)
