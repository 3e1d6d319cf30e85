"""What the world says when it waits, and that it goes on once the cause is mended."""

import pytest
from command import mario_here

pytest.importorskip("rclpy", reason="the ros extra is not installed")
from geometry_msgs.msg import PointStamped
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import Joy
from std_msgs.msg import String

from mario_sim.ros import topics
from mario_sim.ros.causes import missing_answer

GRAPH = """
simulator: {ros__parameters: {executable: simulator, task: navigation, time_limit: 1, fast: true}}
controller: {ros__parameters: {executable: controller}}
recorder: {ros__parameters: {awaited: [waypoint, action, plan, overlay]}}
"""


def test_a_students_planner_is_told_of_its_namespace_and_its_stamp_and_is_then_recorded(bench, here):
    (here / "mine.yaml").write_text(GRAPH)
    run, space = bench.mario("run", "mine.yaml", "--record", "bag"), bench.namespace
    bench.listen(topics.DIAGNOSTICS)
    stray = bench.node.create_publisher(PointStamped, f"{space}_other/waypoint", 10)
    line = bench.line_with(run, f"{space}/probe publishes {space}_other/waypoint")
    assert f"for {space}/waypoint stamped 0.160, which no node publishes" in line
    assert f"-r __ns:={space} " in line

    def answer(status):
        waypoint = PointStamped(header=status.header)
        if uses_the_clock:
            waypoint.header.stamp = bench.node.get_clock().now().to_msg()
        waypoints.publish(waypoint)

    bench.node.destroy_publisher(stray)
    waypoints, uses_the_clock = topics.WAYPOINT.publisher(bench.node), True
    topics.STATUS.subscribe(bench.node, answer)
    line = bench.line_with(run, f"{space}/waypoint stamped 0.160 from {space}/probe, and heard the stamp")
    assert float(line.split("heard the stamp ")[1].split()[0]) > 1e9

    def report():
        return bench.heard[topics.DIAGNOSTICS][-1].status[0]

    bench.until(lambda: bench.heard[topics.DIAGNOSTICS] and report().values and report().values[0].value in line)
    assert report().message == "waiting"
    uses_the_clock = False
    assert bench.finish(run)[1].count(f"0.160 from {space}/probe, and heard the stamp") == 1
    bench.until(lambda: report().message == "ok")
    assert "8 snapshots of 1 episode match" in mario_here("replay", "bag", "--verify")


@pytest.mark.parametrize(
    ("kind", "qos", "cause"),
    [
        (String, 10, "heard nothing: its type is std_msgs/msg/String, and must be sensor_msgs/msg/Joy"),
        (Joy, qos_profile_sensor_data, "heard nothing: its QoS is best effort"),
        (Joy, 10, "heard nothing: it has yet to subscribe to"),
    ],
)
def test_a_node_that_cannot_be_heard_is_named_with_the_reason(bench, kind, qos, cause):
    student = bench.another_node("student")
    student.create_publisher(kind, "action", qos)
    bench.until(lambda: cause in str(missing_answer(bench.node, topics.ACTION, 1, {})))
    refused = str(missing_answer(bench.node, topics.ACTION, 1, {topics.ACTION: 1}, "it needs {four} buttons"))
    what = f"{bench.namespace}/action stamped 0.000000001 from {bench.namespace}/student"
    assert refused == f"{what}, and heard one that it refused: it needs {{four}} buttons"
