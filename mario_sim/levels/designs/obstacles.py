"""Sections with things that stand on the floor or hang above it."""

from mario_sim.levels.designs.sketch import HIGHEST_JUMP, Sketch
from mario_sim.levels.designs.style import Footing
from mario_sim.tiles import Tile


def _jumpable_height(sketch: Sketch, least: int = 1) -> int:
    return sketch.headroom(sketch.dice.between(least, HIGHEST_JUMP))


def pipes(sketch: Sketch) -> None:
    dice = sketch.dice
    for _ in range(dice.between(1, 4)):
        width = dice.pick((2, 2, 2, 2, 2, 1, 3))
        sketch.pipe(sketch.ground(width), sketch.floor, _jumpable_height(sketch, 2), width)
        sketch.run_up = 0
        sketch.lively_ground(dice.between(1, 8))


def organ_pipes(sketch: Sketch) -> None:
    """Too many, too close together, to clear in one jump."""
    dice, height = sketch.dice, 0
    spacing = dice.between(0, 2)
    for _ in range(dice.between(3, 7)):
        height = sketch.headroom(dice.between(2, HIGHEST_JUMP if spacing else height + 3))
        sketch.pipe(sketch.ground(2), sketch.floor, height)
        sketch.lively_ground(spacing)
    sketch.ground(2)


def hanging_pipes(sketch: Sketch) -> None:
    """Each stands on a shelf, with a way beneath it."""
    dice = sketch.dice
    for _ in range(dice.between(1, 3)):
        x, y = sketch.lively_ground(dice.between(5, 9)), sketch.floor + dice.between(1, 4)
        sketch.put(sketch.style.masonry, x + 1, y, 4)
        sketch.pipe(x + 2, y + 1, dice.between(2, 3))


def walls(sketch: Sketch) -> None:
    dice = sketch.dice
    for _ in range(dice.between(1, 4)):
        width, height = dice.pick((1, 1, 2, 4)), _jumpable_height(sketch)
        x = sketch.ground(width)
        sketch.put(sketch.style.masonry, x, sketch.floor, width, height)
        if dice.chance(0.25):
            sketch.blocks(x + dice.pick((-2, width)), sketch.floor + height - 1, 2)
        sketch.run_up = 0
        sketch.lively_ground(dice.between(1, 7))


def high_wall(sketch: Sketch) -> None:
    """Too high to jump from the floor. The step is some way back, so he may have to return to it and take a run-up."""
    dice = sketch.dice
    step = _jumpable_height(sketch, 2)
    height = sketch.headroom(max(step + dice.between(1, HIGHEST_JUMP), HIGHEST_JUMP + 1))
    sketch.lively_ground(dice.between(2, 4))
    width = dice.between(1, 4)
    x = sketch.ground(width)
    tile = dice.pick((sketch.style.masonry, Tile.BRICK, Tile.COIN_QUESTION, Tile.PLATFORM))
    depth = step if tile is sketch.style.masonry else 1
    sketch.put(tile, x, sketch.floor + step - depth, width, depth)
    sketch.lively_ground(dice.between(1, round(6 * sketch.style.daring)))
    if dice.chance(0.3):
        sketch.pipe(sketch.ground(2), sketch.floor, height)
    else:
        sketch.climb(height)
        sketch.ledge(sketch.style.masonry, dice.between(1, 5), sketch.floor)
        sketch.climb(-height * dice.pick((0, 1, 1)))
    sketch.lively_ground(dice.between(2, 5))


def tower(sketch: Sketch) -> None:
    """A sheer face, with footholds to the left and the right in turn."""
    dice = sketch.dice
    tile, length = dice.pick((sketch.style.masonry, Tile.BRICK, Tile.PLATFORM)), dice.between(1, 4)
    width = 2 * length + dice.between(2, 4)
    x, side = sketch.lively_ground(width + 2) + 2, dice.between(0, 1)
    for turn in range(dice.between(1, 5)):
        if sketch.floor + 5 > sketch.highest_floor:
            break
        sketch.climb(dice.between(3, 4))
        left = x + (width - length) * ((turn + side) % 2)
        sketch.put(tile, left, sketch.floor - 1, length)
        sketch.populate(left, sketch.floor, length - 1)
    sketch.climb(dice.between(2, 3))
    sketch.lively_ground(dice.between(2, 7), Footing.EARTH)


def block_rows(sketch: Sketch) -> None:
    dice, length = sketch.dice, sketch.dice.between(5, 16)
    x, y = sketch.lively_ground(length), sketch.floor - 1
    for _ in range(dice.between(1, 3)):
        y += dice.pick((3, 4, 4, 4, 5))
        width = dice.between(1, length - 2)
        left = x + dice.between(1, length - width - 1)
        if dice.chance(0.25):
            for column in range(left, left + width, dice.between(2, 3)):
                sketch.blocks(column, y)
        else:
            sketch.blocks(left, y, width)
            sketch.populate(left, y + 1, width)
        if dice.chance(0.3):
            sketch.coins(left, y + 1, width)


def cannons(sketch: Sketch) -> None:
    """Low, tall and stacked. Each fires towards Mario, so between two he is shot at from both sides."""
    dice = sketch.dice
    farthest = dice.pick((1, 4, 7, 11))
    for _ in range(dice.between(1, 4)):
        x, height = sketch.ground(1), _jumpable_height(sketch)
        sketch.cannon(x, sketch.floor, height)
        if dice.chance(0.3):
            sketch.cannon(x, sketch.floor, dice.between(1, height - 1))
        sketch.run_up = 0
        sketch.lively_ground(dice.between(farthest // 2, farthest))
    sketch.ground(1)


def gun_emplacement(sketch: Sketch) -> None:
    """A cannon on a shelf, or one that covers a pit."""
    dice = sketch.dice
    if dice.chance(0.5):
        x, y = sketch.lively_ground(dice.between(6, 10)), sketch.floor + dice.between(1, 4)
        sketch.blocks(x + 2, y, 3)
        sketch.cannon(x + 3, y + 1, dice.between(1, 2))
    else:
        sketch.ground(dice.between(2, 5))
        sketch.leap(sketch.some_rise(2), widest=6)
        sketch.ground(dice.between(1, 5))
        sketch.cannon(sketch.ground(3), sketch.floor, _jumpable_height(sketch))
