"""`--view` and `--rrd`, read back with Rerun's own reader."""

import io
import json
import resource
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from command import PATIENCE, ROOT, mario, mario_here, refusal, results_in, start
from PIL import Image

from mario_sim import Level
from mario_sim.drawing.picture import Marks, Painter
from mario_sim.errors import InputError
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.forfeits import forfeited
from mario_sim.tasks.spec import EpisodeSpec

rerun = pytest.importorskip("rerun", reason="the view extra is not installed")

PIT = "-" * 90 + "\n" * 8 + "-M" + "-" * 86 + "+-\n" + "X" * 70 + "-" * 17 + "XXX"
OWN_PLANNER = "svp", "--planner", "explainer:Explainer", "--level", "pit.txt", "--fast"
RUNNER = "run", "toys:Runner", "--level", "pit.txt", "--fast", "--in-process"


@pytest.fixture(autouse=True)
def pit(here):
    (here / "pit.txt").write_text(PIT)


def read(path):
    """{(entity, component): [(time, value)]}, in order of time, without the empty values."""
    found = defaultdict(list)
    for chunk in rerun.chunk.RrdReader(path).stream():
        if not chunk.is_static:
            assert chunk.timeline_names == ["game_time"]
            table = chunk.to_record_batch().to_pydict()
            for name in (name for name in table if ":" in name):
                found[chunk.entity_path, name.partition(":")[2]] += zip(table["game_time"], table[name], strict=True)
    return {key: sorted((row for row in rows if row[1]), key=lambda row: row[0]) for key, rows in found.items()}


def log_of(recording):
    return [text for _, (text,) in recording["/log", "text"]]


def test_a_run_in_one_process_needs_neither_ros_nor_unix():
    script = """
import atexit, os, signal, socket, sys
import platformdirs, psutil  # each has other code for Windows, which it chooses as it is imported
for name in "rclpy std_msgs fcntl resource termios tty pty pwd grp".split():
    sys.modules[name] = None
for module, names in (
    (os, "fork forkpty killpg setsid getpgid getuid wait4 mkfifo nice lockf sched_getaffinity O_NONBLOCK"),
    (signal, "SIGHUP SIGKILL SIGALRM SIGUSR1 SIGPIPE SIGWINCH alarm setitimer pthread_sigmask"),
    (socket, "AF_UNIX"),
):
    for name in names.split():
        delattr(module, name)
from mario_cli.__main__ import main
atexit.register(lambda: print(*sys.modules))
main()
"""
    world = "--seed", 9, "--difficulty", 12, "--task", "platformer", "--time-limit", 3
    outputs = "--rrd", "a.rrd", "--out", "a.jsonl", "--gif", "a.gif"
    process = start(sys.executable, "-c", script, "run", "hybrid", *world, "--in-process", "--fast", *outputs)
    output, errors = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0, errors
    assert not {"mario_bringup.supervisor", "mario_bringup.namespaces", "mario_sim.ros"} & set(output.split())
    recording, (result,) = read("a.rrd"), results_in(Path("a.jsonl"))
    assert log_of(recording)[:2] == ["episode 0: platformer, id 9", "step 0: replan, start"]
    assert log_of(recording)[-1].endswith(f"cause: {result['cause']}")
    assert len(recording["/game", "blob"]) == result["steps"] + 1
    assert ["MoveRight"] in [state for _, state in recording["/state/subtask", "state"]]
    assert len(recording["/map/level/costs", "positions"][0][1]) > 40
    assert 0 < recording["/step/success", "scalars"][0][1][0] <= 1


def test_nothing_of_rerun_is_loaded_unless_it_is_asked_for():
    process = start(sys.executable, "-X", "importtime", "-m", "mario_cli", *RUNNER, "--gif", "a.gif")
    imports = process.communicate(timeout=PATIENCE)[1]
    assert (process.returncode, "mario_sim.spectator" in imports, "rerun" in imports) == (0, True, False)


def test_a_users_planner_shows_the_same_by_every_route():
    mario_here("run", *OWN_PLANNER, "--in-process", "--rrd", "here.rrd", "--out", "a.jsonl")
    here = read("here.rrd")
    log = log_of(here)
    assert log[1] == "step 0: replan, start"
    assert sum(line.endswith("replan, passed it") for line in log) > 8
    first, *_, last = ([x for x, _ in places] for _, places in here["/map/level/costs", "positions"])
    assert (min(first), max(first), min(last)) == (0.5, 63.5, 32.5)
    assert here["/map/level/costs", "labels"][0][1][0] == "cost 88"

    mario_here("replay", "a.jsonl", "--rrd", "results.rrd")
    assert read("results.rrd")["/game", "blob"] == here["/game", "blob"]
    assert log_of(read("results.rrd")) == [log[0], log[-1]]

    pytest.importorskip("rclpy", reason="the ros extra is not installed")
    mario("run", *OWN_PLANNER, "--record", "bag", "--rrd", "ros.rrd")
    mario_here("replay", "bag", "--rrd", "bag.rrd")
    for other in map(read, ("ros.rrd", "bag.rrd")):
        assert other["/game", "blob"] == here["/game", "blob"]
        # Nothing waits for a viewer to be discovered, so it may miss what is said of the first steps.
        for key in (("/log", "text"), ("/map/level/costs", "labels"), ("/map/level/plan", "vectors")):
            assert other[key][-1] == here[key][-1]
        assert log_of(other)[-3:] == log[-3:]


def test_a_released_bag_and_a_forfeit_are_shown(here):
    episode = Episode(EpisodeSpec.of("platformer", Level.parse(PIT)))
    (here / "a.jsonl").write_text(json.dumps(forfeited(episode, "crash", "it raised KeyError")) + "\n")
    mario_here("replay", "a.jsonl", "--rrd", "a.rrd")
    assert log_of(read("a.rrd"))[-1] == "step 0: forfeit in column 1, cause: it raised KeyError"
    (_, (png,)), *others = read("a.rrd")["/game", "blob"]
    drawn = Painter(episode.spec.level).rgb(episode.game, Marks(episode.goal))
    assert not others
    assert np.array_equal(Image.open(io.BytesIO(bytes(png))).convert("RGB"), drawn)

    pytest.importorskip("rclpy", reason="the ros extra is not installed")
    mario_here("replay", ROOT / "test/samples/format-1/bag", "--rrd", "old.rrd")
    assert read("old.rrd")["/map/level/plan", "vectors"]


def test_a_long_recording_thins_its_pictures_but_for_those_before_a_death(monkeypatch):
    monkeypatch.setattr("mario_sim.viewer.streams._HALVING_BYTES", 2500)
    mario_here(*RUNNER, "--rrd", "a.rrd")
    recording = read("a.rrd")
    steps, pictures = (
        [time for time, _ in recording[key]] for key in (("/map/level/trail", "strips"), ("/game", "blob"))
    )
    assert log_of(recording)[-1].endswith("cause: pit")
    assert len(pictures) < 0.7 * len(steps)
    assert pictures[-25:] == steps[-25:]


def test_a_recording_is_an_output_like_any_other(here):
    (here / "a.rrd").write_text("precious")
    with pytest.raises(InputError, match="already exists"):
        mario_here(*RUNNER, "--rrd", "a.rrd")

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    assert "cannot write a.rrd: File too large" in refusal(
        *RUNNER, "--rrd", "a.rrd", "--overwrite", preexec_fn=fill_disk
    )
    assert {path.name for path in here.iterdir()} == {"a.rrd", "pit.txt"}
    assert (here / "a.rrd").read_text() == "precious"


def test_the_viewer_is_started_on_loopback_with_its_reporting_off(here, monkeypatch):
    """In the place of a window, Rerun runs a command that says what it makes of that environment."""
    program = Path(rerun.__file__).parent.parent / "rerun_cli/rerun"
    (here / "viewer").write_text(
        f'#!/bin/sh\necho "$@" > arguments\nRUST_LOG=re_analytics=debug "{program}" rrd verify none.rrd 2> said\n'
        'echo "Error: os error at /src/mod.rs:7: no display." >&2\n'
    )
    (here / "viewer").chmod(0o755)
    monkeypatch.delenv("CI", raising=False)
    for name, value in {"RERUN_CLI_PATH": "viewer", "XDG_CONFIG_HOME": "config", "XDG_DATA_HOME": "data"}.items():
        monkeypatch.setenv(name, str(here / value))
    with pytest.raises(InputError, match=r"cannot open Rerun \(os error: no display\)"):
        mario_here(*RUNNER, "--view")
    assert "--bind 127.0.0.1 " in (here / "arguments").read_text()
    assert "Analytics disabled" in (here / "said").read_text()
    assert not (here / "config/rerun/analytics.json").exists()
