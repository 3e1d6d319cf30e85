"""Shapes for rviz. Many alike go into one marker, which is twenty times cheaper than a marker each."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from geometry_msgs.msg import Point, Vector3
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from mario_sim.agent import Overlay
from mario_sim.drawing.palette import KIND_LETTERS, TILE_LETTERS, chance_letter, colour_of
from mario_sim.ros.wire import cell_to_point, pixels_to_point
from mario_sim.snapshot import Snapshot
from mario_sim.tiles import Cell, Grid, Tile

_TALL_KINDS = ("red_koopa", "green_koopa", "big_mario", "fiery_mario")


@cache
def _colour(letter: str, opacity: float = 1.0) -> ColorRGBA:
    red, green, blue = (part / 255 for part in colour_of(letter))
    return ColorRGBA(r=red, g=green, b=blue, a=opacity)


def shapes(
    header: Header, name: str, kind: int, size: float, points: Sequence[Point], letters: Iterable[str], number: int = 0
) -> Marker:
    """One marker, with a colour for each point. With no points it removes the marker."""
    marker = Marker(header=header, ns=name, id=number, type=kind, action=Marker.ADD if points else Marker.DELETE)
    lines = kind in (Marker.LINE_LIST, Marker.LINE_STRIP)
    marker.scale = Vector3(x=size) if lines else Vector3(x=size, y=size, z=size)
    marker.points, marker.colors, marker.color = list(points), [_colour(letter) for letter in letters], _colour("w")
    return marker


def tile_markers(header: Header, tiles: Grid, left: int, number: int) -> list[Marker]:
    """Some columns of a level: whole cubes, and smaller ones for what does not fill its cell."""
    small = (tiles == Tile.COIN) | (tiles == Tile.HIDDEN_BLOCK)
    markers = []
    for name, size, chosen in (("tiles", 0.96, (tiles != Tile.AIR) & ~small), ("coins", 0.45, small)):
        points = [cell_to_point((left + column, row), len(tiles), -0.5) for row, column in np.argwhere(chosen).tolist()]
        letters = (TILE_LETTERS[tile] for tile in tiles[chosen])
        markers.append(shapes(header, name, Marker.CUBE_LIST, size, points, letters, number))
    return markers


def backdrop_marker(header: Header, width: int, height: int) -> Marker:
    """rviz's Publish Point can only be clicked on something, so the air needs something behind it."""
    marker = Marker(header=header, ns="backdrop", type=Marker.CUBE, color=_colour("k"))
    marker.pose.position, marker.scale = (
        Point(x=width / 2, y=height / 2, z=-1.6),
        Vector3(x=float(width), y=float(height), z=0.1),
    )
    return marker


def body_marker(header: Header, bodies: Iterable[tuple[str, float, float]], height: int) -> Marker:
    """A ball for each kind, x and y, and a second on top of it for a tall one."""
    balls = [(kind, x, y - rise) for kind, x, y in bodies for rise in ((6, 18) if kind in _TALL_KINDS else (6,))]
    points = [pixels_to_point(x, y, height, 1.0) for _, x, y in balls]
    return shapes(header, "bodies", Marker.SPHERE_LIST, 0.9, points, (KIND_LETTERS[kind] for kind, _, _ in balls))


def goal_marker(header: Header, goal: Cell | None, height: int) -> Marker:
    """A pennant on a pole."""
    corners = (-0.4, -0.5), (-0.2, -0.5), (-0.3, 1.2), (-0.35, 0.2), (0.9, 0.7), (-0.35, 1.2)
    points = [cell_to_point((goal[0] + x, goal[1] - y), height, 0.5) for x, y in corners] if goal else []  # type: ignore[arg-type]
    return shapes(header, "goal", Marker.TRIANGLE_LIST, 1.0, points, "wwwggg"[: len(points)])


def overlay_markers(overlay: Overlay, parts: Sequence[str], snapshot: Snapshot, header: Header) -> MarkerArray:
    height, (x, y) = snapshot.height, snapshot.bodies[0].item()[:2]
    waypoints = [cell_to_point(cell, height, 0.6) for cell in overlay.plan]
    letters = [chance_letter(chance) for _, chance in overlay.steps]
    ends = [end for step in pairwise([pixels_to_point(x, y - 6, height, 0.6), *waypoints]) for end in step]
    objects = [pixels_to_point(*point, height, -0.8) for point in overlay.objects]
    chosen = [pixels_to_point(*overlay.chosen, height, -0.7)] if overlay.chosen else []
    label = Marker(header=header, ns="label", type=Marker.TEXT_VIEW_FACING, text=overlay.label, color=_colour("w"))
    label.action = Marker.ADD if overlay.label else Marker.DELETE
    label.pose.position, label.scale.z = pixels_to_point(x, y - 40, height, 2.0), 0.8
    showing = [
        (
            "plan",
            shapes(header, "plan", Marker.LINE_LIST, 0.14, ends, (letter for letter in letters for _ in range(2))),
        ),
        ("plan", shapes(header, "waypoints", Marker.SPHERE_LIST, 0.5, waypoints, letters)),
        ("objects", shapes(header, "objects", Marker.CUBE_LIST, 1.2, objects, "w" * len(objects))),
        ("chosen", shapes(header, "chosen", Marker.CUBE_LIST, 1.45, chosen, "r" * len(chosen))),
        ("label", label),
    ]
    return MarkerArray(markers=[marker for part, marker in showing if part in parts])
