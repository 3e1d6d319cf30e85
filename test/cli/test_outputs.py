"""An output never destroys anything, and work that is stopped is not lost."""

import os
import shutil
import signal
from pathlib import Path

import pytest
from command import MARIO, PATIENCE, ROOT, group_of, mario_here, refusal, results_in, start, wait_until
from PIL import Image

from mario_sim.errors import InputError

pytestmark = pytest.mark.usefixtures("here")


def lines_in(path):
    return Path(path).read_text().count("\n") if Path(path).exists() else 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("eval svp --out mine.txt", "mine.txt already exists: add --overwrite to replace it, or --resume"),
        ("solve --out mine.txt", "add --overwrite to replace it, or --resume"),
        ("run svp --in-process --out mine.txt", "already exists: add --overwrite"),
        ("run svp --in-process --gif mine.txt", "already exists: add --overwrite"),
        ("show --out mine.txt", "already exists: add --overwrite"),
        ("reproduce svp --out bag", "already exists: add --overwrite"),
        ("eval hrl --set learn=true --set save=tables", "already exists: add --overwrite"),
        ("eval hrl --weights tables --set learn=true --set save=tables --overwrite", "over the input"),
        ("eval svp --tasks mine.txt --out mine.txt --overwrite", "over the input"),
        ("eval svp --level . --out link --overwrite", "over the input"),
        ("eval svp --physics mine.txt --out bag/../mine.txt --resume", "over the input"),
        ("show --level mine.txt --out mine.txt --overwrite", "over the input"),
        ("replay bag --gif bag/bag_0.mcap --overwrite", "over the input"),
        ("replay bag/bag_0.mcap --gif bag/new.gif", "over the input"),
        ("replay mine.txt --gif mine.txt --overwrite", "over the input"),
        ("run svp --in-process --out new --gif ./new", "would be written over --"),
        ("run svp --record new --out new/results", "would be written over --record"),
        ("run svp --record bag", "already exists: add --overwrite"),
        ("eval svp --out mine.txt --resume", "line 1 is not a result"),
        ("eval svp --out .", "is a folder"),
    ],
)
def test_what_would_destroy_something_is_refused(arguments, cause, here):
    if "replay bag" in arguments or "--record" in arguments:
        pytest.importorskip("rclpy", reason="the ros extra is not installed")
    Path("mine.txt").write_text("-M--F\nXXXXX\n")
    Path("link").symlink_to("mine.txt")
    shutil.copytree(ROOT / "test/samples/format-1/bag", "bag")
    shutil.copytree(ROOT / "test/samples/format-1/hrl", "tables")
    before = {path: path.is_file() and path.read_bytes() for path in here.rglob("*")}
    with pytest.raises(InputError, match=cause):
        mario_here(*arguments.split())
    assert {path: path.is_file() and path.read_bytes() for path in here.rglob("*")} == before


@pytest.mark.parametrize("command", ["solve", "train hrl --episodes 1"])
def test_it_is_said_when_there_is_nothing_to_resume(command, capsys):
    for is_said in (True, False):
        mario_here(*command.split(), "--jobs", 1, "--out", "out", "--resume")
        assert ("out holds nothing to resume" in capsys.readouterr().err) == is_said


def test_a_picture_replaces_one_of_its_own_type():
    for width in (5, 9):
        Path("level.txt").write_text(f"{'-M':-<{width}}F\n{'X' * (width + 1)}")
        mario_here("show", "--level", "level.txt", "--out", "level.png")
        mario_here("solve", "--level", "level.txt", "--gif", "way.gif")
    assert Image.open("level.png").width == 10 * 16


@pytest.mark.parametrize("command", ["eval hrl", "eval toys:Counter", "eval memory", "solve"])
def test_resuming_gives_the_file_of_an_unbroken_run(command):
    arguments = *command.split(), "--seed", "0-3", "--time-limit", 30, "--jobs", 1, "--out", "out"
    summary, whole = mario_here(*arguments), Path("out").read_bytes()
    second_end = whole.index(b"\n", whole.index(b"\n") + 1)
    for kept in (5, second_end - 100, second_end, second_end + 1, len(whole)):
        Path("out").write_bytes(whole[:kept])
        assert mario_here(*arguments, "--resume") == summary
        assert Path("out").read_bytes() == whole


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ("toys:Runner --task competition --seed 0-2", "agent"),
        ("hopper:Hopper --seed 0-2 --set reach=1", "settings"),
        ("hopper:Hopper --seed 1-2", "level"),
        ("hopper:Hopper --seed 0", "number of episodes"),
        ("hopper:Hopper --seed 0-2 --physics physics.yaml", "physics"),
    ],
)
def test_resuming_refuses_another_run(other, cause):
    mario_here("run", "hopper:Hopper", "--in-process", "--fast", "--seed", "0-1", "--out", "out")
    Path("physics.yaml").write_text("fall_drag: 0.5")
    before = Path("out").read_bytes()
    with pytest.raises(InputError, match=f"from another run: they differ in {cause}"):
        mario_here("eval", *other.split(), "--out", "out", "--resume")
    assert Path("out").read_bytes() == before


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_stopped_evaluation_held_its_file_keeps_its_results_and_leaves_no_process(stop):
    agent = ("toys:Runner",) if stop in (signal.SIGINT, signal.SIGKILL) else ("hrl", "--time-limit", 2)
    arguments = "eval", *agent, "--seed", "0-999999", "--out", "out"
    # As in a terminal, even if the tests themselves run under nohup.
    process = start(*MARIO, *arguments, "--jobs", 2, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))
    try:
        wait_until(lambda: lines_in("out") > 30)
        with pytest.raises(InputError, match="another run is writing out"):
            mario_here(*arguments, "--overwrite")
        (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
        errors = process.communicate(timeout=PATIENCE)[1]
        wait_until(lambda: not group_of(process))
    finally:
        for pid in group_of(process):
            os.kill(pid, signal.SIGKILL)
    assert "Traceback" not in errors
    assert process.returncode == (-stop if stop == signal.SIGKILL else 130)
    count = lines_in("out") + 2
    mario_here("eval", *agent, "--seed", f"0-{count}", "--out", "out", "--resume")
    assert [result["id"] for result in results_in(Path("out"))] == list(range(count + 1))


@pytest.mark.parametrize(
    ("route", "stop"),
    [("--in-process", signal.SIGINT), ("--in-process", signal.SIGTERM), ("", signal.SIGINT), ("", signal.SIGTERM)],
)
def test_a_stopped_run_writes_its_gif(route, stop):
    if not route:
        pytest.importorskip("rclpy", reason="the ros extra is not installed")
    world = "--time-limit", 0.4, "--episodes", 9999
    process = start(*MARIO, "run", "hopper:Hopper", *world, *route.split(), "--out", "out", "--gif", "a.gif")
    wait_until(lambda: lines_in("out"))
    (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
    assert process.communicate(timeout=PATIENCE)[1].splitlines()[-1] == "mario: stopped"
    assert process.returncode == 130
    assert Image.open("a.gif").n_frames >= 5


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="only Linux has a disk that is always full")
@pytest.mark.parametrize(
    "arguments",
    [
        "eval svp --out full",
        "solve --time-limit 1 --out full",
        "run svp --in-process --fast --gif full",
        "show --out full.png",
    ],
)
def test_a_full_disk_is_named_with_the_file(arguments):
    Path(arguments.split()[-1]).symlink_to("/dev/full")
    with pytest.raises(InputError, match=r"cannot write full.*: No space left on device"):
        mario_here(*arguments.split())


def test_bad_input_is_one_line_and_a_fault_in_a_users_agent_keeps_its_traceback():
    Path("tasks.jsonl").write_text('{"id": 1}\n', "utf-16")
    assert refusal("eval", "svp", "--tasks", "tasks.jsonl").startswith("mario: tasks.jsonl")
    errors = start(*MARIO, "eval", "toys:Careless").communicate()[1]
    assert 'toys.py", line' in errors
    assert "no_such_policy.txt" in errors
