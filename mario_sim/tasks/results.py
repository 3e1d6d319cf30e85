"""The file that holds the results of episodes, a JSON line for each."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from mario_sim.errors import InputError
from mario_sim.storage import check_format, naming

FORMAT = 2
NOBODY: Mapping[str, Any] = {"agent": None, "settings": {}, "weights": None, "code": None}
"""What a result says of who played, where that is not known."""

Result = dict[str, Any]
"""See `Episode.result`."""

_LINE_START = b'{"format": '
_MOST_LINE_BYTES = 200_000_000
_MOST_FIGURE = 1e300  # JSON as Python reads it also has NaN, and whole numbers of any size
_ESSENTIAL = {"id": int, "task": str, "outcome": str, "frames": int, "steps": int, "return": int | float, "keys": str}


def as_json(value: Any) -> Any:
    """As it will be read back."""
    return json.loads(json.dumps(value, default=str, skipkeys=True))


class ResultsFile:
    """Each line is flushed as it is added. Whatever is past the first `kept` bytes goes only once there is a result."""

    def __init__(self, path: Path | None, player: Mapping[str, Any] = NOBODY, kept: int = 0) -> None:
        self._path, self._player, self._kept = path, player, kept
        self._file: IO[bytes] | None = None

    def __enter__(self) -> "ResultsFile":
        return self

    def add(self, result: Result) -> None:
        if not self._path:
            return
        with naming(self._path):
            if not self._file:
                if self._kept:
                    os.truncate(self._path, self._kept)
                self._file = self._path.open("ab" if self._kept else "wb")
            self._file.write(json.dumps({"format": FORMAT, **self._player, **result}).encode() + b"\n")
            self._file.flush()

    def __exit__(self, *_: object) -> None:
        if self._file:
            with suppress(OSError):  # only a line that `add` has already failed to write can be left
                self._file.close()


class ResultsReader:
    """Of any format up to ours. A last line that a kill cut short is left out."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.line = self.whole_bytes = 0
        """The number of the latest line, and where it ends."""
        self.is_cut_short = self.lacks_line_end = False

    def __iter__(self) -> Iterator[Result]:
        with self.path.open("rb") as file:
            for self.line, text in enumerate(iter(lambda: file.readline(_MOST_LINE_BYTES), b""), 1):
                if text.strip():
                    if (result := self._parsed(text)) is None:
                        return
                    self.lacks_line_end = not text.endswith(b"\n")
                    yield result
                self.whole_bytes += len(text)

    @property
    def place(self) -> str:
        return f"{self.path}, line {self.line}"

    def _parsed(self, text: bytes) -> Result | None:
        try:
            result = json.loads(text)
        except (ValueError, RecursionError):
            self.is_cut_short = not text.endswith(b"\n") and _LINE_START.startswith(text[: len(_LINE_START)])
            if self.is_cut_short and len(text) < _MOST_LINE_BYTES:
                return None
            result = None
        if not isinstance(result, dict) or "format" not in result:
            raise InputError(f"{self.place} is not a result")
        for key in ("format", "id", "frames", "steps"):  # a data frame may have written 48 back as 48.0
            if isinstance(result.get(key), float) and result[key].is_integer():
                result[key] = int(result[key])
        check_format(self.place, result["format"], FORMAT)
        wrong = [key for key, kind in _ESSENTIAL.items() if not isinstance(result.get(key), kind)]
        if wrong := wrong or [key for key in ("frames", "return") if not abs(result[key]) < _MOST_FIGURE]:
            raise InputError(f"{self.place} has no valid '{wrong[0]}'")
        return result
