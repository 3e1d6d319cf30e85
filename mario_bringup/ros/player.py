"""The player node: a bag's messages, published again at the pace of the game."""

import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import Field

from mario_bringup.bags.position import Position
from mario_bringup.bags.reader import Bag
from mario_bringup.bags.steps import Message, Step, seek
from mario_bringup.ros.audience import PATIENCE_SECONDS, Audience
from mario_sim.errors import InputError
from mario_sim.physics import FRAMES_PER_SECOND
from mario_sim.ros import topics
from mario_sim.ros.causes import Awaited, Heard, missing_answer
from mario_sim.ros.node import MarioNode, is_delivered
from mario_sim.ros.pausing import Pause
from mario_sim.ros.topics import Topic
from mario_sim.ros.watchdog import Watchdog
from mario_sim.settings import Settings

_POLL_SECONDS = 0.05
_REPEATED = *topics.SNAPSHOT, topics.CLOCK, topics.ODOM, topics.TF, topics.MARKERS


class Playback(Settings):
    bag: Path = Field(description="the bag's folder")
    only: str = Field(default="", description="publish only the topics whose names start with this, such as world/")
    episode: int | None = Field(default=None, ge=0, description="start at this episode; the bag's first by default")
    step: int | None = Field(default=None, ge=0, description="start at this step of that episode")
    start_paused: bool = Field(default=False, description="at the first step, wait for the pause or the step service")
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
        self._pace = self.declare(PlaybackPace, on_change=self._change_pace)
        self._bag = Bag(playback.bag)
        self._earlier, self._step, self._rest = seek(self._bag, Position(playback.bag, playback.episode, playback.step))
        self._following: Step | None = self._step
        chosen = [topic for topic in topics.RECORDED if topic.name.startswith(playback.only.lstrip("/"))]
        self._outputs = {topic: topic.publisher(self, depth=1000) for topic in chosen if topic.is_available}
        if not self._outputs:
            raise InputError(f"no topic's name starts with '{playback.only}'")
        self._subscribers = dict.fromkeys(topics.SNAPSHOT, playback.listeners) | {topics.MARKERS: playback.viewers}
        self._delay, self._due, self._ending = playback.delay, 0.0, 0.0
        self._awaited: Topic | None = None
        self._steps, self._started = 0, False
        self._pause, self._watchdog = Pause(playback.start_paused), Watchdog(self, self._explain)
        self._pause.offer_services(self)
        self._audience = None
        if topics.ACTION not in chosen and set(topics.SNAPSHOT) <= set(chosen):
            self._audience = Audience(self)
            self._publish(self._earlier)
            print(f"Waiting for a node to answer the first snapshot in {self.get_namespace()}.", file=sys.stderr)

    def tick(self) -> float:
        now = time.monotonic()
        if now < self._due:
            return self._due - now
        self._due = now + _POLL_SECONDS
        self._awaited = None if self._ending else self._awaited_topic()
        if self._awaited:
            self._watchdog.watch()
        else:
            self._watchdog.rest()
        if self._awaited or (self._steps and self._pause.holds):
            self._repeat()
        elif not self._started:
            self._started, self._due = True, now + self._delay
        elif self._following:
            self._due = now + self._play(self._following)
        else:
            # What a subscriber has not acknowledged is lost when this process ends.
            self._ending = self._ending or now + PATIENCE_SECONDS
            self.finished = now > self._ending or all(map(is_delivered, self._outputs.values()))
        return self._due - now

    def _change_pace(self, changes: dict[str, Any]) -> None:
        self._pace = self._pace.changed(**changes)

    def _awaited_topic(self) -> Topic | None:
        """One of ours that lacks a subscriber, or an answer's."""
        if self._started:
            is_at_end = not self._following or self._following.snapshot.episode != self._step.snapshot.episode
            return self._audience.behind(is_at_end) if self._audience else None
        counts = {topic: publisher.get_subscription_count() for topic, publisher in self._outputs.items()}
        unheard = next((topic for topic, count in counts.items() if count < self._subscribers.get(topic, 0)), None)
        return unheard or (self._audience.yet_to_begin(any(counts.values())) if self._audience else None)

    def _explain(self, heard: Heard) -> Awaited:
        topic = self._awaited or topics.ACTION
        if topic in topics.ANSWERS:
            return missing_answer(self, topic, self._step.packed.stamp, heard)
        return Awaited(f"{self.resolve_topic_name(topic.name)} to have {self._subscribers[topic]} subscribers")

    def _repeat(self) -> None:
        """As the simulator does. Before the start, only for a node that can answer."""
        if self._started or (self._audience and self._audience.answering()):
            self._publish(message for message in self._step.messages if message[0] in _REPEATED)

    def _play(self, step: Step) -> float:
        """Returns the seconds until the following one."""
        if self._steps:
            self._pause.count_step()
        else:
            self._publish(self._earlier)
        self._publish(step.messages)
        self._step, self._following, self._steps = step, next(self._rest, None), self._steps + 1
        if self._audience:
            self._audience.note(step.packed.stamp)
        played = max(self._following.packed.stamp - step.packed.stamp, 0) / 1e9 if self._following else 0
        return 0.002 if self._pace.fast else played * FRAMES_PER_SECOND / self._pace.rate

    def _publish(self, messages: Iterable[Message]) -> None:
        for topic, data in messages:
            if topic in self._outputs:
                self._outputs[topic].publish(data)

    def close(self) -> None:
        if self.finished:
            print(f"published {self._steps} snapshots{self._bag.remark}", flush=True)
