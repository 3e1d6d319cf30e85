"""The live nodes that answer a bag's snapshots, for which the player waits as the simulator would."""

import time
from functools import partial

from mario_sim.ros import topics
from mario_sim.ros.node import MarioNode
from mario_sim.ros.snapshot_codec import packed_stamp
from mario_sim.ros.topics import Topic

_ANSWERS = topics.OBJECTIVE, topics.WAYPOINT, topics.ACTION
_PATIENCE_SECONDS = 10.0
_MOST_STEPS_AHEAD = 50


class Audience:
    def __init__(self, node: MarioNode) -> None:
        self._node = node
        self._subscriptions = {
            topic: topic.subscribe(node, partial(self._on_answer, topic), raw=True) for topic in _ANSWERS
        }
        self._numbers: dict[int, int] = {}
        """Of the snapshots that have been published, by their stamps."""
        self._published = 0
        self._answered: dict[Topic, int] = {}
        self._waiting_since = time.monotonic()

    def _on_answer(self, topic: Topic, data: bytes) -> None:
        self._answered[topic] = self._numbers.get(packed_stamp(data), self._published)

    def answering(self) -> list[Topic]:
        return [topic for topic, each in self._subscriptions.items() if self._node.count_publishers(each.topic_name)]

    def is_ready(self, has_listeners: bool) -> bool:
        """Once each node that can answer has done so. One that only listens cannot say that it is the one meant."""
        if answering := self.answering():
            return all(topic in self._answered for topic in answering)
        return self._has_waited_long(has_listeners)

    def note(self, stamp: int) -> None:
        self._published += 1
        self._numbers[stamp] = self._published

    def is_behind(self) -> bool:
        behind = [topic for topic, number in self._answered.items() if self._published - number > _MOST_STEPS_AHEAD]
        if self._has_waited_long(bool(behind)):
            self._node.warn(f"going on without an answer on {behind[0].name}")
            del self._answered[behind[0]]
        return bool(behind)

    def _has_waited_long(self, is_waiting: bool) -> bool:
        if not is_waiting:
            self._waiting_since = time.monotonic()
        return time.monotonic() - self._waiting_since > _PATIENCE_SECONDS
