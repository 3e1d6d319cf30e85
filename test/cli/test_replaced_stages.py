"""`--planner` and `--controller`."""

import json
from pathlib import Path

import pytest
from command import ROOT, mario_here, results_in

from mario_bringup.agents import AgentError
from mario_bringup.pipeline import make_agent
from mario_sim.errors import InputError

pytestmark = pytest.mark.usefixtures("here")


def played(*arguments):
    world = "--level", "meadow", "--time-limit", 3
    mario_here("run", *arguments, *world, "--in-process", "--fast", "--out", "out.jsonl", "--overwrite")
    return results_in(Path("out.jsonl"))[0]


def test_a_result_says_which_class_played():
    ours, theirs = played("svp"), played("svp", "--controller", "walker:Walker", "--set", "foresight=2")
    assert all(int(keys, 16) < 8 for keys in theirs["keys"])
    assert not all(int(keys, 16) < 8 for keys in ours["keys"])
    assert (theirs["agent"], theirs["settings"]) == ("svp", {"controller": "walker:Walker", "foresight": 2})
    assert (theirs["weights"], bool(theirs["code"]), ours["code"]) == (ours["weights"], True, None)
    assert played("svp", "--controller", "walker:Walker", "--planner", "toys:Ahead")["weights"] is None


@pytest.mark.parametrize("agent", [["svp"], ["hybrid"], ["hybrid", "--task", "competition"]], ids=" ".join)
def test_our_controller_follows_their_planner_and_theirs_follows_ours(agent):
    def rightward(*options):
        return sum((int(keys, 16) & 3 == 2) - (int(keys, 16) & 3 == 1) for keys in played(*options)["keys"])

    ahead, far_behind = (rightward(*agent, "--planner", "toys:Ahead", "--set", f"tiles={n}") for n in (3, -9000))
    assert ahead > max(far_behind, 20)
    assert rightward(*agent, "--controller", "walker:Walker") > 5


def test_files_and_options_choose_the_same_class_with_the_same_settings():
    expected = played("svp", "--controller", "walker:Walker", "--set", "foresight=40")
    assert expected["keys"] != played("svp", "--controller", "walker:Walker")["keys"]
    Path("mine.yaml").write_text(
        (ROOT / "config/svp.yaml").read_text() + "    foresight: 40\n    controller: walker:Walker\n"
    )
    assert played("mine.yaml") == expected
    Path("params.yaml").write_text(json.dumps({"controller": {"ros__parameters": {"foresight": 40}}}))
    assert played("svp", "--params-file", "params.yaml", "--controller", "walker:Walker") == expected
    assert played("mine.yaml", "--set", "controller=null")["keys"] == played("svp")["keys"]


def test_only_the_class_can_say_that_its_episodes_are_independent():
    assert make_agent("svp", {"planner": "toys:Ahead"}).independent_episodes is None
    assert make_agent("svp", {"controller": "walker:Walker"}).independent_episodes


def test_a_fault_in_the_class_keeps_its_traceback():
    with pytest.raises(AgentError, match="toys:Careless raised FileNotFoundError"):
        played("svp", "--controller", "toys:Careless")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("hrl --controller walker:Walker", "there is no controller to replace"),
        ("toys:Diarist --planner toys:Ahead", "there is no planner to replace"),
        ("svp --controller walker", "not of the form module:Class"),
        ("svp --controller walker:Runner", "cannot load the controller"),
        ("svp --controller walker:IDLE", "is not a class"),
        ("svp --planner walker:Walker", "the planner walker:Walker needs a method decide"),
        (f"svp --planner toys:Ahead --set tiles={2**64}", "the waypoint is over 1,000,000 tiles away"),
        ("svp --planner toys:Ahead --set k=0.5", "unknown setting 'k'"),
        ("svp --planner toys:Ahead --controller walker:Walker --weights runs", "unknown setting 'weights'"),
        ("svp --controller toys:Purposeful", r"cannot be called as act\(snapshot, waypoint\)"),
    ],
)
def test_a_class_that_does_not_fit_is_named(arguments, cause):
    with pytest.raises(InputError, match=cause):
        played(*arguments.split())
