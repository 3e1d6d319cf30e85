"""What the launch files would start. These tests need no `ros2 launch`."""

import ast
import json
import os
import socket
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from command import PATIENCE, ROOT, mario_here, results_in, start

from mario_bringup import launch_arguments, launching
from mario_bringup.run import resolve_run
from mario_sim.errors import InputError
from svp_planner.recipes import PLANNING

FILES = sorted(path.name.removesuffix(".launch.py") for path in (ROOT / "launch").glob("*.launch.py"))


@pytest.fixture
def plan(tmp_path, monkeypatch):
    """Each plan holds its namespace until the test ends. A node's parameters are read in."""
    monkeypatch.setenv("ROS_DOMAIN_ID", f"{os.getpid()}{tmp_path.name}")

    def planned(file, included=False, pushed="/", **given):
        claim = claims.enter_context(socket.socket(socket.AF_UNIX))
        answer = json.loads(json.dumps(launching.plan(file, given, included, pushed, str(tmp_path), claim.fileno())))
        for options in (node["options"] for node in answer["nodes"] if "name" in node["options"]):
            answer[options["name"]] = json.loads(Path(options["parameters"][0]).read_text())["/**"]["ros__parameters"]
        return answer

    with ExitStack() as claims:
        yield planned


def test_launch_files_import_only_what_a_system_install_has():
    for path in (ROOT / "launch").glob("*.py"):
        for statement in ast.walk(ast.parse(path.read_text())):
            if isinstance(statement, ast.Import | ast.ImportFrom):
                module = getattr(statement, "module", statement.names[0].name).partition(".")[0]
                assert module in {*sys.stdlib_module_names, "launch", "launch_ros", "infinite_mario_launch"}, path


def test_the_program_answers_in_a_file(tmp_path):
    program = "from mario_bringup.launching import main; main()"
    start(sys.executable, "-c", program, "descriptions", '{"file": "sim"}', tmp_path / "a").communicate(
        timeout=PATIENCE
    )
    assert json.loads((tmp_path / "a").read_text()) == {"answer": launch_arguments.descriptions("sim")}


def test_every_argument_is_described_with_its_real_default():
    pytest.importorskip("rclpy", reason="the ros extra is not installed")
    shown = {file: launch_arguments.defaults(file) for file in FILES}
    assert all(all(launch_arguments.descriptions(file).values()) for file in FILES)
    assert {"maze": "0", "seed": "", "task": "navigation", "rate": "25.0"}.items() <= shown["svp"].items()
    assert {"maze": "", "seed": "121", "agent": "hrl", "learn": "false"}.items() <= shown["hrl"].items()
    assert all(float(shown[name]["risk_weight"]) == PLANNING[name].risk_weight for name in PLANNING)
    assert shown["teleop"]["task"] == "manual"
    assert "in platformer" in shown["hybrid"]["caution"]


@pytest.mark.parametrize(
    ("pushed", "given", "namespace"),
    [
        ("/red", "", "/red"),
        ("/red", "red", "/red"),
        ("/red", "left", "/red/left"),
        ("/red", "/blue", "/blue"),
        ("/", "blue", "/blue"),
    ],
)
def test_a_graph_goes_below_the_namespace_that_was_pushed(plan, pushed, given, namespace):
    answer = plan("sim", True, pushed, namespace=given)
    assert answer["namespace"] == namespace
    assert (["/clock", "/red/clock"] in answer["group_remappings"]) == (namespace == "/red")
    with pytest.raises(InputError, match=f"another run is using the namespace {namespace}"):
        plan("sim", True, pushed, namespace=given)


def test_a_second_run_moves_aside_but_nodes_alone_join_the_first(plan, here):
    (here / "agent.yaml").write_text("agent: {ros__parameters: {executable: agent, agent: astar}}")
    assert [plan("sim", graph=graph)["namespace"] for graph in ("", "agent.yaml", "")] == ["/", "/", "/run2"]


def test_a_near_miss_is_refused_unless_it_may_be_a_parents(plan):
    with pytest.raises(InputError, match=r"unknown argument 'mazes' \(did you mean 'maze'\?\)"):
        plan("svp", mazes="3")
    with pytest.raises(InputError, match=r"unknown argument 'robot' \(known: maze, "):
        plan("svp", robot="mine")
    assert plan("svp", **{"launch-prefix": "nice"})["warnings"] == []
    warnings = plan("svp", True, mazes="3", robot="mine", ros_namespace="/")["warnings"]
    assert warnings == ["ignored the argument 'mazes': did you mean 'maze'?"]


def test_arguments_reach_a_users_class_and_node(plan, here):
    assert "foresight: 3" in plan("svp", controller="walker:Walker", foresight="3")["controller"]["stage_settings"]
    assert "reach: 9" in plan("hrl", True, agent="hopper:Hopper", reach="9")["agent"]["stage_settings"]
    (here / "mine.yaml").write_text(
        "simulator: {ros__parameters: {executable: simulator}}\n"
        f"mine: {{ros__parameters: {{executable: {ROOT}/test/toy_node.py, speed: 1}}}}\n"
    )
    mine = plan("sim", graph="mine.yaml", look="3", speed="2")["mine"]
    assert (mine["look"], mine["speed"], "use_sim_time" in mine) == (3, 2, False)


def test_every_node_stays_on_loopback(plan, monkeypatch):
    monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "SUBNET")
    ranges = [node["options"]["additional_env"] for node in plan("svp", rviz="true")["nodes"]]
    assert ranges == [{"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}] * 4


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"graph": "missing.yaml"}, "missing.yaml: No such file"),
        ({"graph": "svp"}, "must be a .yaml file"),
        ({"graph": "a.yaml", "agent": "memory"}, "do not go together"),
        ({"rviz": "yes"}, "true or false"),
        ({"namespace": "a-b"}, "not a ROS namespace"),
    ],
)
def test_bad_input(plan, given, cause):
    with pytest.raises(InputError, match=cause):
        plan("hrl", **given)


def test_what_a_graph_file_names_is_found_from_its_folder(plan, here, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (here / "work").mkdir()
    (here / "work/flat.txt").write_text("-M--F\nXXXXX")
    (here / "flat.txt").write_text("not this one")
    (here / "work/beside.py").write_text("from toys import Runner")
    (here / "work/mine.yaml").write_text(
        "simulator: {ros__parameters: {executable: simulator, level: [flat.txt, belfry], out: out, time_limit: 2}}\n"
        "agent: {ros__parameters: {executable: agent, agent: 'beside:Runner'}}\n"
    )
    answer = plan("sim", graph="work/mine.yaml", gif="a.gif")
    assert [answer["simulator"][key] for key in ("level", "gif")] == [["work/flat.txt", "belfry"], "a.gif"]
    assert answer["nodes"][1]["options"]["additional_env"]["PYTHONPATH"].startswith(str(here / "work"))
    mario_here("eval", "work/mine.yaml")
    assert [result["level"] for result in results_in(here / "work/out")] == ["work/flat.txt", "belfry"]

    (here / "work/hrl.yaml").write_text("a: {ros__parameters: {executable: agent, agent: hrl, weights: none, save: s}}")
    assert resolve_run("work/hrl.yaml").parts[0].settings == {"weights": "none", "save": "work/s"}
