"""Folders of levels, `mario solve` and `mario show --solution`."""

from pathlib import Path

import gymnasium
import pytest
from command import MARIO, mario_here, results_in, start
from PIL import Image

from mario_sim import Game, Level, Physics
from mario_sim.errors import InputError

EASY = "-" * 14 + "\n" * 6 + "-M-o-----g---F\nXXXXX--XXXXXXX\n"
TOO_WIDE = "-M" + "-" * 30 + "F\n" + "XXXX" + "-" * 26 + "XXX\n"
FILES = {"a/2.txt": EASY, "a/10.txt": TOO_WIDE, "a/more/1.txt": EASY, "b.txt": EASY}


@pytest.fixture(autouse=True)
def levels(here):
    for name, text in (FILES | {"a/notes.md": "not a level"}).items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)


def test_each_folder_is_summed_up_and_each_win_is_a_proof():
    lines = mario_here("solve", "--level", "a", "--level", "b.txt", "--out", "out", "--gif", "a.gif").splitlines()
    assert lines[0].startswith("a/10.txt: unsolved: reached column")
    assert [line.split(" (")[0] for line in lines[1:5]] == [
        "a: won 1 of 2", "a/more: won 1 of 1", ".: won 1 of 1", "in all: won 3 of 4"
    ]  # fmt: skip
    won, unsolved, *_ = results = results_in(Path("out"))
    assert [result["level"] for result in results] == list(FILES)
    assert (unsolved["outcome"], unsolved["keys"], unsolved["reason"]) == ("unsolved", "", "states")
    assert 4 < unsolved["furthest_column"] < 30
    game = Game(Level.parse(EASY), physics=Physics(fall_drag=0.85))
    for keys in won["keys"]:
        game.frame(int(keys, 16))
    assert (game.outcome, game.frames, game.coins, game.kills) == ("won", won["frames"], won["coins"], won["kills"])
    assert won["jumps"] > 0
    assert "3 episodes match a fresh engine; 1 unsolved" in mario_here("replay", "out", "--verify")
    assert Image.open("a.gif").n_frames > won["frames"]


@pytest.mark.parametrize("command", ["solve", "eval toys:Runner", "run toys:Runner --in-process --fast"])
def test_an_unreadable_file_is_named_and_stops_no_other(command, capsys):
    Path("a/1.txt").write_bytes(b"\xff\xfe\x00")
    Path("a/3.txt").write_text("")
    with pytest.raises(InputError, match="3 level files were skipped"):
        mario_here(*command.split(), "--level", "a", "--level", "gone.txt", "--level", "b.txt", "--out", "out")
    assert [result["level"] for result in results_in(Path("out"))] == list(FILES)
    skipped = [line for line in capsys.readouterr().err.splitlines() if line.startswith("skipped")]
    assert all(name in line for name, line in zip(("a/1.txt", "a/3.txt", "gone.txt"), skipped, strict=True))


def test_workers_give_the_same_verdicts_and_report_the_same_files():
    Path("a/3.txt").write_text("")
    process = start(*MARIO, "solve", "--level", "a", "--jobs", 2, "--out", "two")
    assert "skipped a/3.txt" in process.communicate()[1]
    assert process.returncode == 1
    with pytest.raises(InputError, match="1 level file was skipped"):
        mario_here("solve", "--level", "a", "--jobs", 1, "--out", "one")
    assert Path("one").read_text() == Path("two").read_text()


@pytest.mark.parametrize(("name", "verdict"), [("b.txt", "won in"), ("a/10.txt", "unsolved: reached column")])
def test_show_draws_the_way_or_what_was_reached(name, verdict):
    mario_here("show", "--level", name, "--out", "plain.png")
    assert verdict in mario_here("show", "--level", name, "--solution", "--out", "way.png")
    assert Image.open("way.png").convert("RGB").tobytes() != Image.open("plain.png").convert("RGB").tobytes()


def test_an_environment_draws_from_a_folder_and_warns_of_a_bad_file():
    Path("a/3.txt").write_text("")
    with pytest.warns(UserWarning, match="a/3.txt"):
        envs = gymnasium.make_vec("mario_sim:InfiniteMario/Platformer-v0", num_envs=32, levels="a")
    assert set(envs.reset(seed=0)[1]["level"]) == {0, 2, 3}
