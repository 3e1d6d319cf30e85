"""The simulator node: it publishes a snapshot, and plays the action that answers it."""

import json
import time
from collections import deque
from contextlib import ExitStack
from typing import Any

from rcl_interfaces.msg import SetParametersResult
from std_srvs.srv import SetBool, Trigger

from mario_sim.controls import Key
from mario_sim.errors import InputError
from mario_sim.levels.level import Level
from mario_sim.outputs import claimed
from mario_sim.physics import FRAMES_PER_SECOND
from mario_sim.ros import topics, wire
from mario_sim.ros.audit import SettingsAudit
from mario_sim.ros.displays import Displays
from mario_sim.ros.goals import goal_at
from mario_sim.ros.node import IDLE_SECONDS, MarioNode
from mario_sim.ros.overlays import OverlayListener
from mario_sim.ros.snapshot_codec import Timing, pack_snapshot
from mario_sim.simulator_settings import MODELS, Outputs, Pace, Startup
from mario_sim.skipped import SkippedLevels
from mario_sim.spectator import Spectator
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.options import WorldOptions
from mario_sim.tasks.results import NOBODY
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tasks.transcript import NEW_EPISODE, Transcript
from mario_sim.tasks.worlds import Specs
from mario_sim.tiles import TILE_PIXELS, Cell

_FRAME_NANOSECONDS = 10**9 // FRAMES_PER_SECOND
_REPEAT_SECONDS = 0.05
_LAST_ANSWER_SECONDS = 2.0
_CLEAR_COLUMNS = 3
_GRADED = SetParametersResult(successful=False, reason="this run is being graded")


class Simulator(MarioNode):
    models = MODELS

    def __init__(self) -> None:
        super().__init__("simulator")
        self._setup, self._pace = self.declare(Startup), self.declare(Pace, on_change=self._change_pace)
        world, outputs = self.declare(WorldOptions), self.declare(Outputs)
        self._skipped = SkippedLevels()
        self._transcript = Transcript(self._setup.transcript) if self._setup.transcript else None
        report = (lambda _: None) if self._transcript else self._skipped.report  # `mario eval` does the reporting
        self._specs = (
            spec for _, spec in Specs.of(world, self._setup.task).playable(report, self._setup.first_episode)
        )
        if not (first := next(self._specs, None)):
            raise InputError("none of the levels can be played")
        Episode(first).step(0)  # loads the engine now, and not in the middle of the first step
        player = _json_in(self._setup.player, "player") or NOBODY
        self._audit = SettingsAudit(self, _json_in(self._setup.awaited_settings, "awaited_settings"))
        self._outputs = ExitStack()
        self._outputs.enter_context(claimed(outputs.files(), world.files(), outputs.overwrite))
        self._spectator = self._outputs.enter_context(Spectator(outputs, player))
        self._spec_publisher, self._diagnostics = topics.SPEC.publisher(self), topics.DIAGNOSTICS.publisher(self)
        self._snapshot_publishers = [topic.publisher(self) for topic in topics.SNAPSHOT]
        self._displays = Displays(self)
        self._listen()
        self._paused, self._single_steps = self._setup.start_paused, 0
        self._recorder_ready, self._started = not self._setup.await_recorder, False
        self._stamp = self._recorded_to = self._misses = 0
        self._due = 0.0
        self._answered: deque[tuple[int, int]] = deque(maxlen=100)
        self._take_up(first, self._setup.first_episode)

    def _listen(self) -> None:
        topics.ACTION.subscribe(self, self._on_action)
        topics.GOAL_POSE.subscribe(self, lambda pose: self._on_goal(pose.pose.position, pose.header.frame_id))
        topics.CLICKED_POINT.subscribe(self, lambda point: self._on_goal(point.point, point.header.frame_id))
        if self._setup.await_recorder:
            topics.RECORDING.subscribe(self, lambda _: setattr(self, "_recorder_ready", True))
            topics.RECORDED_TO.subscribe(self, lambda stamp: setattr(self, "_recorded_to", stamp.data))
        self._overlays = OverlayListener(self, self._spectator)
        if self._transcript:
            self.add_on_set_parameters_callback(lambda _: _GRADED)  # added last, so that it is asked first
            return
        self.create_service(Trigger, "~/reset", self._on_reset)
        self.create_service(SetBool, "~/pause", self._on_pause)
        self.create_service(Trigger, "~/step", self._on_step)

    def tick(self) -> float:
        now = time.monotonic()
        if self._may_go_on(now):
            if now < self._due:
                return self._due - now
            self._go_on()
            return min(_REPEAT_SECONDS, self._due - now) if self._pace.real_time else _REPEAT_SECONDS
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
        if not self._started or (self._paused and not self._single_steps):
            return False
        is_recorded = not self._setup.await_recorder or self._recorded_to == self._stamp
        if self._episode.outcome == "playing":
            return (answered and is_recorded) or self._pace.real_time
        waiting = self._setup.stay_open and not self._following and self._new_goal is None
        overdue = not self._setup.await_last_answer and now - self._published > _LAST_ANSWER_SECONDS
        return not waiting and (answered or overdue) and is_recorded

    def _go_on(self) -> None:
        self._single_steps = max(self._single_steps - 1, 0)
        episode = self._episode
        if episode.outcome == "playing":
            self._play_step()
        elif self._following:
            self._take_up(self._following, episode.number + 1)
        elif self._setup.stay_open and self._new_goal:
            self._begin(self._onward_spec(self._new_goal), episode.number + 1)
        else:
            self.finished = True

    def _onward_spec(self, goal: Cell) -> EpisodeSpec:
        """From where Mario has come to, unless he has died. The enemies are back, but for those near him."""
        spec, game = self._episode.spec, self._episode.game
        start = spec.level.start if game.outcome == "dead" else game.mario[:2]
        spawns, column = spec.level.spawns.copy(), int(start[0]) // TILE_PIXELS
        spawns[:, max(column - _CLEAR_COLUMNS, 0) : column + _CLEAR_COLUMNS + 1] = 0
        level = Level.from_grids(game.tiles, spawns, None, start, spec.level.theme)
        return EpisodeSpec.of(spec.task, level, goal, spec.physics, spec.rewards).named(spec.id, goal_moved=True)

    def _take_up(self, spec: EpisodeSpec, number: int) -> None:
        """The world's next episode. The one after it is made now, while the agent makes its first plan."""
        self._current = spec
        self._begin(spec, number)
        self._following = next(self._specs, None)

    def _begin(self, spec: EpisodeSpec, number: int) -> None:
        self._episode = Episode(spec, number)
        if self._transcript:
            self._transcript.add(NEW_EPISODE)
        self._new_goal: Cell | None = None
        self._held = min(self._episode.task.action_keys)
        self._spec_publisher.publish(wire.spec_to_string(spec.to_facts(), number))
        self._announce(self._episode.task.step_frames, late=False)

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
        if self._new_goal and episode.outcome == "playing":
            if self._new_goal != episode.goal:  # a bag would not show the same one again, nor so its fresh time limit
                episode.move_goal(self._new_goal)
            self._new_goal = None
        self._announce(episode.frames - before, late)

    def _announce(self, frames: int, late: bool) -> None:
        """Publish a new snapshot, so many frames after the last."""
        episode, pace = self._episode, self._pace
        self._stamp += max(frames * _FRAME_NANOSECONDS, 1_000_000)
        self._keys: int | None = None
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
            if answer in self._answered:
                return  # the answer to a repeat
            if stamp != self._stamp or self._keys is not None:
                raise InputError("it is stale: its stamp is not that of the snapshot that awaits an answer")
            if keys not in self._episode.task.action_keys:
                raise InputError(f"{_names_of(keys)} is not an action of the {self._episode.spec.task} task")
        except InputError as error:
            self.warn(f"ignored an action: {error}")
            return
        self._keys = keys
        self._answered.append(answer)
        if not self._pace.real_time:
            self._spectator.show(self._episode)

    def _on_goal(self, point: Any, frame: str) -> None:
        failure = ""
        try:
            if self._transcript:
                raise InputError("goal_fixed")
            if not self._episode.takes_goals:
                raise InputError("goal_not_in_this_task")
            self._new_goal = goal_at(point, frame, self._episode.game.tiles)
        except InputError as error:
            failure = str(error)
            self.warn(f"ignored a goal: {failure}")
        self._diagnostics.publish(wire.failure_to_diagnostics("simulator", failure, wire.header_at(self._stamp)))

    def _change_pace(self, pace: Pace) -> None:
        self._pace, self._due = pace, min(self._due, time.monotonic() + self._episode.task.step_frames / pace.rate)

    def _on_reset(self, _: Any, response: Any) -> Any:
        self._begin(self._current, self._episode.number + 1)
        response.success, response.message = True, f"episode {self._episode.number} has begun"
        return response

    def _on_pause(self, request: Any, response: Any) -> Any:
        self._paused, self._single_steps = request.data, 0
        response.success, response.message = True, "paused" if self._paused else "running"
        return response

    def _on_step(self, _: Any, response: Any) -> Any:
        self._single_steps += self._paused
        response.success, response.message = self._paused, "one step" if self._paused else "pause first"
        return response

    def close(self) -> None:
        self._outputs.close()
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
