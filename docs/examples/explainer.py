class Explainer:
    """A planner that heads five tiles to the right, and says why."""

    replan_reason = ""

    def decide(self, snapshot):
        column, row = snapshot.mario_cell
        if snapshot.step == 0:
            self.replan_reason = "start"
        else:
            self.replan_reason = "passed it" if column >= self.waypoint[0] else ""
        if self.replan_reason:
            self.waypoint = column + 5, row
        self.goal_column = snapshot.goal[0]
        return self.waypoint

    def costs_to_goal(self, columns):
        return {(column, self.waypoint[1]): abs(self.goal_column - column) for column in columns}
