"""The same request gives the same run, and a setting is obeyed or refused by name."""

import json
import re
from pathlib import Path

import pytest
from command import ROOT, mario_here, results_in

import mario_sim
from mario_bringup.agents import BUILT_IN
from mario_bringup.processes import processes_of
from mario_bringup.run import resolve_run
from mario_sim.errors import InputError

pytestmark = pytest.mark.usefixtures("here")
GRAPHS = [path for path in ROOT.glob("config/*.yaml") if path.stem in BUILT_IN]
RELEASED_GRAPHS = sorted(ROOT.glob("test/samples/format-1/config/*.yaml"))


def evaluated(*arguments):
    mario_here("eval", *arguments, "--out", "out.jsonl", "--overwrite", "--time-limit", 2)
    return results_in(Path("out.jsonl"))


@pytest.mark.parametrize("path", GRAPHS + RELEASED_GRAPHS, ids=lambda path: f"{path.parent.parent.name}-{path.stem}")
def test_a_graph_file_is_the_same_run_as_its_agents_name(path):
    by_file, by_name = resolve_run(str(path)), resolve_run(path.stem)
    assert [(part.agent, part.role) for part in by_file.parts] == [(part.agent, part.role) for part in by_name.parts]
    assert [*by_file.graph.nodes] == [*by_name.graph.nodes]
    assert evaluated(path)[0] | {"settings": {}} == evaluated(path.stem)[0]


def test_a_graph_files_world_is_played():
    graph = (ROOT / "config/hrl.yaml").read_text()
    Path("mine.yaml").write_text(graph.replace("task: competition", "seed: 0-4\n    difficulty: 3"))
    assert evaluated("mine.yaml") == evaluated("hrl", "--seed", "0-4", "--difficulty", 3)
    Path("alone.YAML").write_text(Path("mine.yaml").read_text().replace("executable: simulator", ""))
    assert evaluated("alone.YAML") == evaluated("mine.yaml")


def test_settings_for_a_node_of_another_graph_are_named(capsys):
    Path("params.yaml").write_text("planner: {ros__parameters: {k: 0.5}}")
    resolve_run("hrl", params_file=Path("params.yaml"))
    assert "no node 'planner', so it ignores k" in capsys.readouterr().err


def test_an_argument_changes_only_its_own_setting_in_a_parameter_file():
    Path("d5.yaml").write_text("simulator: {ros__parameters: {seed: 3, difficulty: 5}}")
    assert evaluated("hrl", "--params-file", "d5.yaml", "--seed", 121) == evaluated("hrl", "--difficulty", 5)
    assert evaluated("svp", "--params-file", "d5.yaml", "--maze", 1) == evaluated("svp", "--maze", 1)


def test_a_nodes_own_section_outranks_that_for_every_node():
    Path("mine.yaml").write_text(
        "mine: {ros__parameters: {executable: mine.py, look: 1}}\n/**: {ros__parameters: {look: 2, depth: 3}}"
    )
    assert resolve_run("mine.yaml").graph.nodes["mine"].parameters == {"look": 1, "depth": 3}


def test_a_setting_that_equals_its_default_is_obeyed():
    mario_here("train", "hrl", "--episodes", 1, "--set", "threat_range=5", "--out", "tables")
    world = "--weights", "tables", "--difficulty", 3, "--seed", "0-9"
    trained, same, default = (
        [result["keys"] for result in evaluated("hrl", *world, *change)]
        for change in ((), ("--set", "threat_range=5"), ("--set", "threat_range=2.3"))
    )
    assert trained == same != default


@pytest.mark.parametrize(
    ("typed", "value"),
    [("{a: 1}", {"a": 1}), ("[]", []), ("null", None), ("[1,2.5]", [1, 2.5]), ("1e-3", 0.001), ("a#b", "a#b")],
)
def test_a_users_class_gets_any_value(typed, value):
    (result,) = evaluated("toys:Diarist", "--set", "diary=2024", "--set", f"x={typed}")
    assert json.loads(Path("2024").read_text()) == {"x": value}
    assert result["settings"] == {"diary": "2024", "x": value}


def test_a_folder_may_be_called_by_a_number():
    evaluated("hrl", "--set", "learn=true", "--set", "save=2024")
    assert Path("2024/tables.npz").is_file()


@pytest.mark.parametrize(
    ("arguments", "params", "cause"),
    [
        ("eval luigi", None, "unknown agent 'luigi'"),
        ("eval nowhere:Nobody", None, "cannot load the agent"),
        ("eval hopper.py:Hopper", None, "hopper.py is a file .* write hopper:Hopper"),
        ("eval hopper:Hopper --set rech=1", None, "unknown setting 'rech'"),
        ("eval svp --set agent=svp-basis", None, "unknown setting 'agent'"),
        ("run svp --set agent=svp-basis", None, "unknown setting 'agent'"),
        ("run svp --set lok=3", None, "unknown setting 'lok'"),
        ("eval svp --set k=0.1 --set k=0.2", None, "k is given twice"),
        ("eval hrl --set epsilon=1", None, "epsilon"),
        ("eval hrl --seed 1 --seed 2", None, "--seed is given twice"),
        ("eval hrl --task platformer", None, "cannot play the task platformer: it plays competition"),
        ("eval toys:Runner --task navigation", None, "it plays platformer and competition"),
        ("eval toys:Runner --task golf", None, "unknown task 'golf'"),
        ("eval toys:Runner --instance 3", None, "instance does not apply to platformer"),
        ("eval svp --tasks missing.jsonl", None, "missing.jsonl: No such file"),
        ("eval svp --maze 9-3", None, "rising range"),
        ("eval svp --maze 1 --seed 2", None, "do not go together"),
        ("eval svp --maze 0-999999999999", None, "limit"),
        ("eval hrl --maze 1", None, "a maze has none"),
        ("eval memory --episodes 5 --jobs 2", None, "learns from one episode to the next"),
        ("solve --episodes 2", None, "--episodes does not apply"),
        ("show --seed 1-2 --out a.png", None, "choose one"),
        ("run svp --namespace a-b", None, "not a ROS namespace"),
        ("eval svp", "/**: {ros__parameters: {rat: 5}}", "for every node: unknown setting 'rat'"),
        ("eval svp", "/**: {ros__parameters: {stay_open: true}}", "stay_open cannot take effect under mario eval"),
        ("eval svp", "planer: {ros__parameters: {k: 1}}", "no node 'planer'"),
        ("eval svp", "planner: {ros__parameters: {k: 2}}", "k = 2"),
        ("eval svp", "planner: {ros__parameters: {agent: svp-basis}}", "name it as the agent"),
        ("eval svp", "simulator: {ros__parameters: {maze: 1, maze: 2}}", "'maze' is given twice"),
        ("eval svp", "planner: {ros__parameters: {k: 2024-13-45}}", "params.yaml is not YAML"),
        ("eval svp", "rate: 5", "under a node's name"),
    ],
)
def test_bad_input_is_named_and_loses_nothing(arguments, params, cause):
    if arguments.startswith("run"):
        pytest.importorskip("rclpy", reason="the ros extra is not installed")
    Path("old").write_text("results")
    Path("params.yaml").write_text(params or "")
    extra = ["--out", "old", "--overwrite"] * ("--out" not in arguments) + ["--params-file", "params.yaml"] * bool(
        params
    )
    with pytest.raises(InputError, match=cause):
        mario_here(*arguments.split(), *extra)
    assert Path("old").read_text() == "results"


def test_a_value_that_no_parameter_can_hold_is_refused_for_a_users_node(here):
    Path("mine.yaml").write_text(f"mine: {{ros__parameters: {{executable: {ROOT}/test/toy_node.py}}}}")
    with pytest.raises(InputError, match=r"look = \[1, 2.5\] is not a value that a ROS parameter"):
        processes_of(resolve_run("mine.yaml", settings={"look": [1, 2.5]}), here)


def test_the_version_is_the_same_everywhere():
    assert re.findall(r'version="(.*)"', (ROOT / "setup.py").read_text()) == [mario_sim.__version__]
    assert re.findall(r"<version>(.*)<", (ROOT / "package.xml").read_text()) == [mario_sim.__version__]
    assert re.findall(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text(), re.MULTILINE)[0] == mario_sim.__version__
