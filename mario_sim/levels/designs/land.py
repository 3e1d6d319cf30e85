"""Sections that shape the ground."""

import math

from mario_sim.levels.designs.sketch import HIGHEST_JUMP, Sketch
from mario_sim.levels.designs.style import Footing


def plain(sketch: Sketch) -> None:
    length = sketch.dice.between(4, 14)
    sketch.furnish(sketch.ground(length), length)


def terraces(sketch: Sketch) -> None:
    for _ in range(sketch.dice.between(2, 5)):
        sketch.climb(sketch.some_rise())
        sketch.lively_ground(sketch.dice.between(2, 9))


def rolling_hills(sketch: Sketch) -> None:
    dice, base = sketch.dice, sketch.floor
    swell, length = dice.between(2, 6), dice.between(10, 24)
    for step in range(length):
        sketch.climb(base + round(swell * math.sin(math.pi * step / length) ** 2) - sketch.floor)
        sketch.lively_ground(1)


def mesas(sketch: Sketch) -> None:
    """Jump-through hills that stand behind one another."""
    dice, length = sketch.dice, sketch.dice.between(8, 20)
    x = sketch.lively_ground(length)
    for height in sorted((sketch.headroom(dice.between(2, 8)) for _ in range(dice.between(1, 4))), reverse=True):
        width = dice.between(3, 8)
        left = x + dice.between(0, length - width)
        sketch.hill(left, sketch.floor, width, height)
        sketch.populate(left, sketch.floor + height, width, 0.1)


def flight(sketch: Sketch, heights: list[int], tread: int = 1) -> None:
    """Masonry of these heights, standing on the floor."""
    for height in heights:
        x = sketch.ground(tread)
        sketch.put(sketch.style.masonry, x, sketch.floor, tread, height)
        if sketch.dice.chance(sketch.style.crowding / 2):
            sketch.enemy(x, sketch.floor + height)
    sketch.run_up = tread * heights.count(heights[-1])


def steps_up(sketch: Sketch, most: int) -> list[int]:
    """The heights of a flight, with its landing."""
    dice = sketch.dice
    top = sketch.headroom(dice.between(2, most))
    return [*range(1, top, dice.pick((1, 1, 1, 2))), *[top] * dice.pick((1, 1, 2, 3))]


def staircase(sketch: Sketch) -> None:
    """Up to a sheer drop, or up and down again."""
    heights = steps_up(sketch, 8)
    flight(sketch, heights + heights[::-1] * sketch.dice.between(0, 1), sketch.dice.pick((1, 1, 1, 2)))
    sketch.lively_ground(2)


def stairs_down(sketch: Sketch) -> None:
    """Met from their sheer side."""
    flight(sketch, steps_up(sketch, HIGHEST_JUMP)[::-1])


def split_stairs(sketch: Sketch) -> None:
    """Two flights back to back, with a pit or a trench between them."""
    dice, heights = sketch.dice, steps_up(sketch, 6)
    flight(sketch, heights)
    if heights[-1] <= HIGHEST_JUMP and dice.chance(0.35):
        sketch.lively_ground(dice.between(1, 4))
    else:
        sketch.leap()
    flight(sketch, heights[::-1])


def dips(sketch: Sketch) -> None:
    """Hollows in which enemies are trapped."""
    dice = sketch.dice
    depth = sketch.climb(dice.between(1, HIGHEST_JUMP))
    for _ in range(dice.between(1, 3)):
        sketch.ground(dice.between(1, 4), Footing.EARTH)
        sketch.climb(-depth)
        length = dice.between(1, 7)
        sketch.populate(sketch.ground(length), sketch.floor, length, 0.3)
        sketch.climb(depth)
    sketch.ground(dice.between(1, 4), Footing.EARTH)
    sketch.climb(-depth * dice.between(0, 1))
    sketch.ground(1)


def cliff(sketch: Sketch) -> None:
    """A drop to the bottom of the level."""
    sketch.ground(2)
    sketch.climb(sketch.dice.between(1, 2) - sketch.floor)
    sketch.lively_ground(sketch.dice.between(3, 10))
