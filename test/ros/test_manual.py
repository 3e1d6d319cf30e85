"""The tutorial, followed as it is written, and the reference pages."""

import math
import re
import runpy
import shlex
import shutil
import signal
import sys

import pytest
from command import ROOT, complaints_in, mario, mario_here, results_in

pytest.importorskip("rclpy", reason="the ros extra is not installed")
from geometry_msgs.msg import Point
from std_msgs.msg import String

from mario_sim.agent import Overlay
from mario_sim.kinds import KIND_NAMES
from mario_sim.ros import wire
from mario_sim.tasks.competition_constants import Seen
from mario_sim.tiles import SOLID, Tile, feet_in

HOMEWORK = ROOT / "docs/examples/homework"
TUTORIAL, MESSAGES = ((ROOT / "docs" / name).read_text("utf-8") for name in ("tutorial.md", "messages.md"))


def test_the_tutorial_prints_what_it_says(here):
    shutil.copytree(HOMEWORK, "homework")
    assert all(f"\n{path.read_text()}```" in TUTORIAL for path in HOMEWORK.glob("*.*"))
    session = "".join(re.findall(r"^```console\n(.*?)^```", TUTORIAL, re.DOTALL | re.MULTILINE))
    for command, _, expected in (step.partition("\n") for step in session.split("$ mario ")[1:]):
        output = (mario if command.startswith(("run", "eval")) else mario_here)(*shlex.split(command))
        assert re.fullmatch(".*".join(map(re.escape, expected.split("…"))), output, re.DOTALL), output
    assert [results_in(here / name)[7]["outcome"] for name in ("six.jsonl", "four.jsonl")] == ["timeout", "won"]


def test_the_example_nodes_stop_without_a_traceback(bench):
    programs = {HOMEWORK / "my_planner.py": "planner", HOMEWORK.parent / "agent_node.py": "my_agent"}
    nodes = [bench.start(sys.executable, path, "--ros-args", "-r", f"__ns:={bench.namespace}") for path in programs]
    for name, node in zip(programs.values(), nodes, strict=True):
        bench.meet(name)
        node.send_signal(signal.SIGINT)
        output, errors = bench.finish(node)
        assert (output, complaints_in(errors)) == ("", [])


def test_the_parameters_page_is_current():
    generator = runpy.run_path(ROOT / "docs/generate_parameters.py")

    assert generator["PAGE"].read_text("utf-8") == generator["page"](), "run make docs"


def test_the_codes_are_the_games():
    rows = re.findall(r"^\| (\d+) \| `(\w+)` \| (\w+)", MESSAGES, re.MULTILINE)
    assert [(int(code), name) for code, name, _ in rows] == [(each, each.name) for each in (*Tile, *Seen)]
    assert [blocks == "yes" for _, _, blocks in rows[: len(Tile)]] == SOLID.tolist()
    assert ", ".join(f"{code} `{name}`" for code, name in enumerate(KIND_NAMES)) in MESSAGES


def test_the_formulas_are_those_of_the_wire():
    def converted(row, x, y):
        formulas = re.search(rf"^\| {row}.*?\| `(.*)` \| `(.*)` \|", MESSAGES, re.MULTILINE).groups()
        return eval(", ".join(formulas), {"x": x, "y": y, "column": x, "row": y, "height": 33, "floor": math.floor})

    point, middle = wire.pixels_to_point(88, 431, 33), wire.cell_to_point((5, 26), 33)
    assert converted(r"pixels \| metres", 88, 431) == (point.x, point.y)
    assert converted(r"metres \| pixels", point.x, point.y) == (88, 431)
    assert converted(r"a cell \| its middle", 5, 26) == (middle.x, middle.y)
    assert converted(r"metres \| a cell", 5.9, 6.0) == wire.cell_from_point(Point(x=5.9, y=6.0), 33)
    assert converted(r"a cell \| the feet", 5, 26) == feet_in((5, 26))
    assert converted(r"pixels \| a cell", *feet_in((5, 26))) == (5, 26)


def test_the_overlay_is_described_whole():
    assert all(f"`{name}`" in MESSAGES.partition("## `overlay`")[2] for name in Overlay._fields)
    example = re.search(r"```json\n(.*)", MESSAGES)[1]
    assert wire.overlay_from_string(String(data=example))[2]["plan"] == ((7, 31), (5, 26))
