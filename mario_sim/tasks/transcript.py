"""The actions of graded episodes, passed through shared memory, so that they outlast the process that played them."""

import mmap
import time
from pathlib import Path

NEW_EPISODE = 255
"""It comes before each episode's actions, which are their indices."""

_COUNT_BYTES = 16
_RING_BYTES = 1 << 18
_WRITTEN, _TAKEN = 0, 1


class Transcript:
    """A ring in a file, for one writer and one reader. Writing makes no system call, so a step barely pays for it."""

    def __init__(self, path: Path) -> None:
        with path.open("r+b") as file:
            self._memory = mmap.mmap(file.fileno(), _COUNT_BYTES + _RING_BYTES)
        with memoryview(self._memory) as view:
            self._counts, self._ring = view[:_COUNT_BYTES].cast("Q"), view[_COUNT_BYTES:]

    @classmethod
    def create(cls, path: Path) -> "Transcript":
        with path.open("wb") as file:
            file.truncate(_COUNT_BYTES + _RING_BYTES)
        return cls(path)

    def add(self, entry: int) -> None:
        """It waits while the ring is full."""
        counts = self._counts
        written = counts[_WRITTEN]
        while written - counts[_TAKEN] >= _RING_BYTES:
            time.sleep(0.01)
        self._ring[written % _RING_BYTES] = entry
        counts[_WRITTEN] = written + 1

    def take(self) -> bytes:
        """Entries that have not been taken yet. It is empty only if there are none."""
        taken = self._counts[_TAKEN]
        start = taken % _RING_BYTES
        entries = bytes(self._ring[start : start + self._counts[_WRITTEN] - taken])
        self._counts[_TAKEN] = taken + len(entries)
        return entries

    def close(self) -> None:
        self._counts.release()
        self._ring.release()
        self._memory.close()
