"""A snapshot as its three standard messages, already serialised.

rclpy builds a Python object for every field of a message, which for these three costs several times what a whole step
does. So they are packed straight into CDR, ROS's wire format, and a test holds that equal to rclpy's own.
"""

from struct import Struct
from struct import error as StructError
from typing import NamedTuple

import numpy as np

from mario_sim.errors import InputError
from mario_sim.snapshot import BODY, Bodies, Snapshot
from mario_sim.tasks import BUILT_IN
from mario_sim.tiles import FARTHEST, TILE_PIXELS, Cell, Grid, Tile

FRAME = "map"

_LITTLE_ENDIAN = b"\x00\x01\x00\x00"
_STAMP, _COUNT = Struct("<iI"), Struct("<I")
_SECOND = 10**9

# x, y and z are for viewers. The body follows them exactly as it is, with its x and y renamed.
_POINT = np.dtype([("x", "f4"), ("y", "f4"), ("z", "f4"), ("body", BODY)])
_FIELD_TYPES = {"i1": 1, "u1": 2, "i2": 3, "f4": 7}  # sensor_msgs/PointField's


class Timing(NamedTuple):
    """The rest of `world/status`: how the step that led to a snapshot was played."""

    keys: int = 0
    late: bool = False
    """No action came in time, so the keys were those of the step before."""
    real_time: bool = False
    deadline_misses: int = 0


def _sequence(data: bytes) -> bytes:
    """Its length, and padding up to whatever follows: everything here is aligned to four bytes."""
    return _COUNT.pack(len(data)) + data + bytes(-len(data) % 4)


def _string(text: str) -> bytes:
    return _sequence(text.encode() + b"\0")


def _counts(*numbers: int) -> bytes:
    """Also for a lone byte or flag, which has three bytes of padding after it."""
    return b"".join(map(_COUNT.pack, numbers))


def _point_fields() -> bytes:
    fields = [(axis, "f4", 4 * number) for number, axis in enumerate("xyz")]
    for name, (dtype, offset, *_) in (BODY.fields or {}).items():
        fields.append((f"pixel_{name}" if name in ("x", "y") else name, dtype.str[1:], 12 + offset))
    return _counts(len(fields)) + b"".join(
        _string(name) + _counts(at, _FIELD_TYPES[kind], 1) for name, kind, at in fields
    )


_FRAME_ID, _POINT_FIELDS = _string(FRAME), _point_fields()
_MONO8 = _string("mono8")  # whose padding is also is_bigendian
_STATUS_NAME = _counts(1, 0) + _string("world")  # one status, of level OK
_FACTS = ("task", "episode", "step", "frame", "height", "reward", "outcome")
_KEYS = [_string(key) for key in (*_FACTS, "origin", "goal", *Timing._fields, "exit")]


def pack_snapshot(snapshot: Snapshot, timing: Timing, stamp: int) -> tuple[bytes, bytes, bytes]:
    """A sensor_msgs/Image, a sensor_msgs/PointCloud2 and a diagnostic_msgs/DiagnosticArray."""
    header = _LITTLE_ENDIAN + _STAMP.pack(*divmod(stamp, _SECOND)) + _FRAME_ID
    (height, width), bodies = snapshot.tiles.shape, snapshot.bodies
    image = header + _counts(height, width) + _MONO8 + _counts(width) + _sequence(snapshot.tiles.tobytes())

    points = np.zeros(len(bodies), _POINT)
    points["x"], points["y"] = bodies["x"] / TILE_PIXELS, snapshot.height - bodies["y"] / TILE_PIXELS
    points["body"] = bodies
    layout = _counts(1, len(points)) + _POINT_FIELDS + _counts(0, _POINT.itemsize, points.nbytes)
    cloud = header + layout + _sequence(points.tobytes()) + _counts(True)

    cells = ("{} {}".format(*cell) if cell else "" for cell in (snapshot.origin, snapshot.goal))
    exit = "" if snapshot.exit is None else snapshot.exit
    values = (*(getattr(snapshot, name) for name in _FACTS), *cells, *map(int, timing), exit)
    pairs = b"".join([key + _string(str(value)) for key, value in zip(_KEYS, values, strict=True)])
    return image, cloud, header + _STATUS_NAME + _string(snapshot.outcome) + _string("") + _counts(len(_KEYS)) + pairs


def packed_stamp(message: bytes) -> int:
    """Of any serialised message that starts with a header, in nanoseconds."""
    seconds, nanoseconds = _STAMP.unpack_from(message.ljust(12), 4)
    return seconds * _SECOND + nanoseconds


class _Cursor:
    def __init__(self, message: bytes) -> None:
        self._message, self._at = message, 12
        self.sequence()  # the frame

    def count(self) -> int:
        self._at = at = (self._at + 3 & ~3) + 4
        return _COUNT.unpack_from(self._message, at - 4)[0]

    def sequence(self) -> bytes:
        length = self.count()
        self._at += length
        return self._message[self._at - length : self._at]

    def skip_byte(self) -> None:
        self._at += 1

    def string(self) -> str:
        return self.sequence()[:-1].decode()


def _tiles_in(image: _Cursor) -> Grid:
    height, width, _ = image.count(), image.count(), image.sequence()
    image.skip_byte()
    image.count()
    tiles = np.frombuffer(image.sequence(), np.uint8).reshape(height, width).copy()
    if tiles.max() >= len(Tile):
        raise ValueError("unknown tile")
    return tiles


def _bodies_in(cloud: bytes) -> Bodies:
    """The points are a cloud's last field, but for one flag, so there is no need to walk through the others."""
    cursor = _Cursor(cloud)
    length = cursor.count() * cursor.count() * _POINT.itemsize
    start = cloud.index(_counts(_POINT.itemsize, length, length)) + 12
    bodies = np.frombuffer(cloud[start : start + length], _POINT)["body"].copy()
    if not all(abs(value) < FARTHEST for value in bodies[0].item()[:4]):
        raise ValueError("Mario's position or speed is not finite")
    return bodies


def _facts_in(status: _Cursor) -> dict[str, str]:
    status.count()
    status.skip_byte()
    for _ in ("name", "message", "hardware_id"):
        status.sequence()
    return {status.string(): status.string() for _ in range(status.count())}


def _cell_in(text: str) -> Cell:
    column, row = text.split()
    return int(column), int(row)


def unpack_snapshot(image: bytes, cloud: bytes, status: bytes) -> tuple[Snapshot, Timing]:
    try:
        tiles, bodies, facts = _tiles_in(_Cursor(image)), _bodies_in(cloud), _facts_in(_Cursor(status))
        episode, step, frame, height = (int(facts[name]) for name in ("episode", "step", "frame", "height"))
        keys, late, real_time, misses = (int(facts[name]) for name in Timing._fields)
        goal = _cell_in(facts["goal"]) if facts["goal"] else None
        may_be_unseen = facts["task"] not in BUILT_IN  # our own tasks with a goal show the whole level
        if goal and not (may_be_unseen or (0 <= goal[0] < tiles.shape[1] and 0 <= goal[1] < len(tiles))):
            raise ValueError("the goal is outside the level")
        where = tiles, _cell_in(facts["origin"]), height, bodies, goal
        rest = float(facts["reward"]), facts["outcome"], int(facts["exit"]) if facts.get("exit") else None
        snapshot = Snapshot(facts["task"], episode, step, frame, *where, *rest)
    except (IndexError, KeyError, StructError, ValueError) as error:
        raise InputError(f"the snapshot is malformed: {error!r}") from None
    return snapshot, Timing(keys, bool(late), bool(real_time), misses)
