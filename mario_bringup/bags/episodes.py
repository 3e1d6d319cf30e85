"""A bag's episodes, played again on a fresh engine."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mario_bringup.bags.position import Position
from mario_bringup.bags.reader import Bag, decode
from mario_bringup.bags.snapshots import Gatherer
from mario_sim.drawing.film import MOST_EPISODES, Scene
from mario_sim.errors import InputError
from mario_sim.ros import topics, wire
from mario_sim.ros.cost_cloud import costs_from_cloud
from mario_sim.ros.snapshot_codec import Timing, unpack_snapshot
from mario_sim.ros.topics import Topic
from mario_sim.snapshot import Snapshot
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.spec import EpisodeSpec


class _Step(NamedTuple):
    place: int
    """Among the messages of the bag."""
    run: int
    stamp: int
    snapshot: Snapshot
    timing: Timing


def _difference(played: Snapshot, recorded: Snapshot) -> str | None:
    for name, ours, theirs in zip(Snapshot._fields, played, recorded, strict=True):
        if not np.array_equal(np.asarray(ours), np.asarray(theirs)):
            return name
    return None


def _check(episode: Episode, recorded: Snapshot) -> None:
    if name := _difference(episode.snapshot(), recorded):
        raise InputError(f"episode {episode.number}, step {episode.steps} differs from the bag in its {name}")


class BagEpisodes:
    """The bag is read twice, since a recorder may get an action or a spec later than the snapshots that follow it."""

    def __init__(self, path: Path, viewing: bool = False) -> None:
        """For `viewing`, every episode becomes a scene, with its costs."""
        self.bag, self._viewing = Bag(path), viewing
        self.scenes: list[Scene] = []
        self.episodes = self.snapshots = 0
        self._specs: dict[int, dict[int, dict[str, Any]]] = defaultdict(dict)
        """By episode, and then by place."""
        self._actions: dict[tuple[int, int], list[int]] = defaultdict(list)
        """By run and stamp."""
        self._overlays: dict[tuple[int, int], dict[int, dict[str, Any]]] = defaultdict(dict)
        """By run and episode, and then by frame."""
        self._costs: dict[tuple[int, int], Any] = {}
        """By run and stamp."""
        gatherer = Gatherer()
        for place, (topic, data) in enumerate(self.bag.messages()):
            gatherer.add(topic, data)
            if topic in (topics.SPEC, topics.ACTION, topics.OVERLAY) or (viewing and topic is topics.COSTS):
                with suppress(InputError):  # anyone may publish junk, which the nodes ignored too
                    self._keep(place, gatherer.run, topic, decode(topic, data))

    def _keep(self, place: int, run: int, topic: Topic, message: Any) -> None:
        if topic is topics.SPEC:
            facts, episode = wire.spec_from_string(message)
            self._specs[episode][place] = facts
        elif topic is topics.ACTION:
            keys = wire.keys_from_joy(message)
            self._actions[run, wire.stamp_of(message)].append(keys)
        elif topic is topics.COSTS:
            self._costs[run, wire.stamp_of(message)] = message
        else:
            episode, frame, parts = wire.overlay_from_string(message)
            if self._viewing or (run, episode) in self._overlays or len(self._overlays) < 2 * MOST_EPISODES:
                self._overlays[run, episode].setdefault(frame, {}).update(parts)

    def _steps(self) -> Iterator[_Step]:
        gatherer = Gatherer()
        for place, message in enumerate(self.bag.messages()):
            if packed := gatherer.add(*message):
                yield _Step(place, gatherer.run, packed.stamp, *unpack_snapshot(*packed.parts))

    def play(self, verify: bool) -> None:
        """With `verify`, the keys are the recorded actions', and the first snapshot that differs raises an error.

        An episode whose start is not in the bag is passed over, if it is the first of its run.
        """
        for _ in self._played(verify):
            pass

    def play_to(self, position: Position) -> Episode:
        for episode, recorded in self._played(verify=False):
            if position.is_at(recorded):
                _check(episode, recorded)
                return episode
        raise position.refusal()

    def _played(self, verify: bool) -> Iterator[tuple[Episode, Snapshot]]:
        for _, steps in groupby(self._steps(), lambda step: step.run):
            yield from self._play_run(steps, verify)
        if not self.episodes:
            raise InputError(
                f"{self.bag.path} holds the start of no episode: begin recording before the simulator starts"
            )

    def _play_run(self, steps: Iterator[_Step], verify: bool) -> Iterator[tuple[Episode, Snapshot]]:
        episode: Episode | None = None
        path, before = self.bag.path, 0
        for step in steps:
            recorded = step.snapshot
            if self._begins(recorded, episode):
                self._end(episode)
                episode = self._begin(step)
            elif episode is None:
                continue
            elif (recorded.episode, recorded.step) != (episode.number, episode.steps + 1):
                raise InputError(f"{path} lacks what follows episode {episode.number}, step {episode.steps}")
            elif (keys := self._keys(before, step) if verify else step.timing.keys) is None:
                if self.bag.is_cut_short and (step.run, before) > max(self._actions, default=(0, 0)):
                    break  # the kill came between a snapshot and the action before it
                raise InputError(f"{path} lacks the action of episode {episode.number}, step {episode.steps}")
            else:
                self._play_step(episode, keys, step)
            if verify:
                _check(episode, recorded)
            if cloud := self._costs.pop((step.run, step.stamp), None):
                with suppress(InputError):
                    self._scene.costs[episode.frames] = costs_from_cloud(cloud, recorded.height)
            before, self.snapshots = step.stamp, self.snapshots + 1
            yield episode, recorded
        self._end(episode)

    def _begins(self, recorded: Snapshot, before: Episode | None) -> bool:
        """A run that took over from another begins at the step that its spec says."""
        specs = self._specs.get(recorded.episode, {}).values()
        if before or recorded.step == 0:
            return recorded.step == 0 and bool(specs)
        return any(
            isinstance(each := facts.get("opening"), dict) and each.get("steps") == recorded.step for facts in specs
        )

    def _keys(self, stamp: int, step: _Step) -> int | None:
        offered, timing = self._actions.get((step.run, stamp), []), step.timing
        if not offered and (step.snapshot.episode, step.snapshot.step) == (0, 1):
            # A run's first action can be heard before its first snapshot.
            offered = self._actions.get((step.run - 1, stamp), [])
        return timing.keys if timing.late or timing.keys in offered else offered[0] if offered else None

    def _begin(self, step: _Step) -> Episode:
        number, self.episodes = step.snapshot.episode, self.episodes + 1
        self._scene = Scene(self._spec_of(step), overlays=self._overlays[step.run, number])
        episode = Episode(self._scene.spec, number)
        if episode.goal_moves:
            self._scene.goals[episode.frames] = episode.goal
        return episode

    def _spec_of(self, step: _Step) -> EpisodeSpec:
        """A spec has no stamp, so it is the nearest of those with this episode's number that begins in the same way."""
        number, usable, errors = step.snapshot.episode, [], []
        for _, facts in sorted(self._specs[number].items(), key=lambda spec: abs(spec[0] - step.place)):
            try:
                usable.append(EpisodeSpec.from_facts(facts))
            except InputError as error:
                errors.append(error)
                continue
            if not _difference(Episode(usable[-1], number).snapshot(), step.snapshot):
                return usable[-1]
        if errors:
            raise errors[0]
        return usable[0]

    def _play_step(self, episode: Episode, keys: int, step: _Step) -> None:
        if keys != step.timing.keys or keys not in episode.task.action_keys or episode.outcome != "playing":
            raise InputError(f"episode {episode.number}, step {episode.steps + 1} differs from the bag in its keys")
        episode.step(episode.task.action_keys.index(keys))
        if step.snapshot.goal and step.snapshot.goal != episode.goal:
            episode.move_goal(step.snapshot.goal)
            self._scene.goals[episode.frames] = episode.goal

    def _end(self, episode: Episode | None) -> None:
        if episode and (self._viewing or len(self.scenes) < MOST_EPISODES):
            self._scene.keys = episode.keys
            self.scenes.append(self._scene)


def replay_bag(path: Path, verifying: bool, viewing: bool = False) -> tuple[list[Scene], str]:
    """The first episodes, to be drawn, and what there is to say."""
    played = BagEpisodes(path, viewing)
    played.play(verifying)
    count = f"{played.snapshots} snapshots of {played.episodes} episode{'s' * (played.episodes != 1)}"
    return played.scenes, f"{count}{' match a fresh engine' * verifying}{played.bag.remark}"
