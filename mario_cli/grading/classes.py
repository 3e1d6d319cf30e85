"""A contestant that is made of plain classes, which play in one process."""

import math
import pickle
import subprocess
import sys
from ast import literal_eval
from contextlib import suppress

from mario_bringup.run import Run
from mario_bringup.supervisor import ending
from mario_cli.grading.class_process import Mark
from mario_cli.grading.contestant import Contestant, Forfeit, Limits
from mario_sim.errors import InputError

_COMPILING, _RAISED = int(Mark.COMPILING), int(Mark.RAISED)  # an enum is slow to look up at every step
# Not multiprocessing: a Dask worker may have no children of that kind, and a fork is unsafe once torch has threads.
_PROGRAM = """
import signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
sys.path[:] = sys.argv[1:]
from mario_cli.grading.class_process import main
main()
"""


class ClassContestant(Contestant):
    def __init__(self, run: Run, limits: Limits) -> None:
        super().__init__(limits)
        self._run, self._has_started = run, False
        self._process: subprocess.Popen | None = None
        self._independent_episodes: bool | None = None

    def has_independent_episodes(self) -> bool | None:
        """Only its objects can say."""
        if not self._has_started:
            self._start()
        return self._independent_episodes

    def stop(self, ended_well: bool = False) -> None:
        if process := self._process:
            with suppress(OSError, subprocess.TimeoutExpired):
                process.communicate(timeout=self._limits.startup if ended_well else 0)  # no more orders, so it leaves
            process.kill()
            process.wait()
        self._process = None
        super().stop()

    def _start(self) -> None:
        self._process = subprocess.Popen([sys.executable, "-uc", _PROGRAM, *sys.path], stdin=subprocess.PIPE)
        self._order((self._run, self._new_transcript()))
        try:
            self._next(math.inf)  # Mark.LOADED
            self._next(self._limits.startup)  # Mark.READY
        except Forfeit as forfeit:
            self.stop()
            if self._has_started:
                raise
            raise InputError(f"{self._run.name} could not start: {forfeit}") from None
        self._has_started, self._independent_episodes = True, literal_eval(self._line())

    def _order(self, order: object) -> None:
        assert self._process
        assert self._process.stdin
        with suppress(OSError):  # it has died, which will be noticed
            self._process.stdin.write(pickle.dumps(order))
            self._process.stdin.flush()

    def _play(self, indices: range) -> None:
        if not self._process:
            self._start()
        self._order(indices)

    def _next(self, seconds: float) -> int:
        while (entry := super()._next(seconds)) == _COMPILING:
            seconds = self._limits.startup
        if entry == _RAISED:
            self._allow_a_first_answer()
            raise Forfeit("crash", self._line())
        return entry

    def _line(self) -> str:
        return bytes(iter(lambda: Contestant._next(self, self._limits.startup), ord("\n"))).decode(errors="replace")

    def _has_ended(self) -> bool:
        return not self._process or self._process.poll() is not None

    def _explain_ending(self) -> None:
        assert self._process
        raise self._lost("crash", f"its process died ({ending(self._process.returncode)})")
