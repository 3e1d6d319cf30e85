"""Our data as standard messages, in pairs of plain functions. A malformed message raises an `InputError`.

In the frame `map` a tile is one metre, and y points up from the bottom of the level. Stamps are in nanoseconds.
"""

import json
import math
from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from geometry_msgs.msg import Point, PointStamped
from pydantic import TypeAdapter
from sensor_msgs.msg import Image, Joy, PointCloud2, PointField
from std_msgs.msg import Header, String

from mario_sim.agent import Overlay
from mario_sim.errors import InputError
from mario_sim.snapshot import BODY, Bodies, Snapshot
from mario_sim.tiles import TILE_PIXELS, Cell, Grid, Tile

FRAME = "map"

_SECOND = 10**9
_FARTHEST = 1e6
_OVERLAY = TypeAdapter(Overlay, config={"defer_build": True})
_FIELD_TYPES = {"f4": PointField.FLOAT32, "u1": PointField.UINT8, "i1": PointField.INT8, "i2": PointField.INT16}
# x, y and z are for viewers. The body follows them exactly as it is, with its x and y renamed.
_POINT = np.dtype([("x", "f4"), ("y", "f4"), ("z", "f4"), ("body", BODY)])
_POINT_FIELDS = [
    PointField(name=name, offset=offset, datatype=_FIELD_TYPES[dtype.str[1:]], count=1)
    for name, dtype, offset in [
        *((axis, np.dtype("f4"), 4 * number) for number, axis in enumerate("xyz")),
        *(
            (f"pixel_{name}" if name in ("x", "y") else name, dtype, 12 + offset)
            for name, (dtype, offset, *_) in (BODY.fields or {}).items()
        ),
    ]
]


class Timing(NamedTuple):
    """The rest of `world/status`: how the step that led to a snapshot was played."""

    keys: int = 0
    late: bool = False
    """No action came in time, so the keys were those of the step before."""
    real_time: bool = False
    deadline_misses: int = 0


def header_at(stamp: int) -> Header:
    return Header(stamp=Time(sec=stamp // _SECOND, nanosec=stamp % _SECOND), frame_id=FRAME)


def stamp_of(message: Any) -> int:
    stamp = message.header.stamp
    return stamp.sec * _SECOND + stamp.nanosec


def tiles_to_image(tiles: Grid, header: Header) -> Image:
    height, width = tiles.shape
    return Image(
        header=header, height=height, width=width, step=width, encoding="mono8", data=array("B", tiles.tobytes())
    )


def tiles_from_image(image: Image) -> Grid:
    tiles = np.array(image.data, np.uint8)
    if not 0 < len(tiles) == image.height * image.width or tiles.max() >= len(Tile):
        raise InputError("the image is not a grid of tile codes")
    return tiles.reshape(image.height, image.width)


def bodies_to_cloud(bodies: Bodies, height: int, header: Header) -> PointCloud2:
    points = np.zeros(len(bodies), _POINT)
    points["x"], points["y"], points["body"] = bodies["x"] / TILE_PIXELS, height - bodies["y"] / TILE_PIXELS, bodies
    return PointCloud2(
        header=header, height=1, width=len(points), fields=_POINT_FIELDS, point_step=_POINT.itemsize,
        row_step=points.nbytes, data=array("B", points.tobytes()), is_dense=True,
    )  # fmt: skip


def bodies_from_cloud(cloud: PointCloud2) -> Bodies:
    if not cloud.width or len(cloud.data) != cloud.width * _POINT.itemsize:
        raise InputError("the cloud is not a list of bodies")
    bodies = np.frombuffer(cloud.data, _POINT)["body"].copy()
    if not all(abs(value) < _FARTHEST for value in bodies[0].item()[:4]):
        raise InputError("Mario's position or speed is not a finite number")
    return bodies


def snapshot_to_status(snapshot: Snapshot, timing: Timing, header: Header) -> DiagnosticArray:
    facts = {
        **{
            name: getattr(snapshot, name)
            for name in ("task", "episode", "step", "frame", "height", "reward", "outcome")
        },
        "origin": "{} {}".format(*snapshot.origin),
        "goal": "{} {}".format(*snapshot.goal) if snapshot.goal else "",
        **{name: int(value) for name, value in zip(Timing._fields, timing, strict=True)},
    }
    values = [KeyValue(key=key, value=str(value)) for key, value in facts.items()]
    return DiagnosticArray(
        header=header, status=[DiagnosticStatus(name="world", message=snapshot.outcome, values=values)]
    )


def snapshot_to_messages(snapshot: Snapshot, timing: Timing, stamp: int) -> tuple[Image, PointCloud2, DiagnosticArray]:
    header = header_at(stamp)
    cloud = bodies_to_cloud(snapshot.bodies, snapshot.height, header)
    return tiles_to_image(snapshot.tiles, header), cloud, snapshot_to_status(snapshot, timing, header)


def _cell_in(text: str) -> Cell:
    column, row = text.split()
    return int(column), int(row)


def snapshot_from_messages(image: Image, cloud: PointCloud2, status: DiagnosticArray) -> tuple[Snapshot, Timing]:
    tiles, bodies = tiles_from_image(image), bodies_from_cloud(cloud)
    try:
        facts = {pair.key: pair.value for pair in status.status[0].values}
        episode, step, frame, height = (int(facts[name]) for name in ("episode", "step", "frame", "height"))
        goal = _cell_in(facts["goal"]) if facts["goal"] else None
        keys, late, real_time, misses = (int(facts[name]) for name in Timing._fields)
        snapshot = Snapshot(
            facts["task"], episode, step, frame, tiles, _cell_in(facts["origin"]), height, bodies, goal,
            float(facts["reward"]), facts["outcome"],
        )  # fmt: skip
    except (IndexError, KeyError, ValueError) as error:
        raise InputError(f"the status is malformed: {error!r}") from None
    if goal and not (0 <= goal[0] < image.width and 0 <= goal[1] < image.height):
        raise InputError("the goal is outside the level")
    return snapshot, Timing(keys, bool(late), bool(real_time), misses)


def keys_to_joy(keys: int, header: Header) -> Joy:
    """The buttons are left, right, jump and speed."""
    return Joy(header=header, buttons=[keys >> bit & 1 for bit in range(4)])


def keys_from_joy(joy: Joy) -> int:
    if len(joy.buttons) != 4 or not set(joy.buttons) <= {0, 1}:
        raise InputError("it needs four buttons of 0 or 1: left, right, jump, speed")
    if not all(map(math.isfinite, joy.axes)):
        raise InputError("an axis is NaN or infinite")
    return sum(button << bit for bit, button in enumerate(joy.buttons))


def pixels_to_point(x: float, y: float, height: int, z: float = 0.0) -> Point:
    return Point(x=x / TILE_PIXELS, y=height - y / TILE_PIXELS, z=z)


def cell_to_point(cell: Cell, height: int, z: float = 0.0) -> Point:
    return Point(x=cell[0] + 0.5, y=height - cell[1] - 0.5, z=z)


def cell_from_point(point: Point, height: int) -> Cell | None:
    """None for a point that is NaN, or absurdly far away."""
    if not (abs(point.x) < _FARTHEST and abs(point.y) < _FARTHEST):
        return None
    return math.floor(point.x), height - 1 - math.floor(point.y)


def cell_to_stamped(cell: Cell | None, height: int, header: Header) -> PointStamped:
    """NaN stands for no cell. `cell_from_point` is the inverse."""
    return PointStamped(header=header, point=cell_to_point(cell, height) if cell else Point(x=math.nan, y=math.nan))


def spec_to_string(spec_json: str, episode: int) -> String:
    return String(data=f'{{"episode": {episode}, {spec_json[1:]}')


def spec_from_string(message: String) -> tuple[str, int]:
    """The text for `EpisodeSpec.from_json`, and the number of its episode."""
    try:
        facts = json.loads(message.data)
        episode = int(facts.pop("episode"))
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"the episode's spec is damaged: {error!r}") from None
    return json.dumps(facts), episode


def overlay_to_string(overlay: Overlay, parts: Sequence[str], episode: int, frame: int) -> String:
    return String(
        data=json.dumps({"episode": episode, "frame": frame, **{name: getattr(overlay, name) for name in parts}})
    )


def overlay_from_string(message: String) -> tuple[int, int, dict[str, Any]]:
    """The episode, the frame from which they hold, and some parts of an `Overlay`."""
    try:
        facts = json.loads(message.data)
        overlay = _OVERLAY.validate_python({name: facts[name] for name in Overlay._fields if name in facts})
        return (
            facts["episode"],
            facts["frame"],
            {name: part for name, part in overlay._asdict().items() if name in facts},
        )
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"the overlay is malformed: {error!r:.100}") from None


def failure_to_diagnostics(node: str, failure: str, header: Header) -> DiagnosticArray:
    """A named failure, or "" once it is over."""
    level = DiagnosticStatus.WARN if failure else DiagnosticStatus.OK
    return DiagnosticArray(header=header, status=[DiagnosticStatus(level=level, name=node, message=failure or "ok")])
