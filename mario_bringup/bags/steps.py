"""A bag's messages, a step at a time, from any step."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice

from rclpy.serialization import serialize_message
from visualization_msgs.msg import MarkerArray

from mario_bringup.bags.position import Position
from mario_bringup.bags.reader import Bag, decode
from mario_bringup.bags.snapshots import Gatherer, Packed
from mario_sim.errors import InputError
from mario_sim.ros import topics, wire
from mario_sim.ros.snapshot_codec import packed_stamp, unpack_snapshot
from mario_sim.ros.topics import Topic
from mario_sim.snapshot import Snapshot

Message = tuple[Topic, bytes]

_MOST_STEPS_LATE = 100


@dataclass
class Step:
    """A snapshot, with its spec if it begins an episode, and all that was published until the next."""

    packed: Packed
    snapshot: Snapshot
    messages: list[Message] = field(default_factory=list)


def steps_of(bag: Bag) -> Iterator[Step]:
    gatherer, step, early = Gatherer(), None, list[Message]()
    for topic, data in bag.messages():
        if step and not early and not _ends(step, topic, data):
            step.messages.append((topic, data))
        else:
            early.append((topic, data))
        if packed := gatherer.add(topic, data):
            try:
                following = Step(packed, unpack_snapshot(*packed.parts)[0], early)
            except InputError:
                continue  # the nodes ignore it too
            if step:
                yield step
            step, early = following, []
    if step:
        step.messages += early
        yield step


def _ends(step: Step, topic: Topic, data: bytes) -> bool:
    if topic is topics.SPEC:
        return _episode_of(data) not in (None, step.snapshot.episode)
    return topic in topics.SNAPSHOT and packed_stamp(data) != step.packed.stamp


def _episode_of(spec: bytes) -> int | None:
    with suppress(InputError):
        return wire.spec_from_string(decode(topics.SPEC, spec))[1]
    return None


def seek(bag: Bag, position: Position) -> tuple[list[Message], Step, Iterator[Step]]:
    """The earlier messages that still hold at a position, the step there, and the steps after it."""
    steps, latched, scenery = steps_of(bag), dict[Topic, bytes](), deque[bytes](maxlen=500)
    for step in steps:
        if step.snapshot.step == 0:
            scenery.clear()
        if position.is_at(step.snapshot):
            break
        latched |= {topic: data for topic, data in step.messages if topic.latched}
        scenery += (data for topic, data in step.messages if topic is topics.MARKERS and b"tiles\0" in data)
    else:
        raise position.refusal()
    # A recorder may hear a spec later than the snapshots that follow it.
    ahead = list(islice(steps, _MOST_STEPS_LATE))
    messages = chain(latched.items(), *(each.messages for each in (step, *ahead)))
    specs = (data for topic, data in messages if topic is topics.SPEC and _episode_of(data) == step.snapshot.episode)
    latched |= dict.fromkeys([topics.SPEC], spec) if (spec := next(specs, None)) else {}
    return [*latched.items(), *([_merged(scenery)] if scenery else [])], step, chain(ahead, steps)


def _merged(arrays: deque[bytes]) -> Message:
    """Tiles are drawn only when they change, so a viewer needs the latest of each marker."""
    markers = {(each.ns, each.id): each for data in arrays for each in decode(topics.MARKERS, data).markers}
    return topics.MARKERS, serialize_message(MarkerArray(markers=list(markers.values())))
