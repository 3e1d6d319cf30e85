"""Sections in which to fall is to die."""

from mario_sim.kinds import Spawn
from mario_sim.levels.designs.sketch import Sketch
from mario_sim.levels.designs.style import Footing
from mario_sim.tiles import Tile


def _ledge_tile(sketch: Sketch) -> Tile:
    return sketch.dice.pick((sketch.style.ground, sketch.style.masonry, Tile.PLATFORM, Tile.BRICK))


def gap(sketch: Sketch) -> None:
    dice = sketch.dice
    sketch.lively_ground(dice.between(1, 7))
    x = sketch.leap(sketch.some_rise() * dice.between(0, 1))
    if dice.chance(0.2):
        sketch.coins(x, sketch.floor + dice.between(2, 4), sketch.x - x)
    sketch.lively_ground(dice.between(1, 6))


def broken_ground(sketch: Sketch) -> None:
    dice = sketch.dice
    longest, unevenness = dice.between(2, 7), dice.pick((0, 2, 4))
    for _ in range(dice.between(2, 5)):
        sketch.leap(sketch.some_rise(unevenness))
        sketch.lively_ground(dice.between(1, longest))


def gap_behind_wall(sketch: Sketch) -> None:
    """The take-off, the landing or both are the top of a thin wall."""
    dice = sketch.dice
    sketch.lively_ground(dice.between(2, 5))
    height = sketch.climb(dice.between(0, 4))
    sketch.ledge(sketch.style.masonry, dice.between(1, 2), sketch.floor)
    sketch.leap(-height * dice.between(0, 1))
    sketch.ledge(sketch.style.masonry, dice.between(1, 2), sketch.floor)
    sketch.climb(-dice.between(0, height))
    sketch.lively_ground(dice.between(2, 5))


def covered_gap(sketch: Sketch) -> None:
    """A ceiling cuts the jump short."""
    dice = sketch.dice
    clearance, overhang = dice.between(2, 5), dice.between(0, 3)
    sketch.ground(overhang + dice.between(1, 3))
    x = sketch.leap(widest=clearance + 1)
    thickness = dice.pick((1, 1, 2, sketch.height))
    sketch.put(sketch.style.masonry, x - overhang, sketch.floor + clearance, sketch.x - x + 2 * overhang, thickness)
    sketch.lively_ground(overhang + dice.between(2, 4))


def trapped_gap(sketch: Sketch) -> None:
    """Blocks, often hidden, hang where a careless jump would pass."""
    dice = sketch.dice
    sketch.ground(dice.between(2, 5))
    x = sketch.leap(widest=6)
    tile = dice.pick((Tile.HIDDEN_BLOCK, dice.pick(sketch.style.blocks)))
    sketch.put(tile, dice.between(x - 2, sketch.x - 1), sketch.floor + dice.between(2, 4), dice.between(1, 3))
    sketch.lively_ground(dice.between(2, 5))


def guarded_gap(sketch: Sketch) -> None:
    """Enemies fly over it and wait where he lands."""
    dice = sketch.dice
    sketch.ground(dice.between(1, 5))
    sketch.leap(sketch.some_rise(2))
    length = dice.between(3, 9)
    x = sketch.ground(length)
    sketch.populate(x, sketch.floor, length, 0.25)
    sketch.enemy(x + dice.between(0, 6), sketch.floor + dice.between(0, 4), sketch.style.enemies[0] | Spawn.WINGED)


def floating_platforms(sketch: Sketch) -> None:
    dice, tile = sketch.dice, _ledge_tile(sketch)
    longest, depth = dice.between(3, 9), dice.pick((1, 1, 1, 2))
    for _ in range(dice.between(2, 7)):
        sketch.leap(sketch.some_rise())
        length = dice.between(2, longest)
        sketch.furnish(sketch.ledge(tile, length, depth), length)


def stepping_stones(sketch: Sketch) -> None:
    dice, tile = sketch.dice, _ledge_tile(sketch)
    unevenness, longest = dice.between(0, 4), dice.between(1, 2)
    for _ in range(dice.between(2, 6)):
        sketch.leap(sketch.some_rise(unevenness))
        sketch.ledge(tile, dice.between(1, longest))


def pillars(sketch: Sketch) -> None:
    dice = sketch.dice
    widest = dice.between(1, 3)
    for _ in range(dice.between(2, 6)):
        sketch.leap(sketch.some_rise())
        sketch.ledge(sketch.style.masonry, dice.between(1, widest), sketch.floor)


def pipe_hops(sketch: Sketch) -> None:
    """The only places to land are the mouths of pipes."""
    dice = sketch.dice
    for _ in range(dice.between(1, 5)):
        sketch.leap(sketch.some_rise(3), widest=6)
        height = dice.pick((sketch.floor, sketch.floor, 2))
        sketch.pipe(sketch.advance(2), sketch.floor - height, height)


def tree_tops(sketch: Sketch) -> None:
    dice = sketch.dice
    for _ in range(dice.between(2, 6)):
        sketch.leap(sketch.some_rise())
        length = dice.between(3, 8)
        sketch.put(Tile.HILL_FACE, sketch.x + 1, 0, length - 2, sketch.floor)
        sketch.furnish(sketch.ledge(Tile.PLATFORM, length), length)


def stacked_platforms(sketch: Sketch) -> None:
    """Platforms overlap, so there are several ways, and some need a step back or get in the way of a jump."""
    dice, tile = sketch.dice, _ledge_tile(sketch)
    for _ in range(dice.between(2, 5)):
        sketch.leap(sketch.some_rise(), widest=6)
        length = dice.between(3, 8)
        x = sketch.ledge(tile, length)
        sketch.furnish(x, length)
        other_x, other_y = x + dice.between(-2, length - 1), sketch.floor + dice.pick((-5, -4, -3, 3, 4, 4, 5))
        other_length = dice.between(2, 6)
        sketch.put(tile, other_x, other_y - 1, other_length)
        sketch.populate(other_x, other_y, other_length)


def sky_climb(sketch: Sketch) -> None:
    """Up a zigzag of platforms, for the height that the long jump after it needs."""
    dice, tile = sketch.dice, _ledge_tile(sketch)
    length = dice.between(2, 4)
    x, base = sketch.ground(2 * length + 3), sketch.floor
    for turn in range(dice.pick((1, 3))):
        if sketch.floor + 3 > sketch.highest_floor:
            break
        sketch.climb(dice.between(3, 4))
        sketch.put(tile, x + (3 + length) * (1 - turn % 2), sketch.floor - 1, length)
    sketch.leap(base - sketch.floor)
    sketch.lively_ground(dice.between(3, 7))


def bridges(sketch: Sketch) -> None:
    dice, tile = sketch.dice, _ledge_tile(sketch)
    sketch.climb(dice.between(0, 3))
    for span in range(dice.between(1, 3)):
        if span:
            sketch.leap(sketch.some_rise(2))
        sketch.ground(1, Footing.EARTH)
        length = dice.between(5, 15)
        sketch.furnish(sketch.ledge(tile, length), length)
        sketch.ground(1, Footing.EARTH)
