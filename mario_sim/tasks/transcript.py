"""The actions of graded episodes, passed through shared memory, so that they outlast the process that played them."""

import mmap
from pathlib import Path

NEW_EPISODE = 255
"""It comes before each episode's actions, which are their indices."""

_COUNT_BYTES = 8
_RING_BYTES = 1 << 24


class Transcript:
    """A ring in a file, for one writer and one reader. Writing makes no system call, so a step barely pays for it."""

    def __init__(self, path: Path) -> None:
        with path.open("r+b") as file:
            self._memory = mmap.mmap(file.fileno(), _COUNT_BYTES + _RING_BYTES)
        with memoryview(self._memory) as view:
            self._written, self._ring = view[:_COUNT_BYTES].cast("Q"), view[_COUNT_BYTES:]
        self._taken = 0

    @classmethod
    def create(cls, path: Path) -> "Transcript":
        with path.open("wb") as file:
            file.truncate(_COUNT_BYTES + _RING_BYTES)
        return cls(path)

    def add(self, entry: int) -> None:
        count = self._written[0]
        self._ring[count % _RING_BYTES] = entry
        self._written[0] = count + 1

    def take(self) -> bytes:
        """Entries that have not been taken yet. It is empty only if there are none."""
        start = self._taken % _RING_BYTES
        entries = bytes(self._ring[start : start + self._written[0] - self._taken])
        self._taken += len(entries)
        return entries

    def close(self) -> None:
        self._written.release()
        self._ring.release()
        self._memory.close()
