"""A submission that plays in processes of its own, as the referee sees it: a stream of actions, against a clock."""

import os
import tempfile
import time
from collections import deque
from contextlib import ExitStack
from pathlib import Path

from pydantic import Field

from mario_sim.settings import Settings
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.transcript import NEW_EPISODE, Transcript

_OUT_OF_STEP = "its own game no longer agrees with the one that is scored"
_POLL_SECONDS = 0.003
_MOST_SECONDS_A_POLL = 0.1
_MOST_HALVINGS = 3


class Limits(Settings):
    step_limit: float = Field(default=10, gt=0, description="seconds of wall-clock time for an answer")
    startup_limit: float = Field(default=60, gt=0, description="seconds for starting, compiling or saving")

    @property
    def startup(self) -> float:
        return max(self.startup_limit, self.step_limit)


class Forfeit(Exception):
    def __init__(self, cause: str, reason: str) -> None:
        """`cause` is "crash" or "overrun"."""
        super().__init__(reason)
        self.cause, self.reason = cause, reason


class Contestant:
    """It plays a range of episodes on a game of its own, ahead of the referee, and writes what it does to a transcript.

    A subclass starts and watches the processes. After a `Forfeit` it is ready for the next episode.
    """

    def __init__(self, limits: Limits) -> None:
        self._limits, self._running = limits, ExitStack()
        self._entries: deque[int] = deque()
        self._is_playing = self._has_answered = False
        self._patience, self._silent_starts = limits.startup, 0

    def has_independent_episodes(self) -> bool | None:
        """None if that is not known."""
        return None

    def begin_episode(self, episode: Episode, stop: int) -> None:
        """Episodes come in order, up to the number `stop`."""
        self._choices = len(episode.task.action_keys)
        if not self._is_playing:
            self._play(range(episode.number, stop))
            self._is_playing = True
            self._allow_a_first_answer()
        while self._next(self._limits.startup) != NEW_EPISODE:
            pass

    def action(self) -> int:
        action = self._next(self._patience)
        if action >= self._choices:
            raise self._lost("crash", _OUT_OF_STEP)
        self._patience, self._has_answered = self._limits.step_limit, True
        return action

    def end_episode(self) -> None:
        """Wait for the answer to the last snapshot, which is the place to save."""
        self._entries.appendleft(self._next(self._limits.startup))
        if self._entries[0] < self._choices:
            raise self._lost("crash", _OUT_OF_STEP)

    def end_range(self) -> None:
        self._is_playing = False

    def stop(self, ended_well: bool = False) -> None:
        self._running.close()
        self._entries.clear()
        self._is_playing = False

    def _play(self, indices: range) -> None:
        raise NotImplementedError

    def _has_ended(self) -> bool:
        raise NotImplementedError

    def _explain_ending(self) -> None:
        """Raise the reason, unless all is well and there is now an entry to say so."""
        raise NotImplementedError

    def _explain_silence(self) -> str:
        return ""

    def _new_transcript(self) -> Path:
        descriptor, name = tempfile.mkstemp(prefix="mario-")
        os.close(descriptor)
        self._running.callback(Path(name).unlink, missing_ok=True)
        self._transcript = Transcript.create(Path(name))
        self._running.callback(self._transcript.close)
        return Path(name)

    def _allow_a_first_answer(self) -> None:
        """One that has never answered gets less time at each try, or it would take a minute for every episode."""
        halvings = 0 if self._has_answered else min(self._silent_starts, _MOST_HALVINGS)
        self._patience = max(self._limits.startup / 2**halvings, self._limits.step_limit)

    def _next(self, seconds: float) -> int:
        if not self._entries:
            self._await_entries(seconds)
        return self._entries.popleft()

    def _await_entries(self, seconds: float) -> None:
        waited = 0.0
        while not self._entries:
            began, has_ended = time.monotonic(), self._has_ended()  # asked first, so that its last words are read
            if entries := self._transcript.take():
                self._entries.extend(entries)
            elif has_ended:
                self._explain_ending()
            elif waited > seconds:
                self._silent_starts += 1
                raise self._lost("overrun", f"no answer within {seconds:g} s{self._explain_silence()}")
            else:
                time.sleep(_POLL_SECONDS)
                waited += min(time.monotonic() - began, _MOST_SECONDS_A_POLL)  # Ctrl-Z or a sleeping laptop is no fault

    def _lost(self, cause: str, reason: str) -> Forfeit:
        self.stop()
        return Forfeit(cause, reason)
