"""Graphs of real processes, beside a bare rclpy echo."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import rclpy
from rclpy.executors import SingleThreadedExecutor
from sensor_msgs.msg import Joy

from benchmarks.timing import MARIO, rate, report
from mario_bringup.run import resolve_run
from mario_sim.ros import topics, wire
from mario_sim.ros.snapshot_codec import Timing, pack_snapshot
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.options import WorldOptions
from mario_sim.tasks.worlds import Specs

NAMESPACE = "/benchmark"


@contextmanager
def _running(*commands: list[str]) -> Iterator[None]:
    processes = [
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for command in commands
    ]
    try:
        yield
    finally:
        for process in processes:
            process.terminate()
            process.wait()


def _node(*program: str) -> list[str]:
    return [*program, "--ros-args", "-r", f"__ns:={NAMESPACE}"]


@contextmanager
def _asking(topic: topics.Topic) -> Iterator[tuple[Any, Callable]]:
    """A node, and a function that calls `send` until a message with a stamp, or any message, is heard on a topic."""
    node, executor, heard = rclpy.create_node("benchmark", namespace=NAMESPACE), SingleThreadedExecutor(), []
    executor.add_node(node)
    topic.subscribe(node, heard.append)

    def ask(send: Callable[[], object], stamp: int | None = None) -> Any:
        heard.clear()
        while not (heard and stamp in (None, wire.stamp_of(heard[-1]))):
            send()
            again = time.monotonic() + 0.5
            while not (heard and stamp in (None, wire.stamp_of(heard[-1]))) and time.monotonic() < again:
                executor.spin_once(0.5)
        return heard[-1]

    yield node, ask
    node.destroy_node()


def _echo_rate() -> float:
    with (
        _running(_node(sys.executable, "-m", "benchmarks.echo")),
        _asking(topics.Topic("pong", topics.ACTION.type)) as (node, ask),
    ):
        pings = node.create_publisher(Joy, "ping", 10)
        return rate(lambda: [ask(lambda: pings.publish(Joy())) for _ in range(2000)], 2000, 3)


def _graph_rate(agent: str, *world: str) -> float:
    """From the end of the first episode to the end of the last, as the results file shows them."""
    with TemporaryDirectory() as folder:
        out, times = Path(folder) / "out", {}
        process = subprocess.Popen([*MARIO, "run", agent, *world, "--fast", "--out", out], stdout=subprocess.DEVNULL)
        while process.poll() is None:
            time.sleep(0.02)
            times.setdefault(out.read_bytes().count(b"\n") if out.exists() else 0, time.perf_counter())
        first, last = sorted(times)[1], max(times)
        steps = sum(json.loads(line)["steps"] for line in out.read_text().splitlines()[first:last])
        return steps / (times[last] - times[first])


def _latencies(agent: str, **arguments: Any) -> np.ndarray:
    """Milliseconds from publishing a snapshot (in the simulator's place) to hearing its action, first plans aside."""
    run, times, stamp = resolve_run(agent, arguments), [], 0
    nodes = [
        [*_node(*node.program()), "-p", f"agent:={agent}", "-p", f"task:={run.task}"] for node in run.graph.players
    ]
    with _running(*nodes), _asking(topics.ACTION) as (node, ask):
        publishers = [topic.publisher(node) for topic in topics.SNAPSHOT]
        for number, spec in enumerate(Specs.of(run.settings(WorldOptions), run.task)):
            episode = Episode(spec, number)
            while episode.outcome == "playing":
                messages = pack_snapshot(episode.snapshot(), Timing(), stamp := stamp + 1)
                began = time.perf_counter()
                joy = ask(lambda sent=messages: [p.publish(m) for p, m in zip(publishers, sent, strict=True)], stamp)
                times += [1000 * (time.perf_counter() - began)] * bool(episode.steps and number)
                episode.step(episode.task.action_keys.index(wire.keys_from_joy(joy)))
    return np.array(times)


def _first_action_seconds() -> float:
    """Until the result of an episode of one step is written."""
    with TemporaryDirectory() as folder:
        out, began = Path(folder) / "out", time.perf_counter()
        with _running([*MARIO, "run", "svp", "--time-limit", "0.04", "--out", str(out)]):
            while not (out.exists() and out.stat().st_size) and time.perf_counter() - began < 60:
                time.sleep(0.005)
            return time.perf_counter() - began


def main() -> None:
    rclpy.init()
    echo = "a bare echo", _echo_rate()
    report("svp --fast, courses", _graph_rate("svp", "--seed", "500-529"), "steps/s", echo)
    report(
        "svp --fast, mazes (a new one every 12 steps or so)", _graph_rate("svp", "--maze", "500-649"), "steps/s", echo
    )
    report("hrl --fast", _graph_rate("hrl", "--episodes", "30"), "steps/s", echo)
    report("hybrid --fast", _graph_rate("hybrid", "--seed", "500-507"), "steps/s", echo)
    for agent, task, world in (
        ("svp", "navigation", {"maze": "500-699"}),
        ("hybrid", "competition", {"seed": "500-504", "difficulty": 3}),
        ("hybrid", "platformer", {"seed": "500-509", "difficulty": 5, "cannons": True}),
    ):
        times = _latencies(agent, task=task, **world)
        report(f"{agent} on {task}, snapshot to action, median", float(np.median(times)), "ms")
        report("  p99", float(np.percentile(times, 99)), "ms")
    report("from `mario run svp` to the first action", median(_first_action_seconds() for _ in range(5)), "s")
    rclpy.shutdown()
