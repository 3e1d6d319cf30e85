"""Where a timeline goes: to an open viewer, or to a file."""

from collections import deque
from datetime import timedelta
from pathlib import Path
from typing import Any

import rerun

from mario_sim.physics import FRAMES_PER_SECOND
from mario_sim.storage import replacing
from mario_sim.viewer.application import Application

TIMELINE = "game_time"

_HALVING_BYTES = 8_000_000
"""After each so many bytes of pictures, a file keeps half as many of the rest."""
_PICTURES_BEFORE_A_DEATH = 25


class Stream:
    """A frame counts from the start of the run. What is logged at None holds at all times."""

    def __init__(self, batch_seconds: float) -> None:
        batching = rerun.ChunkBatcherConfig(flush_tick=timedelta(seconds=batch_seconds))
        self._stream = rerun.RecordingStream("infinite_mario", batcher_config=batching)
        self._stream.set_log_time_enabled(False)

    def lay_out(self, blueprint: Any) -> None:
        self._stream.send_blueprint(blueprint)

    def log(self, frame: int | None, path: str, *things: Any) -> None:
        if frame is not None:
            self._stream.set_time(TIMELINE, duration=frame / FRAMES_PER_SECOND)
        self._stream.log(path, *things, static=frame is None)

    def log_picture(self, frame: int, png: bytes, outcome: str) -> None:
        picture = rerun.EncodedImage(contents=png, media_type="image/png", magnification_filter="nearest")
        self.log(frame, "game", picture)

    def close(self, is_kept: bool) -> None:
        self._stream.disconnect()


class LiveStream(Stream):
    """The run goes on if the viewer is closed."""

    def __init__(self) -> None:
        self._application = Application()
        super().__init__(batch_seconds=0.5 / FRAMES_PER_SECOND)
        self._stream.connect_grpc(self._application.url)

    def log(self, frame: int | None, path: str, *things: Any) -> None:
        if self._application.is_open:
            super().log(frame, path, *things)


class FileStream(Stream):
    """It is gathered in memory and written from here, since Rerun's own writer can hang on a full disk."""

    def __init__(self, path: Path) -> None:
        super().__init__(batch_seconds=10)  # every batch has a header, which outweighs a few steps
        self._path, self._bytes = path, rerun.binary_stream(self._stream)
        self._picture_bytes = self._since = 0
        self._skipped = deque[tuple[int, bytes]](maxlen=_PICTURES_BEFORE_A_DEATH)

    def log_picture(self, frame: int, png: bytes, outcome: str) -> None:
        """Pictures are most of a file, so they thin out, but for the last ones before a death."""
        self._since += 1
        if outcome == "playing" and self._since < 2 ** (self._picture_bytes // _HALVING_BYTES):
            self._skipped.append((frame, png))
            return
        for earlier, skipped in self._skipped if outcome == "dead" else ():
            super().log_picture(earlier, skipped, "playing")
        super().log_picture(frame, png, outcome)
        if outcome != "playing":
            self._skipped.clear()
        self._since, self._picture_bytes = 0, self._picture_bytes + len(png)

    def close(self, is_kept: bool) -> None:
        if is_kept:
            with replacing(self._path) as file:
                file.write(self._bytes.read() or b"")
        super().close(is_kept)
