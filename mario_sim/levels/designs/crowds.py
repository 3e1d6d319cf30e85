"""Sections whose difficulty is their enemies, however few the rest of the level has."""

from mario_sim.kinds import Spawn
from mario_sim.levels.designs.sketch import Sketch


def parade(sketch: Sketch) -> None:
    """A file of enemies, often too long to clear in one jump."""
    dice = sketch.dice
    length, widest_spacing = dice.between(4, dice.pick((10, 16, 40))), dice.between(1, 4)
    x = sketch.ground(length + 2) + 2
    if dice.chance(0.25):
        sketch.blocks(x, sketch.floor + 3, dice.between(2, length))
    while x < sketch.x:
        sketch.enemy(x, sketch.floor)
        x += dice.between(1, widest_spacing)


def crowded_ledge(sketch: Sketch) -> None:
    """They walk off it, onto whoever passes below."""
    dice = sketch.dice
    length, height = dice.between(3, 9), sketch.headroom(dice.between(2, 7))
    x = sketch.lively_ground(length + 4) + 2
    if dice.chance(0.5):
        sketch.hill(x, sketch.floor, length, height)
    else:
        sketch.blocks(x, sketch.floor + height - 1, length)
    sketch.populate(x, sketch.floor + height, length, dice.pick((0.3, 0.6, 1)))


def downpour(sketch: Sketch) -> None:
    """They start in mid-air, some on top of one another."""
    dice, length = sketch.dice, sketch.dice.between(6, 14)
    x, wings = sketch.ground(length), Spawn.WINGED * dice.between(0, 1)
    for _ in range(dice.between(2, 5)):
        column, y = x + dice.between(1, length - 1), sketch.floor + dice.between(0, 9)
        for above in range(dice.pick((1, 1, 1, 2))):
            sketch.enemy(column, y + above, dice.pick(sketch.style.enemies) | wings)


def pens(sketch: Sketch) -> None:
    """Low posts keep enemies, and any shell that he kicks, going to and fro."""
    dice = sketch.dice
    for _ in range(dice.between(1, 3)):
        length = dice.between(2, 9)
        x = sketch.ground(length + 1)
        sketch.put(sketch.style.masonry, x, sketch.floor, 1, dice.between(1, 3))
        sketch.populate(x + 1, sketch.floor, length, 0.3)
    sketch.put(sketch.style.masonry, sketch.ground(2), sketch.floor, 1, dice.between(1, 3))
    sketch.run_up = 1
