"""Level files that could not be played. They do not stop the others, and the run does not end as a success."""

import sys

from mario_sim.errors import InputError


class SkippedLevels:
    def __init__(self) -> None:
        self._causes: set[str] = set()

    def report(self, cause: str) -> None:
        if cause not in self._causes:
            self._causes.add(cause)
            print(f"skipped {' '.join(cause.splitlines())}", file=sys.stderr, flush=True)

    def refuse_any(self) -> None:
        if count := len(self._causes):
            raise InputError(f"{count} level file{'s were' if count > 1 else ' was'} skipped")
