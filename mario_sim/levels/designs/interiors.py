"""Sections with a ceiling."""

from mario_sim.levels.designs.sketch import Sketch
from mario_sim.levels.designs.style import Footing
from mario_sim.tiles import Tile


def corridor(sketch: Sketch) -> None:
    dice, length = sketch.dice, sketch.dice.between(3, 14)
    clearance = dice.pick((1, 2, 2, 2, 3, 3))
    sketch.ground(dice.between(2, 4))
    x = sketch.ground(length)
    sketch.put(sketch.style.masonry, x, sketch.floor + clearance, length, dice.pick((1, 2, 4, sketch.height)))
    if clearance > 1:
        sketch.populate(x, sketch.floor, length, 0.1)
    elif dice.chance(0.4):  # he cannot jump in here, so he must let it walk out
        sketch.enemy(x + length - 1, sketch.floor)
    sketch.ground(dice.between(2, 4))


def cave(sketch: Sketch) -> None:
    """The floor and the ceiling both wander."""
    dice = sketch.dice
    sketch.ground(2)
    for _ in range(dice.between(3, 9)):
        before, length = sketch.floor, dice.between(2, 5)
        if dice.chance(0.2):
            sketch.put(sketch.style.masonry, sketch.x, before + 5, 2, sketch.height)
            sketch.pit(2)
        sketch.climb(sketch.some_rise(2))
        x = sketch.lively_ground(length, Footing.EARTH)
        # Clear of the last column, so that a step up or down leaves an opening.
        ceiling = max(before, sketch.floor) + dice.between(3, 5)
        sketch.put(sketch.style.masonry, x, ceiling, length, sketch.height)
    sketch.ground(2)


def gates(sketch: Sketch) -> None:
    """Walls from floor to sky, each with one opening."""
    dice = sketch.dice
    for _ in range(dice.between(1, 3)):
        sketch.lively_ground(dice.between(3, 6))
        thickness = dice.between(1, 3)
        x, sill = sketch.ground(thickness), sketch.headroom(dice.between(1, 5)) - 1
        sketch.put(sketch.style.masonry, x, sketch.floor, thickness, sketch.height)
        sketch.put(Tile.AIR, x, sketch.floor + sill, thickness, dice.between(2, 3))
    sketch.lively_ground(3)


def lanes(sketch: Sketch) -> None:
    """Ways one above another, of which all but one may be dead ends."""
    dice, masonry = sketch.dice, sketch.style.masonry
    length, pitch = dice.between(6, 22), dice.between(3, 4)
    count = min(dice.between(2, 3), (sketch.sky - sketch.floor + 1) // pitch)
    sketch.ground(3)
    x, way = sketch.ground(length + 4), dice.between(0, count - 1)
    for lane in range(count):
        y, left = sketch.floor + lane * pitch, x + 2 * max(lane - 1, 0)
        if lane:
            sketch.put(masonry, left, y - 1, sketch.x - left)
        sketch.populate(left + 2, y, length)
        if lane != way and dice.chance(0.8):
            end = sketch.x - dice.between(1, 3)
            sketch.put(masonry, end, y, 1, sketch.height if lane == count - 1 else pitch - 1)
            sketch.coins(end - 3, y, 3 * dice.between(0, 1))
    sketch.ground(3)


def switchback(sketch: Sketch) -> None:
    """Right, then left along the next storey, then right again: upwards, or downwards if the floor is high."""
    dice, masonry = sketch.dice, sketch.style.masonry
    length, pitch, hatch = dice.between(8, 16), dice.between(3, 4), dice.between(2, 3)
    upwards = sketch.floor <= 2 * pitch
    if upwards and sketch.floor + 2 * pitch > sketch.highest_floor:
        return lanes(sketch)
    x, bottom = sketch.ground(3) + 3, sketch.floor if upwards else sketch.floor - 2 * pitch
    sketch.put(masonry, x, 0, length, sketch.height)
    for storey in range(3):
        y, is_entrance = bottom + storey * pitch, storey == (0 if upwards else 2)
        is_way_out = storey != 1 and not is_entrance
        sketch.put(Tile.AIR, x + (not is_entrance), y, length - 2 + is_entrance + is_way_out, pitch - 1)
        sketch.populate(x + 2, y, length - 4)
        if storey:
            on_the_right = (storey == 1) == upwards
            sketch.put(Tile.AIR, x + length - 1 - hatch if on_the_right else x + 1, y - 1, hatch)
    sketch.climb(2 * pitch if upwards else -2 * pitch)
    sketch.pit(length)
    sketch.ground(3)
