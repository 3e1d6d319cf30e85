"""Asking nodes that are not ours whether they have the settings that they were given."""

import time
from typing import Any

from rcl_interfaces.srv import ListParameters

from mario_sim.errors import InputError

_PATIENCE_SECONDS = 10.0
_ASK_AGAIN_SECONDS = 0.25


class SettingsAudit:
    """ROS itself ignores a parameter that a node does not declare."""

    def __init__(self, node: Any, awaited: dict[str, list[str]]) -> None:
        self._awaited = awaited
        names = {name for names in awaited.values() for name in names}
        self._clients = {name: node.create_client(ListParameters, f"{name}/list_parameters") for name in names}
        self._requests: list[tuple[str, Any]] = []
        self._began: float | None = None
        self._asked = 0.0

    @property
    def nodes(self) -> list[str]:
        return sorted(self._clients)

    def has_passed(self) -> bool:
        """Call once the nodes are answering snapshots, by when they have declared their parameters."""
        now = time.monotonic()
        self._began = self._began or now
        declared = {name: future.result().result.names for name, future in self._requests if future.done()}
        silent = [name for name in self._clients if name not in declared]
        if silent and now - self._began < _PATIENCE_SECONDS:
            if now - self._asked > _ASK_AGAIN_SECONDS:
                self._asked = now
                self._requests += [(name, self._clients[name].call_async(ListParameters.Request())) for name in silent]
            return False
        for key, names in self._awaited.items():
            if not any(f"{own}.".startswith(f"{key}.") for name in names for own in declared.get(name, ())):
                raise InputError(f"unknown setting '{key}': no such parameter is listed by {' or '.join(names)}")
        return True
