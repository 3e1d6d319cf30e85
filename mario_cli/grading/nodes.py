"""A contestant that is a graph of ROS nodes. It is started afresh, simulator and all, after each forfeit."""

import math
import os
import re
import sys
import time
from contextlib import ExitStack
from copy import deepcopy
from typing import IO

from mario_bringup.run import Run
from mario_bringup.supervisor import RunningGraph, ending
from mario_cli.grading.contestant import Contestant, Limits
from mario_sim.errors import InputError
from mario_sim.tasks.transcript import NEW_EPISODE

_KEPT_BYTES = 4000
_EXCEPTION = r'^  File ".*\n(?: .*\n)*(\S.*)'
_STALL = r"(the world has waited.*)"


class _Overheard(ExitStack):
    """A node's standard error. It is passed on to ours, and its end is kept."""

    def __init__(self) -> None:
        super().__init__()
        reading, writing = os.pipe()
        os.set_blocking(reading, False)
        self._source: IO[bytes] = self.enter_context(os.fdopen(reading, "rb", 0))
        self.sink: IO[bytes] = self.enter_context(os.fdopen(writing, "wb"))
        self._end, self.held_back = b"", b""

    def listen(self) -> None:
        heard = self._source.read(1 << 16) or b""
        self._end, self.held_back = (self._end + heard)[-_KEPT_BYTES:], self.held_back + heard

    def forget(self) -> None:
        self._end = b""

    def pass_on(self) -> None:
        if self.held_back:
            print(self.held_back.decode(errors="replace"), end="", file=sys.stderr, flush=True)
            self.held_back = b""

    def last(self, pattern: str) -> str:
        """What the last match of the pattern holds, as the end of a reason."""
        found = re.findall(pattern, self._end.decode(errors="replace"), re.MULTILINE)
        return f": {found[-1].strip()}" if found else ""


class NodeContestant(Contestant):
    def __init__(self, run: Run, limits: Limits) -> None:
        super().__init__(limits)
        self._run = deepcopy(run)
        for key in ("out", "gif"):  # they are made from the referee's results
            self._run.given.pop(key, None)
        self._run.given["fast"] = True
        (self._simulator,) = (node.name for node in run.graph.running("simulator"))
        self._graph: RunningGraph | None = None
        self._can_start: set[str] = set()

    def end_range(self) -> None:
        self.stop(ended_well=True)

    def stop(self, ended_well: bool = False) -> None:
        """What nodes say as they are stopped after a fault would only hide it."""
        if self._graph and ended_well:
            self._graph.stop(ended_well)
            for overheard in self._stderr.values():
                overheard.listen()
                if "ExternalShutdownException" not in overheard.last(_EXCEPTION):  # how a bare rclpy.spin() stops
                    overheard.pass_on()
        self._graph = None
        super().stop()

    def _play(self, indices: range) -> None:
        self._run.given.update(first_episode=indices.start, transcript=self._new_transcript())
        self._launch(self._run)
        self._run.given["overwrite"] = True  # what a stage has saved by the next start is this run's own
        self._await_entries(math.inf)  # until then it is the simulator that is starting

    def _launch(self, run: Run) -> RunningGraph:
        self._stderr = {name: self._running.enter_context(_Overheard()) for name in run.graph.nodes}
        sinks = {name: overheard.sink for name, overheard in self._stderr.items()}
        self._graph, self._launched = self._running.enter_context(RunningGraph(run, stderr=sinks)), time.monotonic()
        return self._graph

    def _await_entries(self, seconds: float) -> None:
        self._stderr[self._simulator].forget()  # an earlier stall does not explain this one
        super()._await_entries(seconds)

    def _has_ended(self) -> bool:
        assert self._graph
        has_ended = self._graph.first_ended() is not None
        for name, overheard in self._stderr.items():
            overheard.listen()
            # Until there is an answer, it may be the traceback of a node that cannot start, which gets one line.
            if self._has_answered or name == self._simulator or len(overheard.held_back) > _KEPT_BYTES:
                overheard.pass_on()
        return has_ended

    def _explain_ending(self) -> None:
        assert self._graph
        name = self._graph.first_ended() or self._simulator
        if name == self._simulator and self._graph.processes[name].returncode == 0:
            self._entries.append(NEW_EPISODE)  # the world is over, so the last snapshot has been answered
            return
        reason, stderr = self._death_of(name), list(self._stderr.values())
        if name == self._simulator:
            raise InputError(reason)
        if not self._has_answered and name not in self._can_start:
            self._check_that_it_starts(name, time.monotonic() - self._launched)
        for overheard in stderr:
            overheard.pass_on()
        raise self._lost("crash", reason)

    def _check_that_it_starts(self, name: str, lifetime: float) -> None:
        """A node that dies as soon with no simulator at all is a bad request, and no fault of any episode."""
        self.stop()
        alone = deepcopy(self._run)
        alone.graph.nodes = {name: alone.graph.nodes[name]}
        self._launch(alone)
        while time.monotonic() - self._launched < 2 * lifetime + 1:
            if self._has_ended():
                raise InputError(f"{self._run.name} could not start: {self._death_of(name)}")
            time.sleep(0.02)
        self._can_start.add(name)

    def _death_of(self, name: str) -> str:
        assert self._graph
        exception = self._stderr[name].last(_EXCEPTION)
        how = ending(self._graph.processes[name].returncode)
        return self._graph.refusal_of(name) or f"the node '{name}' died ({how}){exception}"

    def _explain_silence(self) -> str:
        for overheard in self._stderr.values():
            overheard.pass_on()
        return self._stderr[self._simulator].last(_STALL)
