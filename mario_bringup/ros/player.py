"""The player node: a bag's messages, published again at the pace of the game."""

import time
from pathlib import Path

from pydantic import Field
from rclpy.duration import Duration

from mario_bringup.bags.reader import Bag
from mario_sim.errors import InputError
from mario_sim.physics import FRAMES_PER_SECOND
from mario_sim.ros import topics
from mario_sim.ros.node import MarioNode
from mario_sim.ros.snapshot_codec import packed_stamp
from mario_sim.settings import Settings

_POLL_SECONDS = 0.02


class Playback(Settings):
    bag: Path = Field(description="the bag's folder")
    only: str = Field(default="", description="publish only the topics whose names start with this, such as world/")
    delay: float = Field(default=1.0, ge=0, le=3600, description="seconds for subscribers to find the topics")
    listeners: int = Field(default=0, ge=0, description="wait until the snapshot's topics have this many subscribers")
    viewers: int = Field(default=0, ge=0, description="wait until `markers` has this many subscribers")


class PlaybackPace(Settings):
    rate: float = Field(default=float(FRAMES_PER_SECOND), ge=0.01, le=1e6, description="frames a second")
    fast: bool = Field(default=False, description="a step every 2 ms, which our nodes can keep up with")


class Player(MarioNode):
    models = (Playback, PlaybackPace)

    def __init__(self) -> None:
        super().__init__("player")
        playback = self.declare(Playback)
        self._pace = self.declare(PlaybackPace, on_change=lambda pace: setattr(self, "_pace", pace))
        self._bag = Bag(playback.bag)
        self._messages = self._bag.messages()
        chosen = [topic for topic in topics.RECORDED if topic.name.startswith(playback.only.lstrip("/"))]
        self._outputs = {topic: topic.publisher(self, depth=1000) for topic in chosen if topic.is_available}
        if not self._outputs:
            raise InputError(f"no topic's name starts with '{playback.only}'")
        self._awaited = dict.fromkeys(topics.SNAPSHOT, playback.listeners) | {topics.MARKERS: playback.viewers}
        self._due = time.monotonic() + playback.delay
        self._stamp: int | None = None
        self._steps = 0

    def tick(self) -> float:
        now = time.monotonic()
        if now < self._due:
            return self._due - now
        if not self._steps and any(
            publisher.get_subscription_count() < self._awaited.get(topic, 0)
            for topic, publisher in self._outputs.items()
        ):
            self._due = now + 10 * _POLL_SECONDS
            return _POLL_SECONDS
        for topic, data in self._messages:
            if topic in self._outputs:
                self._outputs[topic].publish(data)
            if topic is topics.STATUS and (stamp := packed_stamp(data)) != self._stamp:
                played = 0 if self._stamp is None else max(stamp - self._stamp, 0) / 1e9
                self._due = now + (0.002 if self._pace.fast else played * FRAMES_PER_SECOND / self._pace.rate)
                self._stamp, self._steps = stamp, self._steps + 1
                return 0
        self.finished = True
        return 0

    def close(self) -> None:
        if self.finished:
            for publisher in self._outputs.values():
                publisher.wait_for_all_acked(Duration(seconds=1))
            print(f"published {self._steps} snapshots{self._bag.remark}", flush=True)
