"""The simulator node: it publishes a snapshot, and plays the action that answers it."""

import json
import time
from collections import deque
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from rcl_interfaces.msg import SetParametersResult
from rclpy.parameter import Parameter
from std_srvs.srv import Trigger

from mario_sim.controls import Key
from mario_sim.errors import InputError
from mario_sim.outputs import claimed
from mario_sim.physics import FRAMES_PER_SECOND
from mario_sim.ros import topics, wire
from mario_sim.ros.audit import SettingsAudit
from mario_sim.ros.causes import Awaited, Heard, missing_answer, seconds_of
from mario_sim.ros.displays import Displays
from mario_sim.ros.goals import Goals
from mario_sim.ros.node import IDLE_SECONDS, LAST_ANSWER_SECONDS, MarioNode, as_parameter
from mario_sim.ros.overlays import OverlayListener
from mario_sim.ros.pausing import Pause
from mario_sim.ros.playlist import Playlist, onward_spec
from mario_sim.ros.snapshot_codec import Timing, pack_snapshot
from mario_sim.ros.tuning import follow_tuning
from mario_sim.ros.watchdog import Watchdog
from mario_sim.simulator_settings import MODELS, Outputs, Pace, Startup, replaced_by
from mario_sim.skipped import SkippedLevels
from mario_sim.spectator import Spectator
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.options import WorldOptions
from mario_sim.tasks.results import NOBODY
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tasks.transcript import NEW_EPISODE, Transcript

_FRAME_NANOSECONDS = 10**9 // FRAMES_PER_SECOND
_REPEAT_SECONDS = 0.05
_GRADED = SetParametersResult(successful=False, reason="this run is being graded")


class Simulator(MarioNode):
    models = MODELS

    def __init__(self) -> None:
        super().__init__("simulator")
        self._setup, self._pace = self.declare(Startup), self.declare(Pace, on_change=self._change_pace)
        self._world, outputs = self.declare(WorldOptions, on_change=self._change_world), self.declare(Outputs)
        self._skipped = SkippedLevels()
        self._transcript = Transcript(self._setup.transcript) if self._setup.transcript else None
        report = (lambda _: None) if self._transcript else self._skipped.report  # `mario eval` does the reporting
        if self._setup.spec:
            self._playlist = Playlist(iter([EpisodeSpec.from_json(self._setup.spec, self._setup.task)]))
        else:
            self._playlist = Playlist.of(self._world, self._setup.task, report, self._setup.first_episode)
        Episode(self._playlist.current).step(0)  # loads the engine now, and not in the middle of the first step
        player = {**NOBODY, **_json_in(self._setup.player, "player")}
        self._audit = SettingsAudit(self, _json_in(self._setup.awaited_settings, "awaited_settings"))
        self._outputs = ExitStack()
        self._outputs.enter_context(claimed(outputs.files(), self._world.files(), outputs.overwrite))
        self._spectator = self._outputs.enter_context(Spectator(outputs, player))
        self._spec_publisher, self._diagnostics = topics.SPEC.publisher(self), topics.DIAGNOSTICS.publisher(self)
        self._snapshot_publishers = [topic.publisher(self) for topic in topics.SNAPSHOT]
        self._displays = Displays(self)
        self._pause, self._goals = Pause(self._setup.start_paused), Goals(self, self._diagnose, bool(self._transcript))
        self._watchdog = Watchdog(self, self._explain, lambda line: self._diagnose("waiting" * bool(line), line))
        self._listen()
        if outputs.out:
            follow_tuning(self, player)
        self._recorder_ready, self._started = not self._setup.await_recorder, False
        self._stamp = self._recorded_to = self._misses = 0
        self._due, self._failure = 0.0, "starting"
        self._answered: deque[tuple[int, int]] = deque(maxlen=100)
        self._abandoned: deque[int] = deque(maxlen=100)
        self._number = self._setup.first_episode
        self._playlist.advance(self._begin)

    def _listen(self) -> None:
        topics.ACTION.subscribe(self, self._on_action)
        if self._setup.await_recorder:
            topics.RECORDING.subscribe(self, lambda _: setattr(self, "_recorder_ready", True))
            topics.RECORDED_TO.subscribe(self, lambda stamp: setattr(self, "_recorded_to", stamp.data))
        self._overlays = OverlayListener(self, self._spectator)
        if self._transcript:
            self.add_on_set_parameters_callback(lambda _: _GRADED)  # added last, so that it is asked first
            return
        self.create_service(Trigger, "~/reset", self._on_reset)
        self._pause.offer_services(self)
        self.add_pre_set_parameters_callback(self._with_replaced_options)

    def tick(self) -> float:
        now = time.monotonic()
        if self._may_go_on(now):
            self._watchdog.rest()
            if now < self._due:
                return self._due - now
            self._go_on()
            return min(_REPEAT_SECONDS, self._due - now) if self._pace.real_time else _REPEAT_SECONDS
        if self._is_meant_to_wait():
            self._watchdog.rest()
        else:
            self._watchdog.watch()
        if now >= self._repeat_at:
            self._publish()
        return self._repeat_at - now

    def _may_go_on(self, now: float) -> bool:
        answered = self._keys is not None
        self._started = self._started or (
            answered
            and self._recorder_ready
            and self._displays.viewers >= self._setup.viewers
            and self._audit.has_passed()
        )
        if not self._started or self._pause.holds:
            return False
        is_recorded = not self._setup.await_recorder or self._recorded_to == self._stamp
        if self._episode.outcome == "playing":
            return (answered and is_recorded) or self._pace.real_time
        overdue = not self._setup.await_last_answer and now - self._published > LAST_ANSWER_SECONDS
        return not self._stays_open() and (answered or overdue) and is_recorded

    def _stays_open(self) -> bool:
        return self._setup.stay_open and not self._playlist.following and not self._goals.waiting

    def _is_meant_to_wait(self) -> bool:
        if self._episode.outcome == "playing" or self._pause.holds:
            return self._pause.holds
        may_go_unanswered = not self._setup.await_last_answer and self._keys is None
        return self._stays_open() or (may_go_unanswered and time.monotonic() - self._published < LAST_ANSWER_SECONDS)

    def _explain(self, heard: Heard) -> Awaited:
        name = self.resolve_topic_name
        if self._keys is None and (self._episode.outcome == "playing" or self._setup.await_last_answer):
            return missing_answer(self, topics.ACTION, self._stamp, heard, self._refusal)
        if not self._recorder_ready:
            return Awaited(f"{name('recording')} from {name('recorder')}, which has not heard each `awaited` topic")
        if not self._started and self._displays.viewers < self._setup.viewers:
            return Awaited(f"{name('markers')} to have {self._setup.viewers} subscribers")
        if not self._started:
            return Awaited(f"the list of parameters from {' and '.join(map(name, self._audit.nodes))}")
        what = f"{name('recorded_to')} to reach the stamp {seconds_of(self._stamp)}, from {name('recorder')}"
        return Awaited(what, ", and heard {} instead", seconds_of(self._recorded_to))

    def _diagnose(self, failure: str, cause: str = "") -> None:
        if failure or self._failure:
            self._failure, header = failure, wire.header_at(self._stamp)
            self._diagnostics.publish(wire.failure_to_diagnostics("simulator", failure, header, cause))

    def _go_on(self) -> None:
        self._pause.count_step()
        if self._episode.outcome == "playing":
            self._play_step()
        elif self._playlist.following:
            self._playlist.advance(self._begin)
        elif self._setup.stay_open and self._goals.waiting:
            self._begin(onward_spec(self._episode, self._goals.waiting), is_for_a_goal=True)
        else:
            self.finished = True

    def _begin(self, spec: EpisodeSpec, is_for_a_goal: bool = False) -> None:
        self._episode, self._number = Episode(spec, self._number), self._number + 1
        if self._transcript:
            self._transcript.add(NEW_EPISODE)
        self._goals.begin(self._episode, is_for_a_goal)
        self._held = min(self._episode.task.action_keys)
        self._abandoned.append(self._stamp)
        self._watchdog.rest()
        self._spec_publisher.publish(wire.spec_to_string(spec.to_facts(), self._episode.number))
        self._announce(self._episode.task.step_frames, late=False)
        self._diagnose("")

    def _play_step(self) -> None:
        episode, late = self._episode, self._keys is None
        if self._keys is None:
            self._misses += 1
            self.warn("missed a deadline: the last keys stay held")
        else:
            self._held = self._keys
        before, action = episode.frames, episode.task.action_keys.index(self._held)
        if self._transcript:
            self._transcript.add(action)
        episode.step(action)
        self._goals.after_step()
        self._announce(episode.frames - before, late)

    def _announce(self, frames: int, late: bool) -> None:
        """Publish a new snapshot, so many frames after the last."""
        episode, pace = self._episode, self._pace
        self._stamp += max(frames * _FRAME_NANOSECONDS, 1_000_000)
        self._keys: int | None = None
        self._refusal = ""
        timing = Timing(self._held, late, pace.real_time, self._misses)
        self._messages = pack_snapshot(episode.snapshot(), timing, self._stamp)
        self._published = time.monotonic()
        period = 0 if pace.fast and not pace.real_time else episode.task.step_frames / pace.rate
        self._due = self._published + period - min(max(self._published - self._due, 0), period / 10)
        self._spectator.see(episode)
        self._overlays.expect(self._stamp, episode)
        self._publish()
        if pace.real_time:
            self._spectator.show(episode)

    def _publish(self) -> None:
        for publisher, message in zip(self._snapshot_publishers, self._messages, strict=True):
            publisher.publish(message)
        self._displays.publish(self._episode, self._stamp)
        hurry = self._keys is None or not self._started
        self._repeat_at = time.monotonic() + (_REPEAT_SECONDS if hurry else 5 * IDLE_SECONDS)

    def _on_action(self, joy: Any) -> None:
        try:
            answer = stamp, keys = wire.stamp_of(joy), wire.keys_from_joy(joy)
            if answer in self._answered or (stamp and stamp in self._abandoned):
                return  # the answer to a repeat, or to an episode that has been left
            if stamp != self._stamp or self._keys is not None:
                raise InputError("it is stale: its stamp is not that of the snapshot that awaits an answer")
            if keys not in self._episode.task.action_keys:
                raise InputError(f"{_names_of(keys)} is not an action of the {self._episode.spec.task} task")
        except InputError as error:
            self._refusal = str(error)
            self.warn(f"ignored an action: {error}")
            return
        self._keys = keys
        self._answered.append(answer)
        if not self._pace.real_time:
            self._spectator.show(self._episode)

    def _change_pace(self, changes: dict[str, Any]) -> None:
        self._pace = self._pace.changed(**changes)
        self._due = min(self._due, time.monotonic() + self._episode.task.step_frames / self._pace.rate)

    def _with_replaced_options(self, parameters: list[Parameter]) -> list[Parameter]:
        """So that one `ros2 param set` can go from mazes to a level file."""
        defaults = dict(WorldOptions())
        replaced = replaced_by({each.name: each.value for each in parameters if each.value != ""}, defaults)
        return [*parameters, *(Parameter(name, value=as_parameter(defaults[name])) for name in replaced)]

    def _change_world(self, changes: dict[str, Any]) -> None:
        world = self._world.changed(**changes)
        self._playlist, self._world = Playlist.of(world, self._setup.task, self._skipped.report), world
        self._playlist.advance(self._begin)

    def _on_reset(self, _: Any, response: Any) -> Any:
        self._begin(replace(self._playlist.current, opening=None))
        response.success, response.message = True, f"episode {self._episode.number} has begun"
        return response

    def close(self) -> None:
        self._outputs.close()
        self._goals.end()
        if not self.finished or self._transcript:
            return
        misses = f"; {self._misses} deadline misses" if self._pace.real_time or self._misses else ""
        print(f"{self._setup.label}: {self._spectator.summary}{misses}", flush=True)
        self._skipped.refuse_any()


def _names_of(keys: int) -> str:
    return " and ".join(key.name.lower() for key in Key if key & keys) or "holding no key"


def _json_in(text: str, parameter: str) -> dict[str, Any]:
    try:
        return dict(json.loads(text or "{}"))
    except (TypeError, ValueError):
        raise InputError(f"{parameter} is not a JSON object") from None
