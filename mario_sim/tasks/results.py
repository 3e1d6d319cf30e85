"""The results of episodes: the file that holds them, and the line that sums them up."""

import json
from collections import Counter
from pathlib import Path
from statistics import median
from typing import IO, Any

from mario_sim.physics import FRAMES_PER_SECOND
from mario_sim.storage import check_writable

FORMAT = 2

Result = dict[str, Any]
"""See `Episode.result`."""


class ResultsFile:
    """A JSON line for each episode, flushed as it ends. An older file is replaced only once there is a result."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._file: IO[str] | None = None

    def __enter__(self) -> "ResultsFile":
        if self._path:
            check_writable(self._path)
        return self

    def add(self, result: Result) -> None:
        if self._path:
            self._file = self._file or self._path.open("w", encoding="utf-8", buffering=1)
            self._file.write(json.dumps(result) + "\n")

    def __exit__(self, *_: object) -> None:
        if self._file:
            self._file.close()


class Tally:
    def __init__(self) -> None:
        self.outcomes: Counter[str] = Counter()
        self._total_return = 0.0
        self._winning_frames: list[int] = []
        self._times_par: list[float] = []
        self._last: Result = {}

    def add(self, result: Result) -> None:
        self._last = result
        self.outcomes[result["outcome"]] += 1
        self._total_return += result["return"]
        won = result["outcome"] == "won"
        if won:
            self._winning_frames.append(result["frames"])
        if "par" in result:
            self._times_par.append(result["frames"] / result["par"] if won else float("inf"))

    def __str__(self) -> str:
        count, last = self.outcomes.total(), self._last
        if count == 1:
            seconds = last["frames"] / FRAMES_PER_SECOND
            return f"{last['outcome']} after {seconds:.2f} s ({last['frames']} frames), return {last['return']:.2f}"
        parts = [f"won {self.outcomes['won']} of {count} ({self.outcomes['won'] / max(count, 1):.1%})"]
        parts += [f"{self.outcomes[outcome]} {outcome}" for outcome in ("dead", "timeout") if self.outcomes[outcome]]
        if self._winning_frames:
            parts.append(f"median win in {median(self._winning_frames) / FRAMES_PER_SECOND:.2f} s")
        if self._times_par:
            parts.append(f"median {median(self._times_par):.2f} times par")
        return ", ".join([*parts, f"mean return {self._total_return / max(count, 1):.2f}"])
