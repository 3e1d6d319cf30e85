"""The pause and step services of a node that leads a graph."""

from typing import Any

from std_srvs.srv import SetBool, Trigger


class Pause:
    def __init__(self, is_on: bool) -> None:
        self._is_on, self._single_steps = is_on, 0

    def offer_services(self, node: Any) -> None:
        node.create_service(SetBool, "~/pause", self._on_pause)
        node.create_service(Trigger, "~/step", self._on_step)

    @property
    def holds(self) -> bool:
        return self._is_on and not self._single_steps

    def count_step(self) -> None:
        self._single_steps = max(self._single_steps - 1, 0)

    def _on_pause(self, request: Any, response: Any) -> Any:
        self._is_on, self._single_steps = request.data, 0
        response.success, response.message = True, "paused" if self._is_on else "running"
        return response

    def _on_step(self, _: Any, response: Any) -> Any:
        self._single_steps += self._is_on
        response.success, response.message = self._is_on, "one step" if self._is_on else "pause first"
        return response
