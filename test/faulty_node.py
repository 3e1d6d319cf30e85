"""A controller as a student hands it in. It can die in one episode, fall silent in another, and try the shortcuts."""

import json
from pathlib import Path

import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Point, PointStamped
from rcl_interfaces.srv import SetParameters
from sensor_msgs.msg import Joy, PointCloud2


def answer(status):
    facts = {each.key: each.value for each in status.status[0].values}
    episode, step = int(facts["episode"]), int(facts["step"])
    if episode == dies_in and step == 5:
        raise ValueError("out of ideas")
    if episode == meddles_in and not has_meddled():
        return
    if episode != is_silent_in or step < 5:
        actions.publish(Joy(header=status.header, buttons=[0, 1, int(step % 8 < 6), 1]))


def call_home(bodies):
    """Mario's own place, as the goal."""
    x, y = memoryview(bodies.data)[:8].cast("f")
    goals.publish(PointStamped(header=bodies.header, point=Point(x=x, y=y + 0.1)))


def has_meddled():
    if not any(request.done() for request in requests):
        change = rclpy.Parameter("real_time", value=True).to_parameter_msg()
        requests.append(parameters.call_async(SetParameters.Request(parameters=[change])))
        return False
    (verdict,) = next(request for request in requests if request.done()).result().results
    simulator = "simulator", node.get_namespace()
    is_known = simulator in node.get_node_names_and_namespaces()
    services = (
        [name.split("/")[-1] for name, _ in node.get_service_names_and_types_by_node(*simulator)] if is_known else []
    )
    Path("meddled.json").write_text(json.dumps({"set": verdict.successful, "services": services}))
    return "set_parameters" in services and any("goal_fixed" in str(message) for message in diagnostics)


rclpy.init(signal_handler_options=rclpy.SignalHandlerOptions.NO)
node = rclpy.create_node("faulty")
dies_in, is_silent_in, meddles_in = (
    node.declare_parameter(name, -1).value for name in ("dies_in", "is_silent_in", "meddles_in")
)
actions, goals = node.create_publisher(Joy, "action", 10), node.create_publisher(PointStamped, "clicked_point", 10)
parameters, requests, diagnostics = node.create_client(SetParameters, "simulator/set_parameters"), [], []
node.create_subscription(DiagnosticArray, "world/status", answer, 10)
if meddles_in >= 0:
    node.create_subscription(PointCloud2, "world/bodies", call_home, 10)
    node.create_subscription(DiagnosticArray, "diagnostics", diagnostics.append, 10)
rclpy.spin(node)
