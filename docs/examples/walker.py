from mario_sim.controls import IDLE, action_index
from mario_sim.snapshot import Snapshot
from mario_sim.tiles import Cell, feet_in


class Walker:
    """It never runs. It jumps at whatever is above it or far away, and brakes as it comes near."""

    independent_episodes = True

    def __init__(self, foresight: float = 4) -> None:
        self.foresight = foresight

    def act(self, snapshot: Snapshot, waypoint: Cell | None) -> int:
        if waypoint is None:
            return IDLE
        mario, (x, y) = snapshot.bodies[0], feet_in(waypoint)
        gap = x - mario["x"] - self.foresight * mario["vx"]
        direction = 0 if abs(gap) < 5 else 1 if gap > 0 else -1
        wants_height = y < mario["y"] - 8 or (abs(gap) > 24 and y < mario["y"] + 24)
        return action_index(direction, jump=bool(wants_height and (mario["may_jump"] or mario["jump_counter"] > 0)))
