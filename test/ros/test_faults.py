"""What a graph does when its processes come late, die, or are interrupted."""

import os
import re
import signal
import sys
import time
from pathlib import Path

import pytest
from command import PATIENCE, ROOT, complaints_in, group_of, mario_here, pid_of, results_in, wait_until

pytest.importorskip("rclpy", reason="the ros extra is not installed")
from std_srvs.srv import SetBool, Trigger

from mario_sim.ros import topics
from mario_sim.tasks.results import NOBODY


@pytest.mark.parametrize(
    "order", [pytest.param("simulator planner controller", marks=pytest.mark.slow), "controller planner simulator"]
)
def test_nodes_start_in_any_order(bench, order, tmp_path):
    processes = {}
    for name in order.split():
        # Wait for the earlier ones only: with the last, the episode can be over before the node has been seen.
        bench.until(
            lambda: {(each, bench.namespace) for each in processes} <= {*bench.node.get_node_names_and_namespaces()}
        )
        processes[name] = bench.launch(name, task="navigation", fast=True, maze=5, out=tmp_path / "run")
    bench.finish(processes["simulator"])
    mario_here("eval", "svp", "--maze", 5, "--out", tmp_path / "eval")
    assert results_in(tmp_path / "run") == [result | NOBODY for result in results_in(tmp_path / "eval")]


def test_a_restarted_planner_or_controller_carries_on(bench):
    bench.listen(topics.STATUS)
    simulator = bench.launch("simulator", task="navigation", seed=121, fast=True, start_paused=True)
    nodes = {name: bench.launch(name) for name in ("planner", "controller")}
    for step, name in ((10, "planner"), (40, "controller")):
        for _ in range(step - max(int(bench.status()["step"]), 0)):
            bench.call(Trigger, "simulator/step")
        bench.until(lambda step=step: int(bench.status()["step"]) == step)
        nodes[name].kill()
        assert bench.status()["outcome"] == "playing"
        bench.launch(name)
    bench.call(SetBool, "simulator/pause", data=False)
    assert "won after" in bench.finish(simulator)[0]


@pytest.mark.parametrize("node", ["planner", "simulator"])
def test_a_node_that_dies_ends_the_run_with_its_name(bench, node):
    bench.listen(topics.ACTION)
    run = bench.mario("run", "svp", "--maze", "0-99")
    bench.until(lambda: bench.heard[topics.ACTION])
    os.kill(pid_of(run, node), signal.SIGKILL)
    errors = run.communicate(timeout=PATIENCE)[1]
    assert run.returncode != 0
    assert f"the node '{node}' died (killed by SIGKILL)" in errors
    assert not group_of(run)


@pytest.mark.parametrize("moment", [n if n % 4 == 0 else pytest.param(n, marks=pytest.mark.slow) for n in range(20)])
def test_ctrl_c_leaves_no_traceback_and_no_process(bench, moment):
    """At twenty moments: most while the nodes are starting, where it is hardest, and the rest in mid-game."""
    bench.listen(topics.ACTION)
    run = bench.mario("run", "svp", "--maze", "0-999", "--fast")
    wait_until(lambda: len(group_of(run)) > 1)
    if moment >= 16:
        bench.until(lambda: bench.heard[topics.ACTION])
    time.sleep(0.08 * (moment % 16))
    os.killpg(run.pid, signal.SIGINT)
    errors = run.communicate(timeout=PATIENCE)[1]
    assert run.returncode == 130
    assert [line for line in complaints_in(errors) if "planning failed" not in line] == ["mario: stopped"]
    assert not group_of(run)


def test_nodes_do_not_outlive_a_killed_run(bench, tmp_path):
    (tmp_path / "mine.yaml").write_text(
        "simulator: {ros__parameters: {executable: simulator, episodes: 99}}\n"
        f"mine: {{ros__parameters: {{executable: {ROOT}/test/toy_node.py}}}}\n"
    )
    bench.listen(topics.ACTION)
    run = bench.mario("run", "mine.yaml", cwd=tmp_path)
    bench.until(lambda: bench.heard[topics.ACTION])
    run.kill()
    wait_until(lambda: not group_of(run))


@pytest.mark.parametrize(
    ("executable", "parameters"), [("simulator", {"mazes": 7}), ("agent", {"agent": "hopper:Hopper", "mazes": 7})]
)
def test_a_node_refuses_an_unknown_parameter(bench, executable, parameters):
    node = bench.launch(executable, **parameters)
    assert f"{executable}: unknown setting 'mazes'" in node.communicate(timeout=PATIENCE)[1]
    assert node.returncode != 0


def test_an_old_rclpy_is_named(bench):
    old = "import sys; sys.modules['rclpy.experimental'] = None"
    node = bench.start(sys.executable, "-c", f"{old}; from mario_bringup.executables import main; main('simulator')")
    (line,) = node.communicate()[1].splitlines()
    assert "rclpy 7.1.4 or later" in line


@pytest.mark.slow
def test_memory_stays_flat_over_100_000_steps(bench, tmp_path):
    out = tmp_path / "out"
    run = bench.mario("run", "svp", "--seed", "0-9999", "--fast", "--out", out)

    def megabytes_after(steps):
        def played():
            return sum(map(int, re.findall(r'"steps": (\d+)', out.read_text()))) if out.exists() else 0

        wait_until(lambda: played() >= steps, 900, lambda: time.sleep(0.5))
        statuses = (
            Path(f"/proc/{pid_of(run, node)}/status").read_text() for node in ("simulator", "planner", "controller")
        )
        return [int(re.search(r"VmRSS:\s+(\d+)", status)[1]) / 1024 for status in statuses]

    early, late = megabytes_after(5_000), megabytes_after(105_000)
    assert all(after - before < 10 for before, after in zip(early, late, strict=True)), (early, late)
