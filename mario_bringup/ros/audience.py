"""The live nodes that answer a bag's snapshots, for which the player waits as the simulator would."""

import time
from functools import partial

from mario_sim.ros import topics
from mario_sim.ros.node import LAST_ANSWER_SECONDS, MarioNode
from mario_sim.ros.snapshot_codec import packed_stamp
from mario_sim.ros.topics import Topic

PATIENCE_SECONDS = 10.0
_MOST_STEPS_AHEAD = 50


class Audience:
    def __init__(self, node: MarioNode) -> None:
        self._node = node
        self._subscriptions = {
            topic: topic.subscribe(node, partial(self._on_answer, topic), raw=True) for topic in topics.ANSWERS
        }
        self._numbers: dict[int, int] = {}
        """Of the snapshots that have been published, by their stamps."""
        self._published = 0
        self._answered: dict[Topic, int] = {}
        self._waiting_since = time.monotonic()

    def _on_answer(self, topic: Topic, data: bytes) -> None:
        number = self._numbers.get(packed_stamp(data), self._published)
        if number != self._answered.get(topic):
            self._answered[topic], self._waiting_since = number, time.monotonic()

    def answering(self) -> list[Topic]:
        return [topic for topic, each in self._subscriptions.items() if self._node.count_publishers(each.topic_name)]

    def yet_to_begin(self, has_listeners: bool) -> Topic | None:
        """Each node that can answer must do so. One that only listens cannot say that it is the one meant."""
        if answering := self.answering():
            return next((topic for topic in answering if topic not in self._answered), None)
        return None if self._has_waited(PATIENCE_SECONDS, has_listeners) else topics.ACTION

    def note(self, stamp: int) -> None:
        self._published += 1
        self._numbers[stamp] = self._published

    def behind(self, is_at_end: bool) -> Topic | None:
        """At an episode's end they must catch up, since the next spec replaces this one's, and messages go with us."""
        lags = {topic: self._published - number for topic, number in self._answered.items()}
        late = [topic for topic in topics.ANSWERS if lags.get(topic, 0) > (0 if is_at_end else _MOST_STEPS_AHEAD)]
        lacks_only_the_last = is_at_end and max(lags.values(), default=0) == 1
        if not self._has_waited(LAST_ANSWER_SECONDS if lacks_only_the_last else PATIENCE_SECONDS, bool(late)):
            return late[0] if late else None
        for topic in late:
            if lacks_only_the_last:
                self._answered[topic] = self._published
            else:
                self._node.warn(f"going on without an answer on {topic.name}")
                del self._answered[topic]
        return None

    def _has_waited(self, seconds: float, is_waiting: bool) -> bool:
        if not is_waiting:
            self._waiting_since = time.monotonic()
        return time.monotonic() - self._waiting_since > seconds
