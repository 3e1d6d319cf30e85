"""`mario compare`."""

import csv
import json
import re
from pathlib import Path

import pytest
from command import ROOT, mario_here, results_in
from PIL import Image

from mario_sim.errors import InputError

pytestmark = pytest.mark.usefixtures("here")
WON = results_in(ROOT / "test/samples/format-2/results.jsonl")[0]
ENDINGS = {
    "w": {"outcome": "won", "cause": None, "return": 1},
    "p": {"outcome": "dead", "cause": "pit", "return": -1},
    "c": {"outcome": "forfeit", "cause": "crash", "return": -2},
    "u": {"outcome": "unsolved", "cause": None, "return": 0},
}


def lines(endings, spec=(), **fields):
    """Each is on a level of its own, and lasts a second longer than the one before."""
    return [
        WON
        | {"id": at, "frames": 25 * (at + 1), "spec": WON["spec"] | {"level": {"rows": ["-" * at]}} | dict(spec)}
        | ENDINGS[ending]
        | fields
        for at, ending in enumerate(endings)
    ]


def compared(*more, **files):
    """The text, and the CSV's rows."""
    for name, results in files.items():
        Path(name).write_text("".join(f"{json.dumps(result)}\n" for result in results))
    text = mario_here("compare", *files, "--csv", "out.csv", "--overwrite", *more)
    with Path("out.csv").open(newline="", encoding="utf-8") as file:
        return text, list(csv.DictReader(file))


def figures(row, keys):
    return [float(row[key]) for key in keys.split()]


def test_figures_and_paired_tests_are_those_of_the_textbook():
    text, (base, other) = compared(base=lines("wwwwwwwwpp"), other=lines("ppppppcwwp")[::-1])
    assert figures(base, "win_rate win_rate_low win_rate_high") == pytest.approx([0.8, 0.4902, 0.9433], abs=1e-4)
    assert figures(other, "median_win_seconds mean_return lost_pit lost_crash") == [8.5, -0.7, 7, 1]
    assert figures(other, "shared only_it_won only_baseline_won return_gain") == [10, 1, 7, -1.3]
    assert float(other["wins_p"]) == 2 * (1 + 8) / 2**8
    assert float(other["return_p"]) == 2 * (1 + 7) / 2**8  # its one gain is among seven tied ranks
    assert re.search(r"other .* 2 of 10 .* 20.0% \(5.7 to 51.0\) .* 8.50 .* -0.70 .* 7 pit, 1 crash", text)
    assert "different" not in text


def test_episodes_are_paired_by_what_was_played_and_not_by_how_it_is_written():
    rewritten = [json.loads(json.dumps(line, sort_keys=True).replace(".0,", ",")) for line in lines("wp", id=7)]
    rewritten[0] |= {"format": 2.0, "frames": 25.0}
    text, (_, row) = compared(base=lines("wp"), other=rewritten)
    assert figures(row, "shared wins_p return_p") == [2, 1, 1]
    assert "different" not in text


@pytest.mark.parametrize(
    ("other", "shared", "remark"),
    [
        (lines("ww", {"limit": 9}), 0, "different world from base (different limit): other"),
        (lines("ww", {"rewards": WON["spec"]["rewards"] | {"death": -2}}), 0, "(different rewards)"),
        (lines("www")[1:], 1, "(different level)"),
        (lines("w"), 1, "(fewer episodes)"),
        (lines("ww") * 2, 2, "played more than once"),
        (lines("ww", goal_moved=True, goal_moves=[[0, 1, 1]]), 0, "The goal was moved"),
        (lines("wu"), 2, "Unsolved levels have no return"),
        ([line | {"format": 1, "spec": None} for line in lines("ww")], 2, "paired by task and id alone: other"),
    ],
)
def test_what_makes_a_comparison_unfair_is_said(other, shared, remark):
    text, (_, row) = compared(base=lines("ww"), other=other)
    assert remark in text
    assert int(row["shared"]) == shared


def test_released_files_open():
    text = mario_here("compare", *ROOT.glob("test/samples/format-*/results.jsonl"))
    assert "1 of 1" in text
    assert "1 unsolved" in text


def test_a_students_text_stays_text():
    files = {"=1+$^$": lines("p", agent="@SUM(1)\n\x1b[2J", cause="$^$"), "-2": lines("w", agent="+a;=b")}
    Path("class").mkdir()
    text, rows = compared("--plot", "out.png", **{f"class/{name}": results for name, results in files.items()})
    assert [(row["results"], row["agent"]) for row in rows] == [("'=1+$^$", r"'@SUM(1)\n\x1b[2J"), ("'-2", "'+a;=b")]
    assert '"\'+a;=b"' in Path("out.csv").read_text()
    assert "\x1b" not in text
    assert Image.open("out.png").width > 1000


def test_a_folder_is_a_class_in_which_a_bad_file_stops_no_other():
    Path("class").mkdir()
    for number in range(100):
        Path(f"class/{number}.jsonl").write_text(json.dumps(lines("w")[0]))
    Path("class/5.jsonl").write_text(json.dumps(lines("w", **{"return": float("nan")})[0]))
    with pytest.raises(InputError, match=r"left out 1 of 100 files: class/5.jsonl, line 1 has no valid 'return'"):
        mario_here("compare", "class/7.jsonl", "class", "--csv", "out.csv")
    order = re.findall(r'^"(\d+)', Path("out.csv").read_text(), re.MULTILINE)
    assert order == ["7", *(str(number) for number in range(100) if number not in (5, 7))]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("empty", "holds no results"), (".", "holds no results files"), ("empty --csv empty", "over the input")],
)
def test_bad_input_is_refused(arguments, cause):
    Path("empty").touch()
    with pytest.raises(InputError, match=cause):
        mario_here("compare", *arguments.split())
