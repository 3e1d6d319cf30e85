"""The base of all our nodes: settings as ROS parameters, and a loop that stops cleanly."""

import os
import time
from array import array
from collections.abc import Callable, Collection
from typing import Any, ClassVar, TypeVar

import rclpy
from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.duration import Duration
from rclpy.experimental.events_executor import EventsExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from mario_sim.errors import InputError, cause_of
from mario_sim.ros.discovery import discovery_environment
from mario_sim.settings import Settings
from mario_sim.stopping import stop_requests

Model = TypeVar("Model", bound=Settings)
OnChange = Callable[[dict[str, Any]], None]

IDLE_SECONDS = 0.1
LAST_ANSWER_SECONDS = 2.0
"""How long the world waits for the answer to an episode's last snapshot, which a node need not give."""


class MarioNode(Node):
    models: ClassVar[tuple[type[Settings], ...]] = ()
    """The settings that it declares."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.finished = False
        self._warned: dict[str, float] = {}

    def undeclared_overrides(self) -> dict[str, Any]:
        """What the command line and parameter files gave, and no parameter has taken so far."""
        overrides = self._parameter_overrides.items()  # rclpy has no public way to them
        return {name: plain_value(parameter.value) for name, parameter in overrides if not self.has_parameter(name)}

    def declare_one(self, name: str, default: Any, description: str, is_live: bool = False) -> Any:
        descriptor = ParameterDescriptor(description=description, read_only=not is_live, dynamic_typing=True)
        return self.declare_parameter(name, as_parameter(default), descriptor).value

    def declare(self, model: type[Model], defaults: Model | None = None, on_change: OnChange | None = None) -> Model:
        """Declare a parameter for each setting. They are read-only unless there is an `on_change` to call.

        Their types are dynamic and the model checks them, so 25 serves for 25.0. An empty string stands for None.
        """
        values = {}
        for name, field in model.model_fields.items():
            default = getattr(defaults, name) if defaults else None if field.is_required() else field.default
            values[name] = self.declare_one(name, default, field.description or "", bool(on_change))
        if on_change:
            self.obey(model.model_fields, on_change)
        return model(**{name: value for name, value in values.items() if value != ""})

    def obey(self, names: Collection[str], on_change: OnChange) -> None:
        """Pass on changes to these parameters, and refuse those for which that raises an error of the user's making."""

        def check(parameters: list) -> SetParametersResult:
            values = {each.name: plain_value(each.value) for each in parameters if each.name in names}
            try:
                if values:
                    on_change({name: None if value == "" else value for name, value in values.items()})
            except (InputError, OSError) as error:
                return SetParametersResult(successful=False, reason=cause_of(error))
            return SetParametersResult(successful=True)

        self.add_on_set_parameters_callback(check)

    def warn(self, message: str) -> None:
        """Each message is logged at most once a second."""
        now = time.monotonic()
        self._warned = {text: when for text, when in self._warned.items() if now - when < 1}
        if message not in self._warned:
            self._warned[message] = now
            self.get_logger().warning(message)

    def tick(self) -> float:
        """Called between callbacks. Returns how many seconds may pass before it is called again."""
        return IDLE_SECONDS

    def close(self) -> None:
        """Called once, however the node ends."""


def is_delivered(publisher: Any, seconds: float = 0) -> bool:
    """Whether its subscribers have acknowledged all that it has published, within so long."""
    return publisher.wait_for_all_acked(Duration(seconds=seconds))


def as_parameter(value: Any) -> Any:
    """What no parameter can hold is shown as text."""
    if isinstance(value, tuple | list) and {type(item) for item in value} in ({str}, {int}, {float}):
        return list(value)
    is_plain = isinstance(value, bool | float | str) or (isinstance(value, int) and abs(value) < 2**63)
    return "" if value is None else value if is_plain else str(value)


def plain_value(value: Any) -> Any:
    return list(value) if isinstance(value, array) else value


def spin(make_node: Callable[[], MarioNode], check: Callable[[MarioNode], None] = lambda _: None) -> bool:
    """Run a node until it finishes (True) or is asked to stop."""
    os.environ.update(discovery_environment())
    # rclpy's own handlers raise at any line, and leave tracebacks.
    with stop_requests() as stop:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        # Twice as fast as the default executor. Its spin() can hang on a signal, but spin_once() does not.
        node, executor = make_node(), EventsExecutor()
        executor.add_node(node)
        try:
            check(node)
            while not stop.requested:
                patience = node.tick()
                if node.finished:
                    break
                executor.spin_once(min(max(patience, 0), IDLE_SECONDS))
        finally:
            try:
                node.close()
            finally:
                executor.shutdown()
                node.destroy_node()
                rclpy.shutdown()
    return node.finished
