from mario_sim.agent_spec import AgentSpec, Stage
from mario_sim.controls import action_index
from mario_sim.snapshot import Snapshot
from mario_sim.tiles import Cell, standing_cells


class NextFooting:
    def __init__(self, ahead: int = 3) -> None:
        self.ahead = ahead

    def decide(self, snapshot: Snapshot) -> Cell | None:
        first = snapshot.mario_cell[0] + self.ahead
        columns, rows = standing_cells(snapshot.tiles)[:, first:].T.nonzero()
        return (first + int(columns[0]), int(rows[0])) if len(columns) else None


class Leaper:
    def act(self, snapshot: Snapshot, waypoint: Cell | None) -> int:
        mario, (column, row) = snapshot.bodies[0], snapshot.mario_cell
        needs_jump = waypoint is not None and (waypoint[1] < row or waypoint[0] > column + 3)
        return action_index(1, jump=bool((needs_jump and mario["may_jump"]) or mario["vy"] < 0), speed=True)


AGENT = AgentSpec(("platformer", "sprint:Sprint"), (Stage("planner", NextFooting), Stage("controller", Leaper)))
