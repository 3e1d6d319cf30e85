"""Keeping results true of an agent whose settings are changed while it plays."""

from typing import Any

from rclpy.parameter import parameter_value_to_python

from mario_sim.ros.causes import answering_nodes
from mario_sim.ros.node import plain_value
from mario_sim.ros.topics import Topic
from mario_sim.tasks.results import as_json

_EVENTS = Topic("/parameter_events", "rcl_interfaces/msg/ParameterEvent")


def follow_tuning(node: Any, player: dict[str, Any]) -> None:
    """`player` is what each result says of who played."""

    def on_event(event: Any) -> None:
        if event.changed_parameters and event.node in answering_nodes(node):
            changes = {
                each.name: plain_value(parameter_value_to_python(each.value)) for each in event.changed_parameters
            }
            player.update(settings=player["settings"] | as_json(changes), settings_changed=True)
            if "weights" in changes:
                player["weights"] = None  # their digest is no longer known

    _EVENTS.subscribe(node, on_event)
