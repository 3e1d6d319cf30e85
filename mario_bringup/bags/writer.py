"""Writing a rosbag2 bag (version 9, MCAP) that a kill cannot spoil.

rosbags' own writer keeps a whole chunk in memory and writes its metadata last, so this uses the mcap library.
"""

import time
from collections import Counter
from pathlib import Path
from typing import Any

import yaml
from mcap.writer import Writer
from rosbags.typesys import Stores, get_typestore

from mario_bringup.bags import STORAGE_SUFFIXES
from mario_sim.errors import InputError
from mario_sim.ros.topics import Topic
from mario_sim.storage import replacing

_FOREVER = {"sec": 9223372036, "nsec": 854775807}
_FILE_NAME = "bag_0.mcap"


def files_of_bag(folder: Path) -> list[Path]:
    """What a new bag in this folder would replace. Anything else in it is refused, even under --overwrite."""
    files = list(folder.iterdir()) if folder.exists() else []
    if other := [file for file in files if file.name != "metadata.yaml" and file.suffix not in STORAGE_SUFFIXES]:
        raise InputError(f"{folder} is not a bag, so it is never overwritten: it holds {other[0].name}")
    return files


def _offered_qos(topic: Topic) -> list[dict[str, Any]]:
    profile = {
        "history": "keep_last",
        "depth": topic.kept if topic.latched else 100,
        "reliability": "reliable",
        "durability": "transient_local" if topic.latched else "volatile",
        **{name: dict(_FOREVER) for name in ("deadline", "lifespan", "liveliness_lease_duration")},
        "liveliness": "automatic",
        "avoid_ros_namespace_conventions": False,
    }
    return [profile]


class BagWriter:
    """Topics are stored without their namespace, so that a bag plays into any."""

    types = get_typestore(Stores.ROS2_JAZZY)

    def __init__(self, folder: Path) -> None:
        for file in files_of_bag(folder):
            file.unlink()
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._file = folder, (folder / _FILE_NAME).open("wb")
        self._mcap = Writer(self._file)
        self._mcap.start("ros2", "infinite_mario")
        self._channels: dict[Topic, int] = {}
        self._described: dict[Topic, dict[str, Any]] = {}
        self._counts: Counter[Topic] = Counter()
        self._first = self._last = time.time_ns()
        self._listed = 0

    def write(self, topic: Topic, data: bytes) -> None:
        if topic not in self._channels:
            self._add(topic)
        self._last = max(time.time_ns(), self._last + 1)
        self._mcap.add_message(self._channels[topic], self._last, data, self._last)
        self._counts[topic] += 1

    def _add(self, topic: Topic) -> None:
        definition, _ = self.types.generate_msgdef(topic.type, ros_version=2)
        schema = self._mcap.register_schema(topic.type, "ros2msg", definition.encode())
        digest = self.types.hash_rihs01(topic.type)
        facts = {"offered_qos_profiles": yaml.safe_dump(_offered_qos(topic)), "topic_type_hash": digest}
        self._channels[topic] = self._mcap.register_channel(f"/{topic.name}", "cdr", schema, facts)
        self._described[topic] = {
            "name": f"/{topic.name}",
            "type": topic.type,
            "serialization_format": "cdr",
            "offered_qos_profiles": _offered_qos(topic),
            "type_description_hash": digest,
        }

    def flush(self) -> None:
        """After this, a kill loses none of the messages so far."""
        self._mcap.flush()
        if self._listed != len(self._channels):
            self._write_metadata()

    def close(self) -> None:
        self._mcap.finish()
        self._file.close()
        self._write_metadata()

    def _write_metadata(self) -> None:
        def extent() -> dict[str, Any]:
            return {
                "starting_time": {"nanoseconds_since_epoch": self._first},
                "duration": {"nanoseconds": self._last - self._first},
                "message_count": self._counts.total(),
            }

        information = {
            "version": 9,
            "storage_identifier": "mcap",
            **extent(),
            "topics_with_message_count": [
                {"topic_metadata": facts, "message_count": self._counts[topic]}
                for topic, facts in self._described.items()
            ],
            "compression_format": "",
            "compression_mode": "",
            "relative_file_paths": [_FILE_NAME],
            "files": [{"path": _FILE_NAME, **extent()}],
            "custom_data": None,
            "ros_distro": "jazzy",
        }
        self._listed = len(self._channels)
        with replacing(self._folder / "metadata.yaml") as file:
            file.write(yaml.safe_dump({"rosbag2_bagfile_information": information}, sort_keys=False).encode())
