"""Reading our topics from any rosbag2 bag, in any namespace, even one whose recorder was killed."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from mcap.exceptions import McapError
from mcap.records import Channel, Message
from mcap.stream_reader import StreamReader
from rclpy.serialization import deserialize_message
from rosbags.rosbag2 import Reader, ReaderError
from zstandard import ZstdError

from mario_sim.errors import InputError
from mario_sim.ros import topics
from mario_sim.ros.topics import Topic


def decode(topic: Topic, data: bytes) -> Any:
    try:
        return deserialize_message(data, topic.message_class())
    except RuntimeError:
        raise InputError(f"a message on {topic.name} is damaged") from None


class Bag:
    def __init__(self, folder: Path) -> None:
        if not folder.exists():
            raise InputError(f"{folder}: no such bag")
        self._folder = folder
        self.remark = ""
        """Says so, once it has been read, if it was cut short."""
        status = f"/{topics.STATUS.name}"
        found = next((name for name, _ in self._records() if name.endswith(status)), None)
        if found is None:
            raise InputError(f"{folder} holds no {topics.STATUS.name}, so it is not a bag of this game")
        self._topics = {f"{found.removesuffix(status)}/{topic.name}": topic for topic in topics.RECORDED}

    def messages(self) -> Iterator[tuple[Topic, bytes]]:
        return ((self._topics[name], data) for name, data in self._records() if name in self._topics)

    def _records(self) -> Iterator[tuple[str, bytes]]:
        # rosbags reads every storage and compression, but only a bag that was closed.
        try:
            reader = Reader(self._folder)
            reader.open()
        except (ReaderError, OSError):
            yield from self._salvaged()
            return
        try:
            yield from ((connection.topic, bytes(data)) for connection, _, data in reader.messages())
        except (ReaderError, ValueError, struct.error) as error:
            raise InputError(f"{self._folder} is damaged: {error}") from None
        finally:
            reader.close()

    def _salvaged(self) -> Iterator[tuple[str, bytes]]:
        files = sorted(self._folder.glob("*.mcap"), key=lambda path: (len(path.name), path.name))
        if not files:
            raise InputError(f"{self._folder} is not a bag that can be read")
        self.remark = "; the bag was not closed, and may lack its end"
        for path in files:
            names = {}
            with path.open("rb") as file, suppress(McapError, struct.error, ZstdError, ValueError):
                for record in StreamReader(file).records:
                    if isinstance(record, Channel):
                        names[record.id] = record.topic
                    elif isinstance(record, Message):
                        yield names[record.channel_id], record.data
