"""What `hybrid`'s planners tell viewers."""

import pytest

from mario_bringup.pipeline import make_agent
from mario_sim import Level
from mario_sim.cost_map import cost_map_of
from mario_sim.errors import InputError
from mario_sim.tasks.episode import Episode, play
from mario_sim.tasks.spec import EpisodeSpec


def watched(agent, spec):
    """The result, and each step's snapshot, reason and costs."""
    steps = []

    def watch(snapshot):
        steps.append((snapshot, agent.overlay.replan_reason, cost_map_of(agent.stages["planner"], snapshot)))

    return play(agent, Episode(spec), watch), steps


def test_on_a_very_long_level_the_costs_stay_near_mario_and_looking_changes_nothing():
    level = Level.parse("-" * 20_000 + "\n" * 6 + "-" * 10_000 + "M\n" + "X" * 20_000)
    agent, spec = make_agent("hybrid", task="platformer"), EpisodeSpec.of("platformer", level, limit=700)
    result, steps = watched(agent, spec)
    assert result == play(agent, Episode(spec))
    assert [reason for _, reason, _ in steps if reason][:2] == ["start", "horizon_moved"]
    for snapshot, _, costs in steps:
        columns, rows, values = costs.T
        assert len(costs) == 96
        assert columns[0] + 32 <= snapshot.mario_cell[0] <= columns[-1] - 32
        assert set(rows) == {6}
        assert all(values[1:] < values[:-1])


@pytest.mark.parametrize(("task", "reason"), [("platformer", "harm_ahead"), ("competition", "detour")])
def test_a_hard_course_gives_reasons_to_replan(task, reason):
    agent, spec = make_agent("hybrid", task=task), EpisodeSpec.of(task, Level.generate(1, 12))
    result, steps = watched(agent, spec)
    assert result == play(agent, Episode(spec))
    assert 0 < sum(given == reason for _, given, _ in steps) < len(steps) / 4
    maps = [(snapshot.mario_cell[0], costs[:, 0]) for snapshot, given, costs in steps if given == reason and len(costs)]
    assert maps[-1][0] > 32
    assert all(min(abs(columns - column)) < 12 for column, columns in maps)


@pytest.mark.parametrize("offered", [None, [(1, 2, 3)], {1: 2}, {(1, 2): "far"}])
def test_costs_of_another_shape_are_refused(offered):
    planner = type("Mine", (), {"costs_to_goal": lambda *_: offered})()
    snapshot = Episode(EpisodeSpec.of("platformer", Level.generate())).snapshot()
    with pytest.raises(InputError, match=r"Mine.costs_to_goal must return \{\(column, row\): cost\}"):
        cost_map_of(planner, snapshot)
    offered = {(1, 2): 3, (2, 2): float("inf"), (500, 2): 1}
    assert cost_map_of(planner, snapshot).tolist() == [[1, 2, 3]]
