"""A bag's episodes, played again on a fresh engine."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mario_bringup.bags.reader import Bag, decode
from mario_sim.drawing.film import MOST_EPISODES, Scene
from mario_sim.errors import InputError
from mario_sim.ros import topics, wire
from mario_sim.ros.snapshot_codec import Timing, packed_stamp, unpack_snapshot
from mario_sim.ros.topics import Topic
from mario_sim.snapshot import Snapshot
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.spec import EpisodeSpec


class _Step(NamedTuple):
    stamp: int
    snapshot: Snapshot
    timing: Timing


def _difference(played: Snapshot, recorded: Snapshot) -> str | None:
    for name, ours, theirs in zip(Snapshot._fields, played, recorded, strict=True):
        if not np.array_equal(np.asarray(ours), np.asarray(theirs)):
            return name
    return None


class BagEpisodes:
    """The bag is read twice, since a recorder may get an action or a spec later than the snapshots that follow it."""

    def __init__(self, folder: Path) -> None:
        self.bag, self._folder = Bag(folder), folder
        self.scenes: list[Scene] = []
        self.episodes = self.snapshots = 0
        self._specs: dict[int, dict[str, Any]] = {}
        self._actions: dict[int, list[int]] = defaultdict(list)
        self._overlays: dict[int, dict[int, dict[str, Any]]] = defaultdict(dict)
        for topic, data in self.bag.messages():
            if topic in (topics.SPEC, topics.ACTION, topics.OVERLAY):
                self._keep(topic, decode(topic, data))

    def _keep(self, topic: Topic, message: Any) -> None:
        if topic is topics.SPEC:
            text, episode = wire.spec_from_string(message)
            self._specs[episode] = text
            return
        with suppress(InputError):  # the simulator ignored it too
            if topic is topics.ACTION:
                keys = wire.keys_from_joy(message)
                self._actions[wire.stamp_of(message)].append(keys)
            else:
                episode, frame, parts = wire.overlay_from_string(message)
                if episode in self._overlays or len(self._overlays) < 2 * MOST_EPISODES:
                    self._overlays[episode].setdefault(frame, {}).update(parts)

    def _steps(self) -> Iterator[_Step]:
        pending: dict[int, dict[Topic, Any]] = defaultdict(dict)
        latest = -1
        for topic, data in self.bag.messages():
            if topic in topics.SNAPSHOT and (stamp := packed_stamp(data)) > latest:
                pending[stamp][topic] = data
                if len(pending[stamp]) == len(topics.SNAPSHOT):
                    parts, latest = pending.pop(stamp), stamp
                    yield _Step(stamp, *unpack_snapshot(*(parts[topic] for topic in topics.SNAPSHOT)))

    def play(self, verify: bool) -> None:
        """With `verify`, the keys are the recorded actions', and the first snapshot that differs raises an error.

        An episode whose start is not in the bag is passed over.
        """
        episode: Episode | None = None
        before = 0
        for step in self._steps():
            recorded = step.snapshot
            if recorded.step == 0 and recorded.episode in self._specs:
                self._end(episode)
                episode = self._begin(recorded.episode)
            elif episode is None:
                continue
            elif (recorded.episode, recorded.step) != (episode.number, episode.steps + 1):
                raise InputError(f"{self._folder} lacks what follows episode {episode.number}, step {episode.steps}")
            elif (keys := self._keys(before, step.timing) if verify else step.timing.keys) is None:
                if self.bag.remark and before > max(self._actions, default=0):
                    break  # the kill came between a snapshot and the action before it
                raise InputError(f"{self._folder} lacks the action of episode {episode.number}, step {episode.steps}")
            else:
                self._play_step(episode, keys, step)
            if verify and (name := _difference(episode.snapshot(), recorded)):
                raise InputError(f"episode {episode.number}, step {episode.steps} differs from the bag in its {name}")
            before, self.snapshots = step.stamp, self.snapshots + 1
        self._end(episode)
        if not self.episodes:
            raise InputError(
                f"{self._folder} holds the start of no episode: begin recording before the simulator starts"
            )

    def _keys(self, stamp: int, timing: Timing) -> int | None:
        offered = self._actions.get(stamp, [])
        return timing.keys if timing.late or timing.keys in offered else offered[0] if offered else None

    def _begin(self, number: int) -> Episode:
        self.episodes += 1
        self._scene = Scene(EpisodeSpec.from_facts(self._specs[number]), overlays=self._overlays[number])
        return Episode(self._scene.spec, number)

    def _play_step(self, episode: Episode, keys: int, step: _Step) -> None:
        if keys != step.timing.keys or keys not in episode.task.action_keys or episode.outcome != "playing":
            raise InputError(f"episode {episode.number}, step {episode.steps + 1} differs from the bag in its keys")
        episode.step(episode.task.action_keys.index(keys))
        if step.snapshot.goal and step.snapshot.goal != episode.goal:
            episode.move_goal(step.snapshot.goal)
            self._scene.goals[episode.frames] = episode.goal

    def _end(self, episode: Episode | None) -> None:
        if episode and len(self.scenes) < MOST_EPISODES:
            self._scene.keys = episode.keys
            self.scenes.append(self._scene)


def replay_bag(path: Path, verifying: bool) -> tuple[list[Scene], str]:
    """The first episodes, to be drawn, and what there is to say."""
    played = BagEpisodes(path)
    played.play(verifying)
    count = f"{played.snapshots} snapshots of {played.episodes} episode{'s' * (played.episodes != 1)}"
    return played.scenes, f"{count}{' match a fresh engine' * verifying}{played.bag.remark}"
