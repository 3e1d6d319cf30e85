"""The recorder node: every topic of a graph, into a bag."""

import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from pydantic import Field
from std_msgs.msg import Empty, Int64

from mario_bringup.bags.ledger import Ledger
from mario_bringup.bags.writer import BagWriter, files_of_bag
from mario_sim.errors import InputError
from mario_sim.outputs import bag_output, claimed
from mario_sim.ros import topics
from mario_sim.ros.node import IDLE_SECONDS, MarioNode
from mario_sim.ros.topics import Topic
from mario_sim.settings import Settings
from mario_sim.storage import naming

_FLUSH_SECONDS = 0.25
_QUIET_SECONDS = 0.1
_MOST_HELD = 10_000


class Recording(Settings):
    folder: Path = Field(description="the bag's folder")
    overwrite: bool = Field(default=False, description="replace a bag that is there")
    awaited: tuple[str, ...] = Field(
        default=("action",), description="topics to hear, with the world's, before the first step"
    )


class Recorder(MarioNode):
    models = (Recording,)

    def __init__(self) -> None:
        super().__init__("recorder")
        settings = self.declare(Recording)
        self._folder = settings.folder
        self._claim = ExitStack()
        self._claim.enter_context(claimed([bag_output(self._folder)], overwrite=settings.overwrite))
        files_of_bag(self._folder)
        self._bag: BagWriter | None = None
        self._unheard = {topic.name for topic in (topics.SPEC, *topics.SNAPSHOT)} | set(settings.awaited)
        self._ready, self._progress = topics.RECORDING.publisher(self), topics.RECORDED_TO.publisher(self)
        self._ledger, self._held = Ledger(), list[tuple[Topic, bytes]]()
        self._told: int | None = None
        self._last: dict[Topic, bytes] = {}
        self._heard = self._flushed = time.monotonic()
        for topic in topics.RECORDED:
            if topic.is_available:
                topic.subscribe(self, partial(self._on_message, topic), raw=True)

    def _on_message(self, topic: Topic, data: bytes) -> None:
        self._heard = time.monotonic()
        if data == self._last.get(topic):
            return  # a repeat
        self._last[topic] = data
        self._held.append((topic, data))  # not written here, where rclpy would print an error's traceback
        self._ledger.add(topic, data)
        if topic.name in self._unheard:
            self._unheard.remove(topic.name)
            if not self._unheard:
                self._ready.publish(Empty())

    def tick(self) -> float:
        if (stamp := self._ledger.complete_to) not in (None, self._told):
            self._told = stamp
            self._progress.publish(Int64(data=stamp))
        with naming(self._folder):
            self._write()
            if self._bag and time.monotonic() - self._flushed > _FLUSH_SECONDS:
                self._flushed = time.monotonic()
                self._bag.flush()
        return IDLE_SECONDS

    def _write(self) -> None:
        """The bag is begun once a step has been played, so that a run that is refused leaves the folder as it was."""
        if self._bag or self._ledger.snapshots > 1 or len(self._held) > _MOST_HELD:
            held, self._held = self._held, []
            self._bag = self._bag or BagWriter(self._folder)
            for message in held:
                self._bag.write(*message)

    def close(self) -> None:
        # Take in what is still on its way, but leave time to close the bag.
        self._heard = began = time.monotonic()
        while self.executor and time.monotonic() < min(self._heard + _QUIET_SECONDS, began + 2):
            self.executor.spin_once(_QUIET_SECONDS)
        with self._claim, naming(self._folder):
            self._write()
            if self._bag:
                self._bag.close()
        if hole := self._ledger.first_hole:
            raise InputError(f"{self._folder} lacks {hole}: the recorder fell behind a world that did not wait for it")
