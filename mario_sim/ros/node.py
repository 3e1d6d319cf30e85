"""The base of all our nodes: settings as ROS parameters, and a loop that stops cleanly."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import rclpy
from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.experimental.events_executor import EventsExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from mario_sim.errors import InputError
from mario_sim.settings import Settings
from mario_sim.stopping import SUPERVISOR_VARIABLE, stop_requests

Model = TypeVar("Model", bound=Settings)

IDLE_SECONDS = 0.1


class MarioNode(Node):
    models: ClassVar[tuple[type[Settings], ...]] = ()
    """The settings that it declares."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.finished = False
        self._warned: dict[str, float] = {}

    @classmethod
    def setting_names(cls, parameters: dict[str, Any]) -> set[str]:
        """The parameters that it would declare, given these."""
        return {name for model in cls.models for name in model.model_fields}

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
    return (
        ""
        if value is None
        else str(value)
        if isinstance(value, Path)
        else list(value)
        if isinstance(value, tuple)
        else value
    )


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


def spin(make_node: Callable[[], MarioNode]) -> bool:
    """Run a node until it finishes (True), or is asked to stop, or its supervisor has gone."""
    supervisor = os.environ.get(SUPERVISOR_VARIABLE)
    # rclpy's own handlers raise at any line, and leave tracebacks.
    with stop_requests() as stop:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        # Twice as fast as the default executor. Its spin() can hang on a signal, but spin_once() does not.
        node, executor = make_node(), EventsExecutor()
        executor.add_node(node)
        try:
            while not stop.requested and (supervisor is None or supervisor == str(os.getppid())):
                patience = node.tick()
                if node.finished:
                    break
                executor.spin_once(min(max(patience, 0), IDLE_SECONDS))
        finally:
            node.close()
            executor.shutdown()
            node.destroy_node()
            rclpy.shutdown()
    return node.finished
