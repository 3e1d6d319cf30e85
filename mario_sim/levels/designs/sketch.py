"""A level being drawn from left to right. Here `x` is a column and `y` counts rows up from the bottom."""

import numpy as np

from mario_sim.kinds import Kind
from mario_sim.levels.designs.dice import Dice
from mario_sim.levels.designs.style import Footing, Style
from mario_sim.tiles import Tile

HIGHEST_JUMP = 4
LONGEST_GAP = {-6: 14, -5: 13, -4: 13, -3: 12, -2: 11, -1: 11, 0: 10, 1: 9, 2: 9, 3: 7, 4: 6}
"""By how much higher the far side is, after a full run-up. Measured on the engine, with the classic physics."""
FULL_RUN_UP = 5


class Sketch:
    """`x` is the first column that has no floor yet, and `floor` is the `y` in which Mario stands as he gets there.

    Whatever is drawn outside the level is dropped, so a section need not know where the level ends.
    """

    def __init__(self, dice: Dice, style: Style, width: int, height: int) -> None:
        self.dice, self.style, self.width, self.height = dice, style, width, height
        self.tiles, self.spawns = np.zeros((2, width, height), np.uint8)
        self.sky = height - style.roof
        self.highest_floor = self.sky - (5 if style.roof else 3)
        self.x, self.floor = 0, 1
        self.run_up = 0
        self.floors = [1] * width

    def put(self, tile: Tile, x: int, y: int, width: int = 1, height: int = 1) -> None:
        self.tiles[max(x, 0) : max(x + width, 0), max(y, 0) : max(y + height, 0)] = tile.value

    def advance(self, length: int) -> int:
        """Over columns that have a floor. Returns the first of them, as do the methods that lay one."""
        first = self.x
        self.x += length
        self.run_up += length
        self.floors[first : self.x] = [self.floor] * (min(self.x, self.width) - first)
        return first

    def ground(self, length: int, footing: Footing | None = None) -> int:
        footing = footing or self.style.footing
        if footing is Footing.HOLLOW and self.floor > 1:
            self.hill(self.x, 0, length, self.floor)
        else:
            depth = 1 if footing is Footing.SLAB else self.floor
            self.put(self.style.ground, self.x, self.floor - depth, length, depth)
        return self.advance(length)

    def lively_ground(self, length: int, footing: Footing | None = None) -> int:
        self.populate(self.x, self.floor, length)
        return self.ground(length, footing)

    def ledge(self, tile: Tile, length: int, depth: int = 1) -> int:
        self.put(tile, self.x, self.floor - depth, length, depth)
        return self.advance(length)

    def pit(self, length: int) -> int:
        first = self.advance(length)
        self.run_up = 0
        return first

    def climb(self, rise: int) -> int:
        """Move the floor, as far as the level has room. Returns the rise that was made."""
        rise = max(min(self.floor + rise, max(self.highest_floor, self.floor)), 1) - self.floor
        self.floor += rise
        if rise:
            self.run_up = 0
        return rise

    def some_rise(self, most: int = HIGHEST_JUMP) -> int:
        """Mostly up when the floor is low, and down when it is high."""
        size = self.dice.between(0, most)
        if self.dice.chance(0.1 + 0.8 * self.floor / self.highest_floor):
            return -size * self.dice.pick((1, 1, 1, 1, 2))  # he can fall further than he can jump
        return size

    def leap(self, rise: int = 0, widest: int = 99) -> int:
        """A pit that can be jumped from the floor so far, to one that is `rise` higher. Returns its first column."""
        lost = 0 if self.run_up >= FULL_RUN_UP else 1 if self.run_up > 1 else 2
        longest = LONGEST_GAP[max(self.climb(rise), min(LONGEST_GAP))] - lost
        most = min(round(longest * self.style.daring), widest)
        return self.pit(self.dice.between(self.dice.pick((1, 1, (most + 1) // 2)), most))

    def headroom(self, wanted: int) -> int:
        """The height of something that stands on the floor, cut to leave a way over it."""
        return max(min(wanted, self.sky - 2 - self.floor), 1)

    def hill(self, x: int, y: int, width: int, height: int) -> None:
        self.put(Tile.HILL_FACE, x, y, width, height - 1)
        self.put(Tile.PLATFORM, x, y + height - 1, width)

    def pipe(self, x: int, y: int, height: int, width: int = 2) -> None:
        self.put(Tile.PIPE, x, y, width, height)
        if width > 1 and self.dice.chance(self.style.piranhas):
            self.enemy(x, y + height - 1, Kind.PIRANHA)

    def cannon(self, x: int, y: int, height: int) -> None:
        self.put(Tile.CANNON_BASE, x, y, 1, height - 1)
        self.put(Tile.CANNON_MUZZLE, x, y + height - 1)

    def blocks(self, x: int, y: int, length: int = 1) -> None:
        for column in range(x, x + length):
            self.put(self.dice.pick(self.style.blocks), column, y)

    def coins(self, x: int, y: int, width: int = 1, height: int = 1) -> None:
        cells = self.tiles[max(x, 0) : max(x + width, 0), max(y, 0) : max(y + height, 0)]
        cells[cells == Tile.AIR.value] = Tile.COIN.value

    def enemy(self, x: int, y: int, bits: int | None = None) -> None:
        if 0 <= x < self.width and 0 <= y < self.height:
            self.spawns[x, y] = bits or self.dice.pick(self.style.enemies)

    def populate(self, x: int, y: int, length: int, least_crowding: float = 0) -> None:
        dice, end, crowding = self.dice, x + length, max(self.style.crowding, least_crowding)
        while x < end:
            if dice.chance(crowding):
                spacing = dice.between(1, 2)
                for _ in range(dice.between(1, self.style.largest_group)):
                    if x < end:
                        self.enemy(x, y)
                    x += spacing
            else:
                x += 1

    def furnish(self, x: int, length: int) -> None:
        """Enemies on a stretch of the floor, and perhaps coins or blocks above it."""
        dice = self.dice
        if length > 1:
            self.populate(x, self.floor, length)
        if dice.chance(0.2):
            self.coins(x, self.floor + dice.between(0, 3), length, dice.between(1, 2))
        elif dice.chance(0.1):
            self.blocks(x + dice.between(0, length - 1), self.floor + 3)
