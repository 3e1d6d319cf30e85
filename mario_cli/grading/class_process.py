"""The process in which an agent of plain classes is graded. Its orders come pickled on standard input."""

import gc
import os
import pickle
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from enum import IntEnum
from pathlib import Path
from typing import IO, Any

from numba.core import event

from mario_bringup.agents import AgentError
from mario_bringup.pipeline import Pipeline, whole_agent
from mario_bringup.run import Run
from mario_cli.workers import serve
from mario_sim.errors import InputError, cause_of
from mario_sim.tasks.episode import Episode, play
from mario_sim.tasks.options import WorldOptions
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tasks.transcript import NEW_EPISODE, Transcript
from mario_sim.tasks.worlds import Specs


class Mark(IntEnum):
    """Entries of the transcript, besides actions and `NEW_EPISODE`."""

    LOADED = 250
    """All that follows is the submission's time."""
    READY = 251
    """Then a line: whether its episodes are independent."""
    COMPILING = 252
    ANSWERED = 253
    """The episode's last snapshot."""
    RAISED = 254
    """Then a line: the reason. The next episode gets a new object."""


class _TranscribedEpisode(Episode):
    def __init__(self, spec: EpisodeSpec, number: int, transcript: Transcript) -> None:
        super().__init__(spec, number)
        self._transcribe = transcript.add

    def step(self, action: int) -> None:
        super().step(action)
        self._transcribe(int(action))


class _Player(event.Listener):
    def __init__(self, run: Run, transcript: Transcript) -> None:
        self._run, self._transcript = run, transcript
        self._shown: set[tuple[str, int | None]] = set()

    def on_start(self, _: Any) -> None:
        self._transcript.add(Mark.COMPILING)

    def on_end(self, _: Any) -> None:
        pass

    def obey(self, orders: Iterator[range]) -> None:
        try:
            agent: Pipeline | None = self._new_agent()
        except BaseException as error:
            self._say(Mark.RAISED, self._reason_for(error))
            return
        self._say(Mark.READY, str(agent and agent.independent_episodes))
        specs = Specs.of(self._run.settings(WorldOptions), self._run.task)
        for indices in orders:
            for index, spec in specs.playable(lambda _: None, indices.start, indices.stop):
                try:
                    agent = agent or self._new_agent()
                    self._transcript.add(NEW_EPISODE)
                    play(agent, _TranscribedEpisode(spec, index, self._transcript))
                    self._transcript.add(Mark.ANSWERED)
                except BaseException as error:
                    agent = None
                    self._show_once(error)
                    self._say(Mark.RAISED, self._reason_for(error))

    def _new_agent(self) -> Pipeline:
        agent = whole_agent(self._run.parts, self._run.task)
        agent.warm_up()
        return agent

    def _say(self, mark: Mark, line: str) -> None:
        for entry in bytes([mark]) + line.encode(errors="replace") + b"\n":
            self._transcript.add(entry)

    def _show_once(self, error: BaseException) -> None:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        if (frame.filename, frame.lineno) not in self._shown and not isinstance(error, InputError):
            self._shown.add((frame.filename, frame.lineno))
            traceback.print_exception(error)

    def _reason_for(self, error: BaseException) -> str:
        """One line, with the place in the submission's own file."""
        if isinstance(error, InputError):
            return cause_of(error)
        error = (isinstance(error, AgentError) and error.__cause__) or error
        text = " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")
        files = {str(file) for part in self._run.parts for file in part.source_files()}
        own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in files]
        return f"{Path(own[-1].filename).name}, line {own[-1].lineno}: {text}" if own else text


def _orders_from(pipe: IO[bytes]) -> Iterator[Any]:
    with suppress(EOFError):
        while True:
            yield pickle.load(pipe)


def main() -> None:
    serve(os.getppid())
    gc.freeze()  # what is loaded so far is ours, and need not be collected in the submission's time
    orders = _orders_from(os.fdopen(os.dup(0), "rb"))
    with Path(os.devnull).open() as nothing:  # so that input() in a submission fails, and eats no order
        os.dup2(nothing.fileno(), 0)
    run, path = next(orders, None) or sys.exit()
    player = _Player(run, transcript := Transcript(path))
    with suppress(OSError):  # now no kill can leave it behind; Windows will not, while it is open
        path.unlink()
    event.register("numba:compile", player)
    transcript.add(Mark.LOADED)
    player.obey(orders)
