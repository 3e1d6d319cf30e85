"""`mario eval` of classes that crash, hang or take shortcuts."""

import json
import threading
from pathlib import Path

import pytest
from command import ROOT, mario_here, refusal, results_in
from PIL import Image

from mario_cli.grading.contestant import Limits
from mario_cli.grading.request import resolve_graded
from mario_sim.errors import InputError
from mario_sim.tasks.transcript import Transcript

pytestmark = pytest.mark.usefixtures("here")
WORLD = "--time-limit", 2, "--seed"
REASONS = {
    "raise": ("crash", "submissions.py, line 18: ZeroDivisionError: division by zero"),
    "exit": ("crash", "submissions.py, line 19: SystemExit: 3"),
    "read": ("crash", "EOFError"),
    "answer": ("crash", "the action 99 is not a whole number"),
    "kill": ("crash", "killed by SIGKILL"),
    "loop": ("overrun", "no answer within 2 s"),
}


def keys_in(path):
    return [result["keys"] for result in results_in(Path(path))]


def test_a_fault_loses_its_own_episode_and_no_other():
    faults = f"faults={dict(enumerate(REASONS, 1))}"
    outputs = "--out", "out", "--gif", "a.gif"
    assert "6 forfeit" in mario_here(
        "eval", "submissions:Faulty", *WORLD, "0-7", "--set", faults, "--step-limit", 2, *outputs
    )
    mario_here("run", "toys:Runner", *WORLD, "0-7", "--in-process", "--fast", "--out", "sound")
    results = results_in(Path("out"))
    assert keys_in("out") == [keys if at in (0, 7) else keys[:10] for at, keys in enumerate(keys_in("sound"))]
    for result, (cause, reason) in zip(results[1:], REASONS.values(), strict=False):
        assert (result["outcome"], result["cause"], result["return"]) == ("forfeit", cause, -10.02)
        assert reason in result["reason"]
    assert Image.open("a.gif").n_frames > 20
    assert "8 episodes match" in mario_here("replay", "out", "--verify")
    for change, cause in [({"return": 0}, "its return is 0"), ({"steps": 4}, "keys do not replay")]:
        Path("out").write_text(json.dumps(results[1] | change))
        with pytest.raises(InputError, match=cause):
            mario_here("replay", "out", "--verify")


def test_a_learner_is_new_after_a_forfeit_also_when_the_run_is_resumed():
    arguments = "eval", "submissions:FaultyLearner", *WORLD, "0-4", "--set", "faults={1: raise}", "--out", "out"
    mario_here(*arguments)
    whole, keys = Path("out").read_text(), keys_in("out")
    assert keys[0][-1] == keys[2][-1] != keys[3][-1]
    Path("out").write_text("".join(whole.splitlines(keepends=True)[:3]))
    mario_here(*arguments, "--resume")
    assert Path("out").read_text() == whole


def test_a_fault_at_the_last_snapshot_leaves_the_result(capsys):
    faults = "--set", "faults={0: raise}", "--set", "at_last=true"
    assert "forfeit" not in mario_here("eval", "submissions:Faulty", *WORLD, "0-1", *faults)
    assert "episode 0 was over, so its result stands" in capsys.readouterr().err


@pytest.mark.slow
def test_starting_and_compiling_are_no_overrun():
    assert "timeout" in mario_here(
        "eval", "submissions:SlowStarter", *WORLD, 0, "--set", "seconds=2", "--step-limit", 1
    )


def test_moving_the_goal_of_its_own_game_wins_a_class_nothing():
    assert mario_here("eval", "submissions:Teleporter").startswith("submissions:Teleporter: forfeit")


def test_a_class_that_cannot_start_is_one_line():
    with pytest.raises(InputError, match=r"could not start: submissions.py, line \d+: KeyError: 'nope'"):
        mario_here("eval", "submissions:Faulty", "--set", "faults={1: nope}", "--seed", "0-999", "--out", "out")
    assert not Path("out").exists()
    Path("leaver.py").write_text("exit()")
    with pytest.raises(InputError, match="exits as it is imported"):
        mario_here("eval", "leaver:Agent")
    Path("stayer.py").write_text("import time; time.sleep(999)")
    assert "took over 0.1 s" in refusal("eval", "stayer:Agent", "--startup-limit", 0.1, "--step-limit", 0.1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["svp", "--step-limit", 0], "step_limit = 0.0"),
        (["svp", "--startup-limit", "nan"], "startup_limit = nan"),
        ([ROOT / "config/sim.yaml"], "takes a node that plays"),
        (["mine.yaml"], "node 'simulator' must be ours"),
    ],
)
def test_a_bad_request_is_refused(arguments, cause):
    Path("mine.yaml").write_text("simulator: {ros__parameters: {executable: my_simulator.py}}")
    with pytest.raises(InputError, match=cause):
        mario_here("eval", *arguments)


def test_a_submissions_graph_has_no_say_in_a_world_that_the_request_names(capsys):
    def world(params_file=None, **arguments):
        run = resolve_graded("mine.yaml", arguments, {}, params_file, Limits())
        assert [*run.graph.nodes] == ["simulator", "agent"]
        return run.given

    Path("mine.yaml").write_text(
        "simulator: {ros__parameters: {executable: simulator, seed: 3, time_limit: 999}}\n"
        "agent: {ros__parameters: {executable: agent, agent: 'toys:Runner'}}\n"
        "recorder: {ros__parameters: {executable: recorder}}\n"
    )
    Path("exam.yaml").write_text("simulator: {ros__parameters: {seed: 3}}")
    assert world(episodes=2) == {"seed": 3, "time_limit": 999, "episodes": 2}
    assert world(seed="3") == {"seed": "3"}
    assert world(Path("exam.yaml")) == {"seed": 3}
    assert capsys.readouterr().err.count("eval ignores time_limit") == 2


def test_a_transcript_loses_nothing_to_a_slow_reader():
    reader, entries = Transcript.create(Path("ring")), bytes(range(251)) * 1500
    writer = Transcript(Path("ring"))
    thread = threading.Thread(target=lambda: [*map(writer.add, entries)], daemon=True)
    thread.start()
    thread.join(0.5)
    taken = b""
    while len(taken) < len(entries):
        taken += reader.take()
    assert taken == entries
