"""Every conversion, there and back through real serialisation."""

import numpy as np
import pytest

pytest.importorskip("rclpy", reason="the ros extra is not installed")
from rclpy.serialization import deserialize_message, serialize_message

from mario_sim import Level
from mario_sim.agent import PLAN_PARTS, Overlay
from mario_sim.errors import InputError
from mario_sim.ros import topics, wire
from mario_sim.ros.cost_cloud import costs_from_cloud, costs_to_cloud
from mario_sim.ros.snapshot_codec import Timing, pack_snapshot, packed_stamp, unpack_snapshot
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.spec import EpisodeSpec


def sent(message):
    return deserialize_message(serialize_message(message), type(message))


@pytest.mark.parametrize("task", ["competition", "navigation", "platformer"])
def test_snapshot_and_spec(task):
    spec = EpisodeSpec.of(task, Level.generate(5, difficulty=9, theme="castle")).named(5, family="x")
    episode, timing = Episode(spec, 7), Timing(6, True, True, 3)
    for _ in range(6):
        episode.step(11)
    messages = pack_snapshot(episode.snapshot(), timing, 12_345_678_901)
    image, cloud, status = standard = [
        deserialize_message(data, t.message_class()) for data, t in zip(messages, topics.SNAPSHOT, strict=True)
    ]
    assert (bytes(image.data), image.encoding, image.step) == (episode.snapshot().tiles.tobytes(), "mono8", image.width)
    field = next(field for field in cloud.fields if field.name == "pixel_x")
    assert (field.datatype, np.frombuffer(cloud.data, "f4", 1, field.offset)) == (field.FLOAT32, episode.game.mario.x)
    assert (cloud.is_dense, len(cloud.data)) == (True, cloud.point_step * len(episode.snapshot().bodies))
    assert {(pair.key, pair.value) for pair in status.status[0].values} > {("step", "6"), ("deadline_misses", "3")}
    snapshot, heard = unpack_snapshot(*map(serialize_message, standard))
    assert heard == timing
    assert all(np.array_equal(ours, theirs) for ours, theirs in zip(snapshot, episode.snapshot(), strict=True))
    assert {*map(wire.stamp_of, standard), *map(packed_stamp, messages)} == {12_345_678_901}
    text, number = wire.spec_from_string(sent(wire.spec_to_string(spec.to_facts(), 7)))
    assert (EpisodeSpec.from_facts(text), number) == (spec, 7)


def test_keys_cells_and_overlays():
    header = wire.header_at(1)
    assert [wire.keys_from_joy(sent(wire.keys_to_joy(keys, header))) for keys in range(16)] == list(range(16))
    for cell in ((0, 0), (19_999, 14), None):
        assert wire.cell_from_point(sent(wire.cell_to_stamped(cell, 15, header)).point, 15) == cell
    overlay = Overlay(((1, 2), (3, 4)), (0.5, 1.0), ((8.5, 9.0),), (8.5, 9.0), "no_path", replan_reason="overdue")
    for parts in (Overlay._fields, PLAN_PARTS):
        heard = wire.overlay_from_string(sent(wire.overlay_to_string(overlay, parts, 2, 40)))
        assert heard == (2, 40, {name: getattr(overlay, name) for name in parts})


def test_costs():
    costs = np.array([[0, 0, 0], [19_999, 14, 1234.5]], np.float32)
    for some in (costs, costs[:0]):
        assert np.array_equal(costs_from_cloud(sent(costs_to_cloud(some, 15, wire.header_at(1))), 15), some)
    cloud = costs_to_cloud(costs, 15, wire.header_at(1))
    assert np.frombuffer(cloud.data, "f4", 2).tolist() == [0.5, 14.5]
    cloud.width = 3
    for malformed in (cloud, type(cloud)()):
        with pytest.raises(InputError, match="x, y and cost"):
            costs_from_cloud(malformed, 15)


@pytest.mark.parametrize("spoilt", range(3))
def test_an_empty_part_of_a_snapshot_is_refused(spoilt):
    snapshot = Episode(EpisodeSpec.of("competition", Level.generate())).snapshot()
    messages = list(pack_snapshot(snapshot, Timing(), 1))
    messages[spoilt] = serialize_message(topics.SNAPSHOT[spoilt].message_class()())
    with pytest.raises(InputError):
        unpack_snapshot(*messages)
