"""Whole snapshots, from messages that come as a recorder hears them: in any order, repeated, and of several runs."""

from typing import NamedTuple

from mario_sim.ros import topics
from mario_sim.ros.snapshot_codec import packed_stamp
from mario_sim.ros.topics import Topic


class Packed(NamedTuple):
    stamp: int
    parts: tuple[bytes, ...]
    """In the order of `topics.SNAPSHOT`."""


class Gatherer:
    def __init__(self) -> None:
        self.run = -1
        """Counts the simulators that have been heard. Each starts its clock and its episodes from 0."""
        self._begin_run()

    def _begin_run(self) -> None:
        self.run += 1
        self._latest: dict[Topic, tuple[int, bytes]] = {}
        self._pending: dict[int, dict[Topic, bytes]] = {}
        self._whole = -1

    def add(self, topic: Topic, data: bytes) -> Packed | None:
        """The snapshot that this message completes, if any."""
        if topic not in topics.SNAPSHOT:
            return None
        stamp = packed_stamp(data)
        before, earlier = self._latest.get(topic, (-1, b""))
        if stamp < before or (stamp == before and data != earlier):
            self._begin_run()
        self._latest[topic] = stamp, data
        if stamp <= self._whole:
            return None
        parts = self._pending.setdefault(stamp, {})
        parts[topic] = data
        if len(parts) < len(topics.SNAPSHOT):
            return None
        self._whole = stamp
        return Packed(stamp, tuple(map(self._pending.pop(stamp).__getitem__, topics.SNAPSHOT)))
