"""Sections with no plan, as when a program splices thin slices of other levels."""

from mario_sim.levels.designs.sketch import HIGHEST_JUMP, Sketch


def jagged_ground(sketch: Sketch) -> None:
    """The floor's height, pits, blocks and enemies change with every column."""
    dice = sketch.dice
    pits, blocks, unevenness = 0.35 * dice.fraction(), 0.3 * dice.fraction(), dice.between(1, HIGHEST_JUMP)
    for _ in range(dice.between(8, 24)):
        if dice.chance(pits):
            sketch.pit(dice.between(1, 2))
        sketch.climb(sketch.some_rise(unevenness))
        x = sketch.lively_ground(dice.pick((1, 1, 1, 2)))
        if dice.chance(blocks):
            sketch.blocks(x, sketch.floor + dice.between(2, 7))


def _clutter_slice(sketch: Sketch, shape: str, reach: int) -> int:
    """One or two columns. `reach` is the height from which Mario comes; returns the height at which he leaves."""
    dice, floor = sketch.dice, sketch.floor
    if shape == "pit":
        sketch.pit(dice.pick((1, 1, 2, 3)))
        sketch.ground(dice.between(0, 1))
        return 0
    if shape == "floor":
        sketch.populate(sketch.ground(1), floor, 1, 2 * sketch.style.crowding)
        return max(reach - 1, 0)
    x = sketch.ground(2 if shape == "pipe" else 1)
    height = sketch.headroom(reach + 1 if shape == "step" else dice.between(1, min(reach + HIGHEST_JUMP, 8)))
    if shape in ("pipe", "half pipe"):
        height = min(max(height, 2), HIGHEST_JUMP)
        sketch.pipe(x, floor, height, sketch.x - x)
    elif shape == "cannon":
        height = min(height, 3)
        sketch.cannon(x, floor, height)
    else:
        sketch.put(sketch.style.masonry, x, floor, 1, height)
    if dice.chance(sketch.style.crowding / 3):
        sketch.enemy(x, floor + height)
    return height


def clutter(sketch: Sketch) -> None:
    """A level floor with scraps of stairs, pipes, holes and rows of blocks in any order."""
    dice = sketch.dice
    scraps = dice.mix(("pit", "pit", "pit", "pipe", "pipe", "pipe", "half pipe", "post", "post", "step", "step"), 12)
    scraps += ["cannon"] * dice.chance(0.1)
    emptiness, low_blocks, high_blocks = 0.3 + 0.5 * dice.fraction(), 0.5 * dice.fraction(), 0.3 * dice.fraction()
    end, reach, shape = sketch.x + dice.between(12, 40), 0, "floor"
    while sketch.x < end:
        if shape != "step" or dice.chance(0.4):
            shape = "floor" if dice.chance(emptiness) else dice.pick(scraps)
        x, reach = sketch.x, _clutter_slice(sketch, shape, reach)
        if shape in ("floor", "pit") and dice.chance(low_blocks):
            sketch.blocks(x, sketch.floor + 3)
            sketch.populate(x, sketch.floor + 4, 1)
        if reach < 6 and dice.chance(high_blocks):
            sketch.blocks(x, sketch.floor + dice.pick((6, 7, 7, 8)))
    sketch.run_up = 0
    sketch.ground(1)


def debris(sketch: Sketch) -> None:
    """Slabs and lumps strewn at every height, over a floor with holes in it."""
    dice, x = sketch.dice, sketch.x
    for _ in range(dice.between(2, 4)):
        sketch.lively_ground(dice.between(2, 7))
        sketch.pit(dice.pick((0, 0, 1, 2, 3)))
    length = sketch.x - x
    for _ in range(dice.between(length // 4, length // 2)):
        left, y, width = x + dice.between(0, length - 3), sketch.floor + dice.between(0, 8), dice.between(1, 5)
        if dice.chance(0.5):
            sketch.blocks(left, y, width)
        elif dice.chance(0.3):
            sketch.hill(left, y, width, dice.between(1, 3))
        else:
            sketch.put(sketch.style.masonry, left, y - 1, width, dice.pick((1, 1, 2, 3)))
        sketch.populate(left, y + 2, width - 1)
    sketch.ground(3)
