"""The moves and the routes that `hybrid` plans over on the whole game."""

import numpy as np
import pytest

from hybrid_agent.platformer.moves import ANY_ROW, LAST_RESORT
from hybrid_agent.platformer.roadmap import Roadmap
from mario_sim import Level, solve
from mario_sim.snapshot import BODY


def located(level, big=False, at=None, roadmap=None):
    mario = np.zeros(1, BODY)[0]
    mario["x"], mario["y"], mario["on_ground"] = *(at or level.start), True
    roadmap = roadmap or Roadmap(level.goal or (level.exit, ANY_ROW))
    return roadmap if roadmap.locate(np.ascontiguousarray(level.tiles), mario, big) else None


def waypoints(roadmap):
    return [waypoint for _, waypoint in roadmap.steps(1000)]


def is_plain(text, big=False):
    """There is a route, with no last resort on it."""
    level = Level.parse(text)
    roadmap = located(level, big)
    return bool(roadmap) and roadmap.cost < level.width + LAST_RESORT / 2


def gap(width, rise=0, ceiling=None):
    rows = [[*"-" * (width + 14)] for _ in range(14)]
    rows[9][1] = "M"
    for row in range(10, 14):
        rows[row][:8] = "X" * 8
    for row in range(10 - rise, 14):
        rows[row][-6:] = "X" * 6
    for row in range(10 - ceiling if ceiling else 0):
        rows[row] = "#" * (width + 14)
    return "\n".join(map("".join, rows))


@pytest.mark.parametrize(("rise", "ceiling"), [(0, None), (2, None), (4, None), (-3, None), (0, 3)])
def test_the_widest_gap_is_within_a_tile_of_the_engines(rise, ceiling):
    ours = max(width for width in range(1, 15) if is_plain(gap(width, rise, ceiling)))
    assert solve(Level.parse(gap(ours, rise, ceiling))).won
    assert not solve(Level.parse(gap(ours + 2, rise, ceiling)), budget=100_000).won


def test_a_low_ceiling_shortens_a_jump():
    assert [is_plain(gap(5, ceiling=ceiling)) for ceiling in (2, 4)] == [False, True]


def test_a_wall_of_five_is_a_last_resort_and_a_gap_after_no_run_up_is_dearer():
    assert [is_plain(gap(0, rise)) for rise in (4, 5)] == [True, False]
    short = gap(8).replace("X" * 8, "-------X")
    assert located(Level.parse(short), at=(120, 159)).cost > located(Level.parse(gap(8)), at=(120, 159)).cost + 3


def test_big_mario_does_not_fit_a_low_corridor():
    corridor = "##########\n" * 2 + "---#######\n-M--------\nXXXXXXXXXX"
    assert (is_plain(corridor), is_plain(corridor, big=True)) == (True, False)


def test_a_platform_is_entered_from_below_and_a_hidden_block_is_not():
    shaft = "#-+-#\n##%##\n##{}##\n##M##\n#####"
    assert waypoints(located(Level.parse(shaft.format("-")))) == [(2, 0)]
    assert not located(Level.parse(shaft.format("2")))


TWO_WAYS = """
------------------------
------------------------
------------------------
--------%%%%%%%%--------
------------------------
------------------------
-M----------------------
XXXXXXXXXX----XXXXXXXXXX
"""


def test_a_step_that_fails_gives_way_to_another_route():
    level = Level.parse(TWO_WAYS)
    roadmap = located(level)
    assert {row for _, row in waypoints(roadmap)} == {6}
    for _ in range(6):
        for step in [step for step in roadmap.steps(9) if step[0][0] < 10 < step[1][0] and step[1][1] == 6]:
            roadmap.surcharge(step, 40, "stalled")
        located(level, roadmap=roadmap)
    assert 2 in {row for _, row in waypoints(roadmap)}


def dead_end(length):
    """The way on starts at the far left, on the upper floor."""
    rows = ["#" * (length + 9), "-" * (length + 9), "-" * (length + 9), "----" + "#" * (length + 5)]
    rows += ["-" * length + "#" * 9, "-" * (length - 2) + "M-" + "#" * 9, "#" * (length + 9)]
    return Level.parse("\n".join(rows))


@pytest.mark.parametrize("length", [30, 1500])
def test_a_route_leads_back_out_of_a_dead_end_of_any_length(length):
    columns = [column for column, _ in waypoints(located(dead_end(length)))]
    turn = columns.index(min(columns))
    assert (columns[:turn], columns[turn:]) == (sorted(columns[:turn], reverse=True), sorted(columns[turn:]))
    assert (columns[turn] < 4, columns[-1]) == (True, length + 8)


def test_a_long_level_is_surveyed_only_out_to_a_horizon_that_moves_on():
    level = Level.parse("-" * 20_000 + "\n" + "X" * 20_000)
    roadmap = located(level)
    assert waypoints(roadmap)[-1][0] < 500
    assert 9_300 < waypoints(located(level, at=(16 * 9_000, 15), roadmap=roadmap))[-1][0] < 9_500
