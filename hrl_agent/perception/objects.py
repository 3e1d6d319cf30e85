"""The objects in a view. Each class of object has its own range of inclusion."""

from enum import IntEnum
from typing import Any, TypeAlias

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from hrl_agent.perception.view import BLOCKS, View, is_pit, mario_height, seen_at
from mario_sim.bearings import cell_of
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind
from mario_sim.tasks.competition_constants import VIEW_COLUMNS, Seen


class ObjectClass(IntEnum):
    MONSTER = 0
    COIN = 1  # and power-ups
    BLOCK = 2
    PLATFORM = 3
    PIT = 4
    PIPE = 5  # and any other wall in Mario's way


OBJECT = np.dtype(
    [
        ("x", "f4"),  # the middle of its foot, in pixels; for a platform, pit or pipe, its point nearest to Mario
        ("y", "f4"),
        ("vx", "f4"),
        ("vy", "f4"),
        ("group", "i2"),  # its ObjectClass
        ("kind", "i2"),  # a sprite's Kind, or _NO_KIND
        ("tile", "i2"),  # the Seen code of anything else
        ("extent", "i2"),  # a platform's or a pit's width, or a pipe's height, in tiles
        ("is_sprite", "?"),
        ("winged", "?"),
    ],
    align=True,
)
Object: TypeAlias = Any
Objects = NDArray[np.void]
Ranges = NDArray[np.float32]
"""By [class, direction]: how many tiles behind, ahead of, above and below Mario's feet an object is included."""

MOST_OBJECTS = 48
NO_OBJECT = -1

_NO_KIND = -1


@inlined
def _in_range(view: View, ranges: Ranges, group: ObjectClass, x: float, y: float) -> bool:
    across, down = (x - view.bodies[0].x) / 16, (y - view.bodies[0].y) / 16
    row = group.value
    return -ranges[row, 0] <= across <= ranges[row, 1] and -ranges[row, 2] <= down <= ranges[row, 3]


@inlined
def add_object(
    view: View,
    ranges: Ranges,
    objects: Objects,
    count: int,
    group: ObjectClass,
    tile: int,
    x: float,
    y: float,
    extent: int,
) -> int:
    if count == len(objects) or not _in_range(view, ranges, group, x, y):
        return count
    found = objects[count]
    found.group, found.tile, found.x, found.y, found.extent = group.value, tile, x, y, extent
    found.kind, found.vx, found.vy = _NO_KIND, 0, 0
    found.is_sprite = found.winged = False
    return count + 1


@inlined
def is_in_play(view: View, index: int) -> bool:
    """Not a fireball, nor a walker that is squashed (it stands still) or knocked out (it flies at just 2 a frame)."""
    body = view.bodies[index]
    squashed = body.vx == 0 and body.vy == 0
    return body.kind != Kind.FIREBALL and not (body.kind <= Kind.SPIKY and (squashed or abs(abs(body.vx) - 2) < 0.01))


@internal
def _find_sprites(view: View, ranges: Ranges, objects: Objects, count: int) -> int:
    for index in range(1, view.count):
        body = view.bodies[index]
        if not is_in_play(view, index):
            continue
        group = ObjectClass.COIN if body.kind == Kind.MUSHROOM or body.kind == Kind.FLOWER else ObjectClass.MONSTER
        if add_object(view, ranges, objects, count, group, Seen.EMPTY.value, body.x, body.y, 1) > count:
            found = objects[count]
            found.kind, found.vx, found.vy = body.kind, body.vx, body.vy
            found.is_sprite, found.winged = True, body.winged
            count += 1
    return count


@internal
def _find_pit(view: View, ranges: Ranges, objects: Objects, count: int, way: int) -> int:
    """The nearest on one side. One that Mario is over belongs to the right side."""
    mario = view.bodies[0]
    here = cell_of(mario.x)
    if way < 0 and is_pit(view, here):
        return count
    for away in range(int(ranges[ObjectClass.PIT.value, (way + 1) // 2]) + 2):
        if is_pit(view, here + way * away):
            width = 1
            while width < 8 and is_pit(view, here + way * (away + width)):
                width += 1
            x = 16.0 * (here + way * away) + 8 - 8 * way if away else mario.x
            return add_object(view, ranges, objects, count, ObjectClass.PIT, Seen.EMPTY.value, x, mario.y, width)
    return count


@internal
def _find_pipe(view: View, ranges: Ranges, objects: Objects, count: int, way: int) -> int:
    """The nearest wall on one side that Mario would walk into."""
    mario = view.bodies[0]
    feet, head = cell_of(mario.y), cell_of(mario.y - mario_height(view))
    for away in range(1, int(ranges[ObjectClass.PIPE.value, (way + 1) // 2]) + 2):
        column = cell_of(mario.x) + way * away
        if BLOCKS[seen_at(view, column, feet)] or BLOCKS[seen_at(view, column, head)]:
            top = head if BLOCKS[seen_at(view, column, head)] else feet
            while top > feet - 6 and BLOCKS[seen_at(view, column, top - 1)]:
                top -= 1
            x = 16.0 * column + 8 - 8 * way
            return add_object(
                view, ranges, objects, count, ObjectClass.PIPE, Seen.PIPE.value, x, 16.0 * top - 1, feet - top + 1
            )
    return count


@internal
def _find_tiles(view: View, ranges: Ranges, objects: Objects, count: int) -> int:
    for across in range(VIEW_COLUMNS):
        rows = np.int64(view.features[across])
        while rows:
            down, rows = trailing_zeros(rows), rows & rows - 1
            seen = view.tiles[down, across]
            x, y = 16.0 * (view.left + across) + 8, 16.0 * (view.top + down) + 15
            if seen != Seen.PLATFORM:
                count = add_object(
                    view,
                    ranges,
                    objects,
                    count,
                    ObjectClass.COIN if seen == Seen.COIN else ObjectClass.BLOCK,
                    seen,
                    x,
                    y,
                    1,
                )
            elif across == 0 or view.tiles[down, across - 1] != seen:
                width = 1
                while across + width < VIEW_COLUMNS and view.tiles[down, across + width] == seen:
                    width += 1
                nearest = min(max(view.bodies[0].x, x), x + 16 * (width - 1))
                count = add_object(view, ranges, objects, count, ObjectClass.PLATFORM, seen, nearest, y - 16, width)
    return count


@internal
def find_objects(view: View, ranges: Ranges, objects: Objects) -> int:
    """Fill `objects`, dangers first and then from left to right, and return how many there are."""
    count = 0
    for way in (1, -1):
        count = _find_pit(view, ranges, objects, count, way)
        count = _find_pipe(view, ranges, objects, count, way)
    return _find_tiles(view, ranges, objects, _find_sprites(view, ranges, objects, count))


@inlined
def can_be_stomped(monster: Object) -> bool:
    """Safely: a shell at rest shoots off when it is touched."""
    return monster.kind < Kind.SPIKY or (monster.kind == Kind.SHELL and monster.vx != 0)
