"""The recorder node: every topic of a graph, into a bag."""

import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from pydantic import Field
from std_msgs.msg import Empty

from mario_bringup.bags.writer import BagWriter, files_of_bag
from mario_sim.outputs import bag_output, claimed
from mario_sim.ros import topics
from mario_sim.ros.node import IDLE_SECONDS, MarioNode
from mario_sim.ros.topics import Topic
from mario_sim.settings import Settings
from mario_sim.storage import naming

_FLUSH_SECONDS = 0.25
_QUIET_SECONDS = 0.1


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
        self._ready = topics.RECORDING.publisher(self)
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
        # Not before now, so that a run that is refused leaves no folder.
        with naming(self._folder):
            self._bag = self._bag or BagWriter(self._folder)
            self._bag.write(topic, data)
        if topic.name in self._unheard:
            self._unheard.remove(topic.name)
            if not self._unheard:
                self._ready.publish(Empty())

    def tick(self) -> float:
        if self._bag and time.monotonic() - self._flushed > _FLUSH_SECONDS:
            self._flushed = time.monotonic()
            with naming(self._folder):
                self._bag.flush()
        return IDLE_SECONDS

    def close(self) -> None:
        # Take in what is still on its way, but leave time to close the bag.
        self._heard = began = time.monotonic()
        while self.executor and time.monotonic() < min(self._heard + _QUIET_SECONDS, began + 2):
            self.executor.spin_once(_QUIET_SECONDS)
        with self._claim, naming(self._folder):
            if self._bag:
                self._bag.close()
