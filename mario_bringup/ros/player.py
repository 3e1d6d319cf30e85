"""The player node: a bag's messages, published again at the pace of the game."""

import sys
import time
from pathlib import Path

from pydantic import Field
from rclpy.duration import Duration

from mario_bringup.bags.reader import Bag
from mario_bringup.bags.snapshots import Gatherer
from mario_bringup.ros.audience import Audience
from mario_sim.errors import InputError
from mario_sim.physics import FRAMES_PER_SECOND
from mario_sim.ros import topics
from mario_sim.ros.node import MarioNode
from mario_sim.ros.snapshot_codec import packed_stamp
from mario_sim.ros.topics import Topic
from mario_sim.settings import Settings

_POLL_SECONDS = 0.05


class Playback(Settings):
    bag: Path = Field(description="the bag's folder")
    only: str = Field(default="", description="publish only the topics whose names start with this, such as world/")
    delay: float = Field(default=1.0, ge=0, le=3600, description="seconds for subscribers to find the topics")
    listeners: int = Field(default=0, ge=0, description="wait until the snapshot's topics have this many subscribers")
    viewers: int = Field(default=0, ge=0, description="wait until `markers` has this many subscribers")


class PlaybackPace(Settings):
    rate: float = Field(default=float(FRAMES_PER_SECOND), ge=0.01, le=1e6, description="frames a second")
    fast: bool = Field(default=False, description="a step every 2 ms")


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
        self._delay, self._due = playback.delay, 0.0
        self._stamp: int | None = None
        self._steps, self._started = 0, False
        self._audience = None
        if topics.ACTION not in chosen and set(topics.SNAPSHOT) <= set(chosen):
            self._audience, self._opening = Audience(self), self._first_step()
            print(f"Waiting for a node to answer the first snapshot in {self.get_namespace()}.", file=sys.stderr)

    def _first_step(self) -> dict[Topic, bytes]:
        """The messages that a node needs for its first answer."""
        gatherer, spec, snapshot = Gatherer(), None, None
        for topic, data in self._bag.messages():
            spec = spec or (topic is topics.SPEC and data)
            snapshot = snapshot or gatherer.add(topic, data)
            if spec and snapshot:
                break
        if not snapshot:
            raise InputError("the bag holds no whole snapshot")
        return ({topics.SPEC: spec} if spec else {}) | dict(zip(topics.SNAPSHOT, snapshot.parts, strict=True))

    def _is_heard(self) -> bool:
        counts = {topic: publisher.get_subscription_count() for topic, publisher in self._outputs.items()}
        if any(count < self._awaited.get(topic, 0) for topic, count in counts.items()):
            return False
        if not self._audience or self._audience.is_ready(any(counts.values())):
            return True
        for topic, data in self._opening.items() if self._audience.answering() else ():
            self._outputs[topic].publish(data)
        return False

    def tick(self) -> float:
        now = time.monotonic()
        if now < self._due:
            return self._due - now
        if not self._started:
            self._started = self._is_heard()
            self._due = now + (self._delay if self._started else _POLL_SECONDS)
            return 0
        if self._audience and self._audience.is_behind():
            return _POLL_SECONDS
        for topic, data in self._messages:
            if topic in self._outputs:
                self._outputs[topic].publish(data)
            if topic is topics.STATUS and (stamp := packed_stamp(data)) != self._stamp:
                played = 0 if self._stamp is None else max(stamp - self._stamp, 0) / 1e9
                self._due = now + (0.002 if self._pace.fast else played * FRAMES_PER_SECOND / self._pace.rate)
                self._stamp, self._steps = stamp, self._steps + 1
                if self._audience:
                    self._audience.note(stamp)
                return 0
        self.finished = True
        return 0

    def close(self) -> None:
        if self.finished:
            for publisher in self._outputs.values():
                publisher.wait_for_all_acked(Duration(seconds=1))
            print(f"published {self._steps} snapshots{self._bag.remark}", flush=True)
