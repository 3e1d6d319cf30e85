"""Why a snapshot has no answer, as far as the ROS graph and the answers' topics show."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from rclpy.qos import ReliabilityPolicy

from mario_sim.ros import topics
from mario_sim.ros.topics import Topic

Heard = dict[Topic, int]
"""The stamp of the latest message on each topic."""

_MOST_NAMED = 3
_WORLD = {topic.name for topic in (*topics.SNAPSHOT, *topics.ANSWERS, topics.ODOM, topics.CLOCK)}


class Awaited(NamedTuple):
    what: str
    why: str = ""
    """`{}` stands for the detail."""
    detail: str = ""
    """What may change while the cause stays the same."""

    @property
    def cause(self) -> str:
        return f"{self.what}{self.why}"

    def __str__(self) -> str:
        return self.what + self.why.replace("{}", self.detail, 1)


def seconds_of(stamp: int) -> str:
    """With every digit that tells it from another."""
    seconds, nanoseconds = divmod(stamp, 10**9)
    return f"{seconds}.{f'{nanoseconds:09}'.rstrip('0'):0<3}"


def missing_answer(node: Any, topic: Topic, stamp: int, heard: Heard, refusal: str = "") -> Awaited:
    """Of `topic`, or of an earlier stage that its node waits for. `refusal` is why this step's action was bad."""
    publishers = _endpoints(node.get_publishers_info_by_topic, node, topic)
    for earlier in reversed(topics.ANSWERS[: topics.ANSWERS.index(topic)]):
        subscribers = _endpoints(node.get_subscriptions_info_by_topic, node, earlier)
        if stamp not in (heard.get(topic), heard.get(earlier)) and set(_names(publishers)) & set(_names(subscribers)):
            topic, publishers = earlier, _endpoints(node.get_publishers_info_by_topic, node, earlier)
    what = f"{node.resolve_topic_name(topic.name)} stamped {seconds_of(stamp)}"
    if not publishers:
        return Awaited(what, f", which no node publishes{_elsewhere(node, topic)}")
    what += f" from {' or '.join(_names(publishers))}"
    if refusal and heard.get(topic) == stamp:
        return Awaited(what, ", and heard one that it refused: {}", refusal)
    if heard.get(topic, stamp) != stamp:
        return Awaited(what, ", and heard the stamp {} instead: copy the snapshot's header", seconds_of(heard[topic]))
    return Awaited(what, f", and heard nothing{_deafness(node, topic, publishers)}")


def answering_nodes(node: Any) -> list[str]:
    return _names(
        each for topic in topics.ANSWERS for each in _endpoints(node.get_publishers_info_by_topic, node, topic)
    )


def _endpoints(lookup: Any, node: Any, topic: Topic) -> list[Any]:
    """But the node's own."""
    return [
        each for each in lookup(node.resolve_topic_name(topic.name)) if _name(each) != node.get_fully_qualified_name()
    ]


def _name(endpoint: Any) -> str:
    return f"{endpoint.node_namespace.rstrip('/')}/{endpoint.node_name}"


def _names(endpoints: Iterable[Any]) -> list[str]:
    return sorted(set(map(_name, endpoints)))


def _elsewhere(node: Any, topic: Topic) -> str:
    strays = [
        f"{_name(publisher)} publishes {name}"
        for name, _ in node.get_topic_names_and_types()
        if name.endswith(f"/{topic.name}")
        for publisher in node.get_publishers_info_by_topic(name)
    ]
    if not strays:
        return ""
    remedy = f"a node joins this run with --ros-args -r __ns:={node.get_namespace()} and relative topic names"
    return f"; {', '.join(sorted(strays)[:_MOST_NAMED])}: {remedy}"


def _deafness(node: Any, topic: Topic, publishers: list[Any]) -> str:
    """What keeps a node from being heard, or from hearing the snapshot."""
    if all(each.topic_type != topic.type for each in publishers):
        return f": its type is {publishers[0].topic_type}, and must be {topic.type}"
    if all(each.qos_profile.reliability == ReliabilityPolicy.BEST_EFFORT for each in publishers):
        return ": its QoS is best effort, and must be reliable"
    listeners = (node.get_subscriptions_info_by_topic(node.resolve_topic_name(name)) for name in _WORLD)
    if not set(_names(publishers)) & {_name(each) for found in listeners for each in found}:
        return f": it has yet to subscribe to {node.resolve_topic_name('world')}/*"
    return ""
