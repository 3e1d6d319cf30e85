"""The simulator node: it publishes a snapshot, and plays the action that answers it."""

import time
from collections import deque
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

from pydantic import Field
from rclpy.duration import Duration
from std_srvs.srv import SetBool, Trigger

from mario_sim.errors import InputError
from mario_sim.levels.level import Level
from mario_sim.physics import FRAMES_PER_SECOND
from mario_sim.ros import topics, wire
from mario_sim.ros.displays import Displays
from mario_sim.ros.goals import goal_at
from mario_sim.ros.node import IDLE_SECONDS, MarioNode
from mario_sim.ros.snapshot_codec import Timing, pack_snapshot
from mario_sim.settings import Settings
from mario_sim.spectator import Outputs, Spectator
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.options import WorldOptions
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tasks.worlds import Specs
from mario_sim.tiles import Cell

_FRAME_NANOSECONDS = 10**9 // FRAMES_PER_SECOND
_REPEAT_SECONDS = 0.05
_LAST_ANSWER_SECONDS = 2.0


class Setup(Settings):
    task: Literal["navigation", "competition", "manual"] = Field(
        default="competition", description="the episode's rules"
    )
    label: str = Field(default="simulator", description="who is playing, for the line that sums up the run")
    start_paused: bool = Field(default=False, description="wait for the pause or the step service")
    await_recorder: bool = Field(default=False, description="hold the first step until the recorder hears every topic")
    viewers: int = Field(default=0, ge=0, description="hold the first step until `markers` has this many subscribers")
    stay_open: bool = Field(default=False, description="after the last episode, wait for a new goal or a reset")


class Pace(Settings):
    rate: float = Field(default=float(FRAMES_PER_SECOND), ge=0.01, le=1e6, description="frames a second")
    fast: bool = Field(default=False, description="in lock-step, go on as soon as the action comes")
    real_time: bool = Field(
        default=False, description="do not wait for an action: hold the last keys, and count a miss"
    )


class Simulator(MarioNode):
    models = (WorldOptions, Setup, Pace, Outputs)

    def __init__(self) -> None:
        super().__init__("simulator")
        self._setup, self._pace = self.declare(Setup), self.declare(Pace, on_change=self._change_pace)
        self._specs = Specs.of(self.declare(WorldOptions), self._setup.task)
        Episode(self._specs[0]).step(0)  # loads the engine now, and not in the middle of the first step
        self._spectator = Spectator(self.declare(Outputs))
        self._spec_publisher, self._diagnostics = topics.SPEC.publisher(self), topics.DIAGNOSTICS.publisher(self)
        self._snapshot_publishers = [topic.publisher(self) for topic in topics.SNAPSHOT]
        self._displays = Displays(self)
        self._listen()
        self._paused, self._single_steps = self._setup.start_paused, 0
        self._recorder_ready, self._started = not self._setup.await_recorder, False
        self._stamp = self._index = self._misses = 0
        self._due = 0.0
        self._answered: deque[tuple[int, int]] = deque(maxlen=100)
        self._begin(self._specs[0], 0)

    def _listen(self) -> None:
        topics.ACTION.subscribe(self, self._on_action)
        topics.GOAL_POSE.subscribe(self, lambda pose: self._on_goal(pose.pose.position, pose.header.frame_id))
        topics.CLICKED_POINT.subscribe(self, lambda point: self._on_goal(point.point, point.header.frame_id))
        if self._setup.await_recorder:
            topics.RECORDING.subscribe(self, lambda _: setattr(self, "_recorder_ready", True))
        if self._spectator.wants_overlays:
            topics.OVERLAY.subscribe(self, self._on_overlay)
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
            answered and self._recorder_ready and self._displays.viewers >= self._setup.viewers
        )
        if not self._started or (self._paused and not self._single_steps):
            return False
        if self._episode.outcome == "playing":
            return answered or self._pace.real_time
        waiting = self._setup.stay_open and self._index + 1 == len(self._specs) and self._new_goal is None
        return not waiting and (answered or now - self._published > _LAST_ANSWER_SECONDS)

    def _go_on(self) -> None:
        self._single_steps = max(self._single_steps - 1, 0)
        episode = self._episode
        if episode.outcome == "playing":
            self._play_step()
        elif self._index + 1 < len(self._specs):
            self._index += 1
            self._begin(self._specs[self._index], episode.number + 1)
        elif self._setup.stay_open and self._new_goal:
            self._begin(self._onward_spec(self._new_goal), episode.number + 1)
        else:
            self.finished = True

    def _onward_spec(self, goal: Cell) -> EpisodeSpec:
        """From where Mario has come to, unless he has died."""
        spec, game = self._episode.spec, self._episode.game
        start = spec.level.start if game.outcome == "dead" else game.mario[:2]
        level = Level.from_grids(game.tiles, start=start, theme=spec.level.theme)
        return replace(EpisodeSpec.of("navigation", level, goal, spec.physics), id=spec.id)

    def _begin(self, spec: EpisodeSpec, number: int) -> None:
        self._episode = Episode(spec, number)
        self._new_goal: Cell | None = None
        self._held = 0
        self._spec_publisher.publish(wire.spec_to_string(spec.to_facts(), number))
        self._announce(self._episode.task.step_frames, late=False)
        if self._index + 1 < len(self._specs):
            with suppress(InputError):  # it is raised again in its turn
                self._specs[self._index + 1]  # made and kept now, while the agent makes its first plan

    def _play_step(self) -> None:
        episode, late = self._episode, self._keys is None
        if self._keys is None:
            self._misses += 1
            self.warn("missed a deadline: the last keys stay held")
        else:
            self._held = self._keys
        before = episode.frames
        episode.step(episode.task.action_keys.index(self._held))
        if self._new_goal and episode.outcome == "playing":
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
                raise InputError("left and right together are not an action")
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
            if self._episode.goal is None:
                raise InputError("goal_not_in_this_task")
            self._new_goal = goal_at(point, frame, self._episode.game.tiles)
        except InputError as error:
            failure = str(error)
            self.warn(f"ignored a goal: {failure}")
        self._diagnostics.publish(wire.failure_to_diagnostics("simulator", failure, wire.header_at(self._stamp)))

    def _on_overlay(self, message: Any) -> None:
        try:
            self._spectator.note(*wire.overlay_from_string(message))
        except InputError as error:
            self.warn(f"ignored an overlay: {error}")

    def _change_pace(self, pace: Pace) -> None:
        self._pace, self._due = pace, min(self._due, time.monotonic() + self._episode.task.step_frames / pace.rate)

    def _on_reset(self, _: Any, response: Any) -> Any:
        self._begin(self._specs[self._index], self._episode.number + 1)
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
        if not self.finished:
            self._spectator.close()
            return
        for publisher in self._snapshot_publishers if self._setup.await_recorder else ():
            publisher.wait_for_all_acked(Duration(seconds=1))
        misses = f"; {self._misses} deadline misses" if self._pace.real_time or self._misses else ""
        print(f"{self._setup.label}: {self._spectator.finish()}{misses}", flush=True)
