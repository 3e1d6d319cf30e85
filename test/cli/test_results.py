"""A result says what was played, and is enough to play it again."""

import json
import shutil
from pathlib import Path

import pytest
from command import ROOT, mario_here, results_in
from PIL import Image

import mario_sim
from mario_sim.errors import InputError

pytestmark = pytest.mark.usefixtures("here")
LEVELS = {
    "pit": "-M" + "-" * 40 + "F\n" + "XXXX" + "-" * 36 + "XXX",
    "spiky": "#" * 20 + "\n-M------y----------F\n" + "X" * 20,
    "time": "----#---\n" * 14 + "-M--#--F\nXXXXXXXX",
}


def test_a_line_replays_with_its_files_gone_and_names_the_cause_of_a_loss():
    Path("levels").mkdir()
    for name, text in LEVELS.items():
        Path(f"levels/{name}.txt").write_text(text)
    Path("physics.yaml").write_text("run: 1.0")
    mario_here(
        "eval", "toys:Runner", "--level", "levels", "--physics", "physics.yaml", "--time-limit", 4, "--out", "out"
    )
    shutil.rmtree("levels")
    Path("physics.yaml").unlink()
    results = results_in(Path("out"))
    assert [(result["level"], result["cause"]) for result in results] == [(f"levels/{n}.txt", n) for n in LEVELS]
    assert {(r["agent"], r["version"], r["goal_moved"]) for r in results} == {
        ("toys:Runner", mario_sim.__version__, False)
    }
    assert "3 episodes match a fresh engine" in mario_here("replay", "out", "--verify", "--gif", "out.gif")
    assert Image.open("out.gif").n_frames > 50


def test_weights_are_known_by_their_contents():
    def digest(*arguments):
        mario_here("eval", "hrl", *arguments, "--time-limit", 1, "--out", "out", "--overwrite")
        return results_in(Path("out"))[0]["weights"]

    shutil.copytree(ROOT / "hrl_agent/weights/hrl", "copy")
    assert digest() == digest("--weights", "copy") != digest("--weights", ROOT / "test/samples/format-1/hrl")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"return": 5}, "its return is 5"),
        ({"outcome": "won"}, "its outcome is 'won'"),
        ({"keys": "2" * 10}, "keys do not replay"),
        ({"keys": "zz"}, "not an action"),
        ({"keys": None}, "no valid 'keys'"),
        ({"spec": None}, "spec is damaged"),
        ({"goal_moves": [1]}, "goal_moves are damaged"),
        ({"format": 3}, "has format 3"),
    ],
)
def test_a_changed_line_is_named(change, cause):
    mario_here("run", "toys:Runner", "--in-process", "--fast", "--time-limit", 1, "--out", "out")
    (result,) = results_in(Path("out"))
    Path("out").write_text(f"{json.dumps(result)}\n{json.dumps(result | change)}\n")
    with pytest.raises(InputError, match=f"out, line 2.*{cause}"):
        mario_here("replay", "out", "--verify")


def test_it_is_said_when_the_enemies_were_removed():
    Path("spiky.txt").write_text(LEVELS["spiky"])
    assert "this task removed the enemies" in mario_here("eval", "svp", "--level", "spiky.txt")
    assert "removed" not in mario_here("eval", "svp")


def test_a_maze_written_as_a_level_file_is_the_same_task():
    mario_here("show", "--maze", 3, "--out", "maze.txt")
    mario_here("eval", "svp", "--maze", 3, "--out", "maze")
    mario_here("eval", "svp", "--level", "maze.txt", "--out", "file")
    (maze,), (file,) = results_in(Path("maze")), results_in(Path("file"))
    assert (file["keys"], file["spec"]["goal"]) == (maze["keys"], maze["spec"]["goal"])
