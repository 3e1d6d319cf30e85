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

from mario_bringup.bags import STORAGE_SUFFIXES
from mario_sim.errors import InputError
from mario_sim.ros import topics
from mario_sim.ros.topics import Topic

_STATUS = f"/{topics.STATUS.name}"


def decode(topic: Topic, data: bytes) -> Any:
    try:
        return deserialize_message(data, topic.message_class())
    except RuntimeError:
        raise InputError(f"a message on {topic.name} is damaged") from None


class Bag:
    """A folder, or one of its storage files."""

    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise InputError(f"{path}: no such bag")
        self.path, self.is_cut_short = path, False
        self._other_namespaces: set[str] = set()
        found = next((name for name, _ in self._records() if name.endswith(_STATUS)), None)
        if found is None:
            raise InputError(f"{path} holds no {topics.STATUS.name}, so it is not a bag of this game")
        self._topics = {f"{found.removesuffix(_STATUS)}/{topic.name}": topic for topic in topics.RECORDED}

    @property
    def remark(self) -> str:
        """What there is to say, once it has been read."""
        others = "".join(f"; the run in {namespace} was not read" for namespace in sorted(self._other_namespaces))
        return "; the bag was not closed, and may lack its end" * self.is_cut_short + others

    def messages(self) -> Iterator[tuple[Topic, bytes]]:
        for name, data in self._records():
            if name in self._topics:
                yield self._topics[name], data
            elif name.endswith(_STATUS):
                self._other_namespaces.add(name.removesuffix(_STATUS) or "/")

    def _records(self, path: Path | None = None) -> Iterator[tuple[str, bytes]]:
        # rosbags reads every storage and compression, but only a bag that was closed.
        path = path or self.path
        try:
            reader = Reader(path)
            reader.open()
        except (ReaderError, OSError):
            yield from self._salvaged(path)
            return
        # Those of the metadata would silently match nothing where its QoS is not the storage's, as after a reindex.
        storages = getattr(reader.storage, "storages", [reader.storage])
        connections = [connection for storage in storages for connection in storage.connections]
        try:
            yield from ((connection.topic, bytes(data)) for connection, _, data in reader.messages(connections))
        except (ReaderError, ValueError, struct.error) as error:
            raise InputError(f"{path} is damaged: {error}") from None
        finally:
            reader.close()

    def _salvaged(self, path: Path) -> Iterator[tuple[str, bytes]]:
        if path.suffix == ".mcap" and path.is_file():
            self.is_cut_short, names = True, {}
            with path.open("rb") as file, suppress(McapError, struct.error, ZstdError, ValueError, KeyError):
                for record in StreamReader(file).records:
                    if isinstance(record, Channel):
                        names[record.id] = record.topic
                    elif isinstance(record, Message):
                        yield names[record.channel_id], record.data
            return
        files = [file for file in path.glob("*") if file.suffix in STORAGE_SUFFIXES]
        if not files:
            raise InputError(f"{path} is not a bag that can be read")
        for each in sorted(files, key=lambda each: (len(each.name), each.name)):
            yield from self._records(each)
