"""Recording, and everything that can be done with a bag."""

import os
import signal
import time

import pytest
from command import mario, refusal, results_in
from PIL import Image

pytest.importorskip("rclpy", reason="the ros extra is not installed")
pytest.importorskip("rosbags", reason="the bags extra is not installed")
from rclpy.serialization import serialize_message
from rosbags.interfaces import QosDurability
from rosbags.rosbag2 import Reader, StoragePlugin, Writer

from mario_bringup.bags.episodes import BagEpisodes
from mario_bringup.bags.reader import Bag, decode
from mario_bringup.bags.writer import BagWriter
from mario_sim.errors import InputError
from mario_sim.ros import topics


@pytest.fixture(scope="module")
def bag(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded")
    mario("run", "svp", "--maze", "0-2", "--fast", "--record", folder / "bag", "--out", folder / "out")
    return folder / "bag"


def verified(folder):
    replay = BagEpisodes(folder)
    replay.play(verify=True)
    return replay


def rewritten(bag, folder, change=lambda topic, data: [data], storage=StoragePlugin.MCAP, prefix=""):
    """As another recorder would have written it."""
    with Writer(folder, version=9, storage_plugin=storage) as writer:
        connections = {}
        for number, (topic, original) in enumerate(Bag(bag).messages()):
            if topic not in connections:
                connections[topic] = writer.add_connection(
                    f"{prefix}/{topic.name}", topic.type, typestore=BagWriter.types
                )
            for data in change(topic, original):
                writer.write(connections[topic], number + 1, data)
    return folder


def test_a_bag_is_whole_and_keeps_latched_topics_latched(bag):
    snapshots = sum(result["steps"] + 1 for result in results_in(bag.parent / "out"))
    with Reader(bag) as reader:
        assert sum(1 for _ in reader.messages()) == reader.message_count
        for name in ("world/tiles", "world/bodies", "world/status", "action", "waypoint"):
            assert reader.topics[f"/{name}"].msgcount == snapshots, name
        durability = {c.topic: c.ext.offered_qos_profiles[0].durability for c in reader.connections}
    assert durability["/world/spec"] == durability["/map"] == QosDurability.TRANSIENT_LOCAL
    assert durability["/action"] == QosDurability.VOLATILE


def test_verify_and_gif(bag, tmp_path):
    assert "of 3 episodes match" in mario("replay", bag, "--verify", "--gif", tmp_path / "bag.gif")
    assert Image.open(tmp_path / "bag.gif").n_frames > 50
    assert [scene.keys for scene in verified(bag).scenes] == [
        result["keys"] for result in results_in(bag.parent / "out")
    ]


def test_a_foreign_bag_with_repeats_in_a_namespace_verifies(bag, tmp_path):
    foreign = rewritten(bag, tmp_path / "bag", lambda _, data: [data, data], StoragePlugin.SQLITE3, "/robot")
    assert verified(foreign).snapshots == verified(bag).snapshots


@pytest.mark.parametrize(
    ("spoilt", "cause"), [(topics.ACTION, "episode 0, step 4 differs"), (topics.BODIES, "step 3 differs .* bodies")]
)
def test_verify_names_the_first_step_that_differs(bag, tmp_path, spoilt, cause):
    seen = []

    def spoil(topic, data):
        seen.append(topic)
        if topic is not spoilt or seen.count(spoilt) != 4:
            return [data]
        message = decode(topic, data)
        (message.buttons if topic is topics.ACTION else message.data)[2 if topic is topics.ACTION else 12] ^= 1
        return [serialize_message(message)]

    with pytest.raises(InputError, match=cause):
        verified(rewritten(bag, tmp_path / "bag", spoil))


def test_a_newer_bag_is_refused(bag, tmp_path):
    newer = rewritten(bag, tmp_path / "bag", lambda _, data: [data.replace(b'"format": 1', b'"format": 9')])
    with pytest.raises(InputError, match="format 9"):
        verified(newer)


def test_the_world_replayed_into_a_live_planner_gives_the_same_plans(bag, bench):
    bench.listen(topics.PLAN, topics.WAYPOINT)
    bench.launch("planner")
    bench.meet("planner")
    bench.finish(bench.launch("player", bag=bag, only="world/", listeners=1, rate=500))
    recorded = [decode(topic, data) for topic, data in Bag(bag).messages() if topic is topics.PLAN]
    bench.until(lambda: len(bench.heard[topics.PLAN]) >= len(recorded), 10)
    assert bench.heard[topics.PLAN] == recorded


def test_replay_publishes_every_snapshot(bag, bench):
    count = f"published {verified(bag).snapshots} snapshots"
    assert count in bench.finish(bench.mario("replay", bag, "--fast"))[0]
    bench.listen(topics.STATUS)  # a fast replay can be over before a listener has been found
    assert count in bench.finish(bench.mario("replay", bag))[0]
    bench.until(lambda: bench.status()["episode"] == "2" and bench.status()["outcome"] != "playing", 10)


def test_an_existing_folder_is_never_overwritten_and_a_refused_run_leaves_none(bag, tmp_path):
    before = {path: path.read_bytes() for path in bag.iterdir()}
    assert "already exists" in refusal("run", "svp", "--record", bag)
    assert {path: path.read_bytes() for path in bag.iterdir()} == before
    refusal("run", "svp", "--level", "missing.txt", "--record", tmp_path / "bag")
    assert "not a bag" in refusal("replay", tmp_path, "--verify")
    assert not (tmp_path / "bag").exists()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_recording_opens(bench, tmp_path, stop):
    bench.listen(topics.STATUS)
    run = bench.mario("run", "svp", "--seed", 121, "--record", tmp_path / "bag")
    bench.until(lambda: int(bench.status()["step"]) >= 3)
    time.sleep(1 if stop == signal.SIGKILL else 0)
    os.killpg(run.pid, stop)
    run.communicate()
    replay = verified(tmp_path / "bag")
    assert replay.snapshots >= 4
    assert ("not closed" in replay.bag.remark) == (stop == signal.SIGKILL)
