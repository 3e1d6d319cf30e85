"""Saying what a world that stands still is waiting for."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from mario_sim.ros import topics
from mario_sim.ros.causes import Awaited, Heard
from mario_sim.ros.node import IDLE_SECONDS
from mario_sim.ros.snapshot_codec import packed_stamp
from mario_sim.ros.topics import Topic

_LISTENING_SECONDS = 1.0
_SPEAKING_SECONDS = 2.0


class Watchdog:
    """It logs a line after two seconds, and another only when a different cause has lasted as long.

    `explain` is given the latest stamp on each answer's topic. `tell` is given each line, and "" when the wait is over.
    """

    def __init__(
        self, node: Any, explain: Callable[[Heard], Awaited], tell: Callable[[str], None] = lambda _: None
    ) -> None:
        self._node, self._explain, self._tell = node, explain, tell
        self._began: float | None = None
        self._subscriptions: list[Any] = []
        self._heard: Heard = {}
        self._looked = self._cause_began = 0.0
        self._cause: str | None = None
        self._said: set[str] = set()

    def watch(self) -> None:
        """Call again and again while the world waits."""
        now = time.monotonic()
        self._began = self._began or now
        if now - self._began > _LISTENING_SECONDS and not self._subscriptions:
            # Only now, so that a world that moves does not pay for these messages.
            self._subscriptions = [
                topic.subscribe(self._node, partial(self._hear, topic), raw=True) for topic in topics.ANSWERS
            ]
        if now - self._began > _SPEAKING_SECONDS and now - self._looked > 2 * IDLE_SECONDS:
            self._looked = now
            self._speak(self._explain(self._heard), now, now - self._began)

    def rest(self) -> None:
        """Call when the world moves, or is meant to stand still."""
        self._began = None
        if self._subscriptions:
            for subscription in self._subscriptions:
                self._node.destroy_subscription(subscription)
            if self._said:
                self._tell("")
            self._subscriptions, self._heard, self._said, self._cause = [], {}, set(), None

    def _hear(self, topic: Topic, data: bytes) -> None:
        self._heard[topic] = packed_stamp(data)

    def _speak(self, awaited: Awaited, now: float, seconds: float) -> None:
        if awaited.cause != self._cause:
            self._cause, self._cause_began = awaited.cause, now
        if awaited.cause not in self._said and (not self._said or now - self._cause_began > _SPEAKING_SECONDS):
            self._said.add(awaited.cause)
            line = f"the world has waited {seconds:.0f} s for {awaited}"
            self._node.get_logger().warning(line)
            self._tell(line)
