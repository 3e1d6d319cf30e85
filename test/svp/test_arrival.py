"""The rule of arriving at a waypoint, here the cell from (32, 48) to (48, 64)."""

import pytest

from svp_planner.arrival import STRICT, GoalType, Tolerance, has_arrived

LENIENT = Tolerance(landing_speed=20.0, rows_above=2)


@pytest.mark.parametrize(
    ("goal_type", "before", "now", "vx", "on_ground", "strictly", "leniently"),
    [
        (GoalType.TOUCH, (20.0, 60.0), (60.0, 60.0), 10.0, False, True, True),
        (GoalType.TOUCH, (20.0, 20.0), (60.0, 20.0), 10.0, False, False, True),
        (GoalType.TOUCH, (20.0, 70.0), (60.0, 70.0), 10.0, False, False, False),
        (GoalType.LAND, (30.0, 63.0), (40.0, 63.0), 2.0, True, True, True),
        (GoalType.LAND, (10.0, 63.0), (40.0, 63.0), 8.0, True, False, True),
        (GoalType.LAND, (30.0, 55.0), (40.0, 55.0), 2.0, False, False, False),
        (GoalType.LAND, (40.0, 63.0), (50.0, 63.0), 2.0, True, False, False),
    ],
)
def test_arriving(goal_type, before, now, vx, on_ground, strictly, leniently):
    found = [has_arrived(goal_type.value, (2, 3), before, now, vx, on_ground, each) for each in (STRICT, LENIENT)]
    assert found == [strictly, leniently]
