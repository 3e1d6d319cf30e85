"""The base of a node that answers every snapshot."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from mario_sim.errors import InputError
from mario_sim.ros import topics, wire
from mario_sim.ros.node import IDLE_SECONDS, MarioNode
from mario_sim.ros.snapshot_codec import packed_stamp, unpack_snapshot
from mario_sim.ros.topics import Topic
from mario_sim.snapshot import Snapshot

_MOST_PENDING = 2000


class Follower(MarioNode):
    """Gathers the messages of a step by their stamp, and decides once. A repeated snapshot gets the same answer again.

    `inputs` are the topics that it needs at each step besides the snapshot.
    """

    task: str | None = None
    """The only task that it can play, if there is one."""

    def __init__(self, name: str, output: Topic, inputs: Sequence[Topic] = ()) -> None:
        super().__init__(name)
        self._output, self._inputs = output.publisher(self), (*topics.SNAPSHOT, *inputs)
        self._pending: dict[int, dict[Topic, Any]] = {}
        self._answered: int | None = None
        self._answer: Any = None
        self._skipping = self._news = False

    def follow(self, *more_inputs: Topic) -> None:
        """Call when ready to decide, so that nothing piles up before then."""
        self._inputs = (*self._inputs, *more_inputs)
        for topic in self._inputs:
            topic.subscribe(self, partial(self._receive, topic), raw=topic in topics.SNAPSHOT)

    def is_ready_for(self, snapshot: Snapshot) -> bool:
        return True

    def decide(self, snapshot: Snapshot, header: Any, *inputs: Any) -> Any:
        """The message that answers a snapshot."""
        raise NotImplementedError

    def _receive(self, topic: Topic, message: Any) -> None:
        stamp, self._news = packed_stamp(message) if isinstance(message, bytes) else wire.stamp_of(message), True
        if stamp != self._answered:
            self._pending.setdefault(stamp, {})[topic] = message
            if len(self._pending) > _MOST_PENDING:
                del self._pending[next(iter(self._pending))]
        elif topic is topics.STATUS:
            self._output.publish(self._answer)

    def tick(self) -> float:
        news, self._news = self._news, False
        if self._skipping and news:
            return 0  # the world does not wait, so take in all that has arrived, and answer only the latest
        whole = [stamp for stamp, parts in self._pending.items() if len(parts) == len(self._inputs)]
        for stamp in sorted(whole)[-1 if self._skipping else 0 :]:
            if self._answer_step(stamp, [self._pending[stamp][topic] for topic in self._inputs]):
                self._pending = {other: waiting for other, waiting in self._pending.items() if other > stamp}
        return IDLE_SECONDS

    def _answer_step(self, stamp: int, messages: list[Any]) -> bool:
        try:
            snapshot, timing = unpack_snapshot(*messages[:3])
        except InputError as error:
            self.warn(f"ignored a snapshot: {error}")
            del self._pending[stamp]
            return False
        if self.task not in (None, snapshot.task):
            raise InputError(f"{self.get_name()} plays the {self.task} task, and the simulator's is {snapshot.task}")
        self._skipping = timing.real_time
        if not self.is_ready_for(snapshot):
            return False
        self._answered, self._answer = stamp, self.decide(snapshot, wire.header_at(stamp), *messages[3:])
        self._output.publish(self._answer)
        return True
