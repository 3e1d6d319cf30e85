"""Storeys of rooms, joined by doors and hatches into a maze whose way leads up, down and back."""

from itertools import pairwise

from mario_sim.levels.designs.dice import Dice
from mario_sim.levels.designs.sketch import HIGHEST_JUMP, Sketch
from mario_sim.tiles import Tile

Room = tuple[int, int]
"""(bay, storey), from the bottom left."""


def _links(dice: Dice, bays: int, storeys: int) -> list[tuple[Room, Room]]:
    """A depth-first spanning tree, which winds more than other kinds do, and a few short cuts."""
    path = [(0, dice.between(0, storeys - 1))]
    seen, links, short_cuts = set(path), set(), dice.pick((0, 0, 0.1, 0.25))
    while path:
        bay, storey = here = path[-1]
        beside = ((bay - 1, storey), (bay + 1, storey), (bay, storey - 1), (bay, storey + 1))
        beside_inside = [room for room in beside if 0 <= room[0] < bays and 0 <= room[1] < storeys]
        if unseen := [room for room in beside_inside if room not in seen]:
            there = dice.pick(unseen)
            seen.add(there)
            path.append(there)
        else:
            path.pop()
            if not dice.chance(short_cuts):
                continue
            there = dice.pick(beside_inside)
        links.add((min(here, there), max(here, there)))
    return sorted(links)


def _hatch(sketch: Sketch, left: int, right: int, floor: int, pitch: int) -> None:
    """In the ceiling of the room between two walls, with something to climb by if he needs it."""
    dice = sketch.dice
    width = dice.pick((2, 3, 3, 3, 4))
    x = dice.between(left + 1, right - width)
    sketch.put(Tile.AIR, x, floor + pitch - 1, width)
    if pitch > HIGHEST_JUMP or (pitch == HIGHEST_JUMP and dice.chance(0.7)):
        step = min(max(x + dice.between(-1, width), left + 1), right - 1)
        sketch.put(sketch.style.masonry, step, floor + max(pitch - HIGHEST_JUMP - 1, 0))


def _building(sketch: Sketch, length: int, most_storeys: int) -> None:
    dice, pitch = sketch.dice, sketch.dice.pick((3, 4, 4, 4, 5, 5, 5, 6))
    storeys = max(min((sketch.height - 1) // pitch, most_storeys), 2)
    floors = [1 + storey * pitch for storey in range(storeys)]
    bays = max(length // dice.between(6, 11), 2)
    walls = [sketch.x + bay * (length - 1) // bays for bay in range(bays + 1)]
    sketch.put(sketch.style.masonry, sketch.x, 0, length, sketch.height)
    for floor in floors:
        for left, right in pairwise(walls):
            sketch.put(Tile.AIR, left + 1, floor, right - left - 1, pitch - 1)
            if pitch > 3 or dice.chance(0.5):
                sketch.populate(left + 1, floor, (right - left) // 2)
            if dice.chance(sketch.style.litter):
                sketch.coins(left + 2, floor + 1, 3)
    door = dice.pick((pitch - 1, pitch - 1, pitch - 1, 2))
    for (bay, storey), (other_bay, _) in _links(dice, bays, storeys):
        if other_bay == bay:
            _hatch(sketch, walls[bay], walls[other_bay + 1], floors[storey], pitch)
        else:
            sketch.put(Tile.AIR, walls[other_bay], floors[storey], 1, door)
    entrance = min(floors, key=lambda floor: abs(floor - sketch.floor))
    sketch.put(Tile.AIR, walls[0], entrance, 1, max(sketch.floor - entrance, 0) + pitch - 1)
    sketch.floor = dice.pick(floors)
    sketch.put(Tile.AIR, walls[-1], sketch.floor, 1, pitch - 1)
    sketch.pit(length)
    sketch.ledge(sketch.style.masonry, 3, sketch.floor)


def house(sketch: Sketch) -> None:
    sketch.ground(2)
    _building(sketch, sketch.dice.between(14, 30), sketch.dice.between(2, 4))


def labyrinth(sketch: Sketch) -> None:
    """It fills the level, or as much of it as a search can be expected to find its way through."""
    _building(sketch, min(max(sketch.width - sketch.x - 3, 14), 100), 5)
