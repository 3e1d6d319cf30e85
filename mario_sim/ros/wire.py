"""All but snapshots as standard messages, in pairs of plain functions.

A malformed message raises an `InputError`.
In the frame `map` a tile is one metre, and y points up from the bottom of the level. Stamps are in nanoseconds.
"""

import json
import math
import operator
from collections.abc import Sequence
from typing import Any

from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from geometry_msgs.msg import Point, PointStamped
from pydantic import TypeAdapter
from sensor_msgs.msg import Joy
from std_msgs.msg import Header, String

from mario_sim.agent import Overlay
from mario_sim.errors import InputError
from mario_sim.ros.snapshot_codec import FRAME
from mario_sim.tiles import FARTHEST, TILE_PIXELS, Cell

_SECOND = 10**9
_OVERLAY = TypeAdapter(Overlay, config={"defer_build": True})


def header_at(stamp: int) -> Header:
    return Header(stamp=Time(sec=stamp // _SECOND, nanosec=stamp % _SECOND), frame_id=FRAME)


def stamp_of(message: Any) -> int:
    stamp = message.header.stamp
    return stamp.sec * _SECOND + stamp.nanosec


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
    if not (abs(point.x) < FARTHEST and abs(point.y) < FARTHEST):
        return None
    return math.floor(point.x), height - 1 - math.floor(point.y)


def cell_to_stamped(cell: Cell | None, height: int, header: Header) -> PointStamped:
    """NaN stands for no cell. `cell_from_point` is the inverse."""
    return PointStamped(header=header, point=cell_to_point(cell, height) if cell else Point(x=math.nan, y=math.nan))


def spec_to_string(facts: dict[str, Any], episode: int) -> String:
    return String(data=json.dumps({"episode": episode, **facts}))


def spec_from_string(message: String) -> tuple[dict[str, Any], int]:
    """The facts for `EpisodeSpec.from_facts`, and the number of its episode."""
    try:
        facts = json.loads(message.data)
        return facts, int(facts.pop("episode"))
    except (AttributeError, KeyError, TypeError, ValueError, OverflowError, RecursionError) as error:
        raise InputError(f"the episode's spec is damaged: {error!r:.100}") from None


def overlay_to_string(overlay: Overlay, parts: Sequence[str], episode: int, frame: int) -> String:
    return String(
        data=json.dumps(
            {"episode": episode, "frame": frame, **{name: getattr(overlay, name) for name in parts}}, default=float
        )
    )


def overlay_from_string(message: String) -> tuple[int, int, dict[str, Any]]:
    """The episode, the frame from which they hold, and some parts of an `Overlay`."""
    try:
        facts = json.loads(message.data)
        overlay = _OVERLAY.validate_python({name: facts[name] for name in Overlay._fields if name in facts})
        parts = {name: part for name, part in overlay._asdict().items() if name in facts}
        points = *overlay.plan, *overlay.objects, overlay.chosen or (), overlay.chances
        if not all(abs(value) < FARTHEST for point in points for value in point):
            raise ValueError("a number is not finite, or is absurdly large")
        return operator.index(facts["episode"]), operator.index(facts["frame"]), parts
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise InputError(f"the overlay is malformed: {error!r:.100}") from None


def failure_to_diagnostics(node: str, failure: str, header: Header, cause: str = "") -> DiagnosticArray:
    """A named failure, or "" once it is over."""
    return report_to_diagnostics(node, failure or "ok", not failure, header, {"cause": cause} if cause else {})


def report_to_diagnostics(
    name: str, message: str, is_ok: bool, header: Header, facts: dict[str, Any]
) -> DiagnosticArray:
    level = DiagnosticStatus.OK if is_ok else DiagnosticStatus.WARN
    values = [KeyValue(key=key, value=str(value)) for key, value in facts.items()]
    return DiagnosticArray(
        header=header, status=[DiagnosticStatus(level=level, name=name, message=message, values=values)]
    )
