"""The base of all our nodes: settings as ROS parameters, and a loop that stops cleanly."""

import time
from array import array
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

import rclpy
from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.experimental.events_executor import EventsExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from mario_sim.errors import InputError
from mario_sim.settings import Settings
from mario_sim.stopping import stop_requests

Model = TypeVar("Model", bound=Settings)

IDLE_SECONDS = 0.1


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
        values = {name: parameter.value for name, parameter in overrides if not self.has_parameter(name)}
        return {name: list(value) if isinstance(value, array) else value for name, value in values.items()}

    def declare_read_only(self, name: str, default: Any, description: str) -> Any:
        descriptor = ParameterDescriptor(description=description, read_only=True, dynamic_typing=True)
        return self.declare_parameter(name, _as_parameter(default), descriptor).value

    def declare(
        self, model: type[Model], defaults: Model | None = None, on_change: Callable[[Model], None] | None = None
    ) -> Model:
        """Declare a parameter for each setting. They are read-only unless there is an `on_change` to call.

        Their types are dynamic and the model checks them, so 25 serves for 25.0. An empty string stands for None.
        """
        values = {}
        for name, field in model.model_fields.items():
            default = getattr(defaults, name) if defaults else None if field.is_required() else field.default
            descriptor = ParameterDescriptor(
                description=field.description or "", read_only=not on_change, dynamic_typing=True
            )
            values[name] = self.declare_parameter(name, _as_parameter(default), descriptor).value
        settings = model(**{name: value for name, value in values.items() if value != ""})
        if on_change:
            self.add_on_set_parameters_callback(_checker(settings, on_change))
        return settings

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


def _as_parameter(value: Any) -> Any:
    """What no parameter can hold is shown as text."""
    if isinstance(value, tuple | list) and value and all(isinstance(item, str) for item in value):
        return list(value)
    is_plain = isinstance(value, bool | float | str) or (isinstance(value, int) and abs(value) < 2**63)
    return "" if value is None else value if is_plain else str(value)


def _checker(settings: Model, on_change: Callable[[Model], None]) -> Callable[[list], SetParametersResult]:
    def check(parameters: list) -> SetParametersResult:
        nonlocal settings
        changes = {p.name: p.value for p in parameters if p.name in type(settings).model_fields}
        try:
            if changes:
                settings = settings.changed(**changes)
                on_change(settings)
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    return check


def spin(make_node: Callable[[], MarioNode], check: Callable[[MarioNode], None] = lambda _: None) -> bool:
    """Run a node until it finishes (True) or is asked to stop."""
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
