"""Recording, and everything that can be done with a bag."""

import os
import resource
import shutil
import signal

import pytest
from command import MARIO, ROOT, complaints_in, mario, mario_here, pid_of, results_in
from PIL import Image

pytest.importorskip("rclpy", reason="the ros extra is not installed")
pytest.importorskip("rosbags", reason="the bags extra is not installed")
from rclpy.serialization import serialize_message
from rosbags.interfaces import QosDurability
from rosbags.rosbag2 import Reader, StoragePlugin, Writer
from std_msgs.msg import String
from std_srvs.srv import SetBool, Trigger

from mario_bringup.bags.episodes import BagEpisodes
from mario_bringup.bags.position import Position
from mario_bringup.bags.reader import Bag, decode
from mario_bringup.bags.steps import seek
from mario_bringup.bags.writer import BagWriter
from mario_sim.errors import InputError
from mario_sim.ros import topics, wire


@pytest.fixture(scope="module")
def bag(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded")
    mario("run", "svp", "--maze", "0-2", "--fast", "--record", folder / "bag", "--out", folder / "out")
    return folder / "bag"


def verified(folder):
    replay = BagEpisodes(folder)
    replay.play(verify=True)
    return replay


def written(messages, folder, storage=StoragePlugin.MCAP, prefix=""):
    """As another recorder would have written them."""
    with Writer(folder, version=9, storage_plugin=storage) as writer:
        connections = {}
        for number, (topic, data) in enumerate(messages):
            if topic not in connections:
                connections[topic] = writer.add_connection(
                    f"{prefix}/{topic.name}", topic.type, typestore=BagWriter.types
                )
            writer.write(connections[topic], number + 1, data)
    return folder


def rewritten(bag, folder, change, *how):
    return written(((topic, each) for topic, data in Bag(bag).messages() for each in change(topic, data)), folder, *how)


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
    assert "of 3 episodes match" in mario_here("replay", bag, "--verify", "--gif", tmp_path / "bag.gif")
    assert Image.open(tmp_path / "bag.gif").n_frames > 50
    assert [scene.keys for scene in verified(bag).scenes] == [
        result["keys"] for result in results_in(bag.parent / "out")
    ]


def test_a_foreign_bag_with_repeats_in_a_namespace_verifies(bag, tmp_path):
    foreign = rewritten(bag, tmp_path / "bag", lambda _, data: [data, data], StoragePlugin.SQLITE3, "/robot")
    assert verified(foreign).snapshots == verified(bag).snapshots


def test_a_bag_that_spans_several_runs_verifies(bag, tmp_path):
    """The first is broken off, and the last is the first again."""
    ours, other = list(Bag(bag).messages()), ROOT / "test/samples/format-1/bag"
    start = ours[: [place for place, (topic, _) in enumerate(ours) if topic is topics.ACTION][4]]
    parts = written(start, tmp_path / "start"), other, bag
    whole = verified(written([message for part in parts for message in Bag(part).messages()], tmp_path / "bag"))
    assert [scene.keys for scene in whole.scenes] == [scene.keys for part in parts for scene in verified(part).scenes]


def test_junk_specs_are_passed_over(bag, tmp_path):
    specs = [data for topic, data in Bag(bag).messages() if topic is topics.SPEC]
    texts = "junk", "[]", '{"episode": 0}', '{"episode": 1, "format": 1, "task": "os:getcwd"}'
    junk = [serialize_message(String(data=text)) for text in texts] + [specs[1].replace(b'ode": 1', b'ode": 0')]
    foreign = rewritten(bag, tmp_path / "bag", lambda topic, data: [data, *junk * (topic is topics.SPEC)])
    assert verified(foreign).snapshots == verified(bag).snapshots


def test_a_reindexed_bag_whose_metadata_has_another_depth_opens(bag, tmp_path):
    metadata = shutil.copytree(bag, tmp_path / "bag") / "metadata.yaml"
    assert "depth: 100" in metadata.read_text()
    metadata.write_text(metadata.read_text().replace("depth: 100", "depth: 10"))
    replay = verified(tmp_path / "bag")
    assert (replay.snapshots, replay.bag.remark) == (verified(bag).snapshots, "")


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


def test_the_world_waits_for_a_late_planner_which_gives_the_same_plans(bag, bench):
    bench.listen(topics.PLAN, *topics.SNAPSHOT)  # one that only listens must not be taken for the planner
    player = bench.launch("player", bag=bag, only="world/", fast=True, start_paused=True, delay=0)
    assert "which no node publishes" in bench.line_with(player, "the world has waited")
    assert not bench.heard[topics.STATUS]
    bench.launch("planner")
    bench.until(lambda: bench.heard[topics.PLAN])
    bench.call(SetBool, "player/pause", data=False)
    bench.finish(player)
    recorded = [decode(topic, data) for topic, data in Bag(bag).messages() if topic is topics.PLAN]
    bench.until(lambda: len(bench.heard[topics.PLAN]) >= len(recorded))
    assert bench.heard[topics.PLAN] == recorded


def test_the_world_waits_for_an_agent_that_needs_the_spec_and_stalls(bench):
    """The bag is so short that the player could be gone, and its messages with it, before the agent has them."""
    bench.listen(topics.ACTION)
    bag = ROOT / "test/samples/format-1/bag"
    player = bench.launch("player", bag=bag, only="world/", fast=True, start_paused=True, delay=0)
    agent = bench.launch("agent", agent="astar", nodes=50)
    bench.until(lambda: bench.heard[topics.ACTION])
    for _ in range(2):  # by when the player has heard it too
        bench.call(Trigger, "player/step")
    bench.until(lambda: wire.stamp_of(bench.heard[topics.ACTION][-1]) == 480_000_000)
    agent.send_signal(signal.SIGSTOP)
    bench.call(SetBool, "player/pause", data=False)
    bench.line_with(player, f"/action stamped 1.080 from {bench.namespace}/agent")
    agent.send_signal(signal.SIGCONT)
    assert "published 7 snapshots" in bench.finish(player)[0]
    bench.until(lambda: len({wire.stamp_of(action) for action in bench.heard[topics.ACTION]}) == 7)


def test_replay_publishes_every_snapshot(bag, bench):
    count = verified(bag).snapshots
    bench.listen(*topics.SNAPSHOT)
    player = bench.launch("player", bag=bag, fast=True, listeners=1, delay=0)
    unheard = bench.start(*MARIO, "replay", bag, "--fast", "--namespace", f"{bench.namespace}/unheard")
    assert all(f"published {count} snapshots" in bench.finish(process)[0] for process in (player, unheard))
    bench.until(lambda: len(bench.heard[topics.STATUS]) == count)
    assert bench.status()["episode"] == "2"
    assert bench.status()["outcome"] != "playing"


def test_the_player_starts_anywhere_pauses_and_steps(bag, bench):
    bench.listen(topics.STATUS, topics.SPEC, topics.PLAN)
    replay = bench.mario("replay", bag, "--episode", 2, "--step", 3, "--paused", "--fast")
    bench.until(lambda: all(bench.heard[topic] for topic in (topics.STATUS, topics.SPEC, topics.PLAN)))
    assert wire.spec_from_string(bench.heard[topics.SPEC][-1])[1] == 2
    for step in (3, 4):
        bench.until(lambda step=step: bench.status()["step"] == str(step))
        heard = len(bench.heard[topics.STATUS])
        bench.until(lambda heard=heard: len(bench.heard[topics.STATUS]) > heard + 3)
        assert (bench.status()["episode"], bench.status()["step"]) == ("2", str(step))
        assert bench.call(Trigger, "player/step").success
    bench.call(SetBool, "player/pause", data=False)
    assert f"published {results_in(bag.parent / 'out')[2]['steps'] - 2} snapshots" in bench.finish(replay)[0]


def test_a_position_brings_the_tiles_that_viewers_need_or_is_refused(bag):
    earlier, step, _ = seek(Bag(bag), Position(bag, 1, 3))
    assert (step.snapshot.episode, step.snapshot.step) == (1, 3)
    assert any(
        each.ns == "tiles" and each.points for each in decode(topics.MARKERS, dict(earlier)[topics.MARKERS]).markers
    )
    for position, cause in (
        ((3, None), "no episode 3: its episodes are 0 to 2"),
        ((None, 999), "no step 999 in episode 0"),
    ):
        with pytest.raises(InputError, match=cause):
            seek(Bag(bag), Position(bag, *position))


def test_another_agent_takes_over_from_a_step_of_a_bag(bag, here):
    source = "--take-over", bag / "bag_0.mcap", "--episode", 1, "--step", 4
    with pytest.raises(InputError, match="bag"):
        mario_here("run", "astar", *source, "--record", bag, "--overwrite")
    line = mario("run", "astar", *source, "--set", "nodes=300", "--fast", "--record", "bag", "--out", "out")
    (result,), recorded = results_in(here / "out"), results_in(bag.parent / "out")[1]
    assert "taken over" in line
    assert (result["id"], result["taken_over_at"], result["keys"][:16]) == (1, 4, recorded["keys"][:16])
    assert result["keys"] != recorded["keys"]
    assert "match" in mario_here("replay", "out", "--verify")
    assert (verified(here / "bag").snapshots, verified(here / "bag").scenes[0].keys) == (
        result["steps"] - 3,
        result["keys"],
    )


def test_a_folder_that_is_not_a_bag_is_neither_read_nor_overwritten(here):
    (here / "mine").mkdir()
    (here / "mine/notes").write_text("notes")
    with pytest.raises(InputError, match="not a bag"):
        mario_here("replay", "mine", "--verify")
    with pytest.raises(InputError, match="not a bag"):
        BagWriter(here / "mine")
    assert (here / "mine/notes").exists()


@pytest.mark.parametrize("real_time", [False, True])
def test_a_recorder_that_stalls_leaves_no_hole_or_fails_the_run(bench, here, real_time):
    (here / "wall.txt").write_text("----#---\n" * 14 + "-M--#--F\nXXXXXXXX")
    (here / "pace.yaml").write_text(f"simulator: {{ros__parameters: {{rate: 1000, real_time: {real_time}}}}}")
    world = "--level", "wall.txt", "--time-limit", 1e6, "--params-file", "pace.yaml"
    bench.listen(topics.STATUS, topics.RECORDED_TO)
    run = bench.mario("run", "toys:Runner", *world, "--record", "bag")

    def recorded_steps():
        return bench.heard[topics.RECORDED_TO][-1].data // 80_000_000 if bench.heard[topics.RECORDED_TO] else 0

    bench.until(lambda: recorded_steps() > 2)
    os.kill(recorder := pid_of(run, "recorder"), signal.SIGSTOP)
    if real_time:
        bench.until(lambda: int(bench.status()["step"]) > recorded_steps() + 500)
    else:
        assert f"from {bench.namespace}/recorder, and heard" in bench.line_with(run, "/recorded_to to reach the stamp")
    os.kill(recorder, signal.SIGCONT)
    steps = int(bench.status()["step"]) + 10
    bench.until(lambda: recorded_steps() > steps)
    run.send_signal(signal.SIGINT)
    errors = bench.finish(run, 1 if real_time else 130)[1]
    if real_time:
        assert "the recorder fell behind" in errors
    else:
        assert verified(here / "bag").snapshots > steps


def test_a_bag_that_cannot_grow_fails_the_run_and_opens(bench, here):
    run = bench.mario("run", "hopper:Hopper", "--episodes", 9999, "--fast", "--record", "bag")
    bench.until((here / "bag/metadata.yaml").exists)
    size = (here / "bag/bag_0.mcap").stat().st_size
    resource.prlimit(pid_of(run, "recorder"), resource.RLIMIT_FSIZE, (size + 50_000,) * 2)
    assert complaints_in(bench.finish(run, 1)[1]) == ["mario: cannot write bag: File too large"]
    assert verified(here / "bag").snapshots


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_recording_opens(bench, tmp_path, stop):
    bench.listen(topics.STATUS)
    run = bench.mario("run", "svp", "--seed", 121, "--record", tmp_path / "bag")
    # A kill may cost the last second, which is 7 steps.
    bench.until(lambda: int(bench.status()["step"]) >= 4 + 7 * (stop == signal.SIGKILL))
    os.killpg(run.pid, stop)
    run.communicate()
    replay = verified(tmp_path / "bag")
    assert verified(tmp_path / "bag/bag_0.mcap").snapshots == replay.snapshots >= 4
    assert ("not closed" in replay.bag.remark) == (stop == signal.SIGKILL)
