"""A planner node: the route to the goal with the fewest hops between places to stand."""

from collections import deque

from mario_sim.agent import Overlay
from mario_sim.ros import topics, wire
from mario_sim.ros.follower import Follower
from mario_sim.ros.node import spin
from mario_sim.ros.overlays import OverlayPublisher
from mario_sim.tiles import SOLID, standing_cells


def can_hop(solid, start, end, climb):
    """By a way that is clear: up, then across, then down."""
    (column, row), (end_column, end_row) = start, end
    top, (left, right) = min(row, end_row), sorted((column, end_column))
    if not (0 < right - left <= 3 and row - end_row <= climb):
        return False
    way = solid[top:row, column], solid[top, left : right + 1], solid[top:end_row, end_column]
    return not any(part.any() for part in way)


def routes_to(goal, tiles, climb):
    """For each place, the waypoints from there. The search is breadth first, from the goal."""
    solid, places = SOLID[tiles], [(int(x), int(y)) for y, x in zip(*standing_cells(tiles).nonzero(), strict=True)]
    routes, frontier = {goal: ()}, deque([goal])
    while frontier:
        end = frontier.popleft()
        for start in places:
            if start not in routes and can_hop(solid, start, end, climb):
                routes[start] = (end, *routes[end])
                frontier.append(start)
    return routes


class Planner(Follower):
    def __init__(self):
        super().__init__("planner", topics.WAYPOINT)
        self.climb = self.declare_parameter("climb", 6).value  # rows that a jump is believed to rise
        self.viewers = OverlayPublisher(self)
        self.quest = None
        self.follow()

    def decide(self, snapshot, header):
        if self.quest != (snapshot.episode, snapshot.goal):
            self.quest, self.route = (snapshot.episode, snapshot.goal), ()
            self.routes = routes_to(snapshot.goal, snapshot.tiles, self.climb)
        if snapshot.bodies[0]["on_ground"] or not self.route:
            self.route = self.routes.get(snapshot.mario_cell, self.route)
        self.viewers.publish(Overlay(plan=self.route, chances=(1.0,) * len(self.route)), snapshot, header)
        return wire.cell_to_stamped(self.route[0] if self.route else None, snapshot.height, header)


if __name__ == "__main__":
    spin(Planner)
