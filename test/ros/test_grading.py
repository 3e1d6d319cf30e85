"""`mario eval` of a graph that has a node of a student's own."""

import json
from pathlib import Path

import pytest
from command import ROOT, mario_here, results_in

from mario_sim.errors import InputError

pytest.importorskip("rclpy", reason="the ros extra is not installed")
pytestmark = pytest.mark.usefixtures("here")
WORLD = "--task", "navigation", "--time-limit", 2, "--maze"
GAME = "id", "outcome", "cause", "keys", "return", "goal_moved", "spec"


def write_graph(executable=ROOT / "test/faulty_node.py"):
    Path("mine.yaml").write_text(f"mine: {{ros__parameters: {{executable: {executable}}}}}")


def played(path):
    return [{key: result[key] for key in GAME} for result in results_in(Path(path))]


def test_a_node_changes_nothing_and_loses_only_the_episodes_in_which_it_dies_or_falls_silent():
    write_graph()
    faults = "--set", "meddles_in=0", "--set", "dies_in=1", "--set", "is_silent_in=3", "--step-limit", 8
    assert "2 forfeit" in mario_here("eval", "mine.yaml", *WORLD, "0-3", *faults, "--out", "out", "--gif", "a.gif")
    mario_here("eval", "submissions:Navigator", *WORLD, "0-3", "--out", "sound")
    assert played("out")[::2] == played("sound")[::2]
    died, silent = results_in(Path("out"))[1::2]
    assert (died["cause"], died["steps"], silent["cause"], silent["steps"]) == ("crash", 5, "overrun", 5)
    assert died["reason"] == "the node 'mine' died (exit status 1): ValueError: out of ideas"
    assert silent["reason"].startswith("no answer within 8 s")
    assert "4 episodes match" in mario_here("replay", "out", "--verify")
    meddled = json.loads(Path("meddled.json").read_text())
    assert not meddled["set"]
    assert not {"reset", "pause", "step"} & set(meddled["services"])


def test_a_node_that_cannot_start_is_one_line(capfd):
    Path("broken.py").write_text("import no_such_module")
    write_graph("broken.py")
    with pytest.raises(InputError, match=r"could not start: the node 'mine' .* No module named 'no_such_module'"):
        mario_here("eval", "mine.yaml", "--seed", "0-999", "--out", "out")
    assert "Traceback" not in capfd.readouterr().err
    assert not Path("out").exists()


@pytest.mark.slow
def test_resuming_and_jobs_give_the_same_file():
    write_graph()
    arguments = "eval", "mine.yaml", *WORLD, "0-5", "--set", "dies_in=1", "--out", "out"
    mario_here(*arguments)
    whole = Path("out").read_bytes()
    Path("out").write_bytes(whole[: len(whole) * 3 // 5])
    mario_here(*arguments, "--resume")
    assert Path("out").read_bytes() == whole
    mario_here(*arguments, "--overwrite", "--jobs", 2)
    assert Path("out").read_bytes() == whole
    with pytest.raises(InputError, match="unknown setting 'lok'"):
        mario_here("eval", "mine.yaml", "--set", "lok=3")


@pytest.mark.slow
def test_a_node_that_never_answers_gets_less_time_at_each_start():
    Path("mute.py").write_text("import time; time.sleep(999)")
    write_graph("mute.py")
    mario_here("eval", "mine.yaml", "--seed", "0-2", "--step-limit", 1, "--startup-limit", 3, "--out", "out")
    reasons = [result["reason"].partition(":")[0] for result in results_in(Path("out"))]
    assert reasons == [f"no answer within {seconds} s" for seconds in (3, 1.5, 1)]
    assert "3 episodes match" in mario_here("replay", "out", "--verify")
