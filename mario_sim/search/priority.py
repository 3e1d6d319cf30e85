"""Which states the solver keeps, and which it expands first. Priorities are in pixels still to go.

A state is put back by the number of like ones that came before it. So the search runs straight on while it can, and
where it is stuck it looks ever more finely at the obstacle, and ever further back for another way.
"""

from math import floor

from mario_sim.engine.blocks import cell
from mario_sim.engine.state import Mario, World, sprite_at
from mario_sim.jit import inlined
from mario_sim.kinds import Kind
from mario_sim.search.distances import UNKNOWN, Distances, distance_at, heading_at
from mario_sim.search.likeness import Visits, likeness, visit, with_trait
from mario_sim.search.state import Node, Search
from mario_sim.tiles import TILE_PIXELS

_SAME, _SIMILAR, _AREA, _MOMENT = range(4)  # the kinds of key in the table of visits
KEYS_A_NODE = 4

# States that agree to within these are the same.
_SAME_PIXELS, _SAME_VX, _SAME_VY, _SAME_FRAMES = 4, 2, 4, 8
_SIMILAR_VX = 9
_AREA_TILES = 2
_MOMENT_FRAMES = 16

# What each earlier visit costs.
_SIMILAR_COST = 256
_AREA_COST, _AREA_COST_IN_THE_AIR = 8, 10
_MOMENT_COST, _LEAST_MOMENT_COST = 256, 512

_FAST_VX, _PRESSING_ON_COST = 8, 8
_LOOKAHEAD_FRAMES = 3
_DEPTH_COST = 0.3  # for each pixel, since height is easier to lose than to gain
_PIT_ROWS, _PIT_COST = 2, 256  # a fall through the lowest rows is seldom survived


@inlined
def _count(search: Search, visits: Visits, kind: int, key: int) -> int:
    earlier = visit(visits, with_trait(key, kind))
    search.keys += earlier == 0
    return earlier


@inlined
def _jump_phase(mario: Mario) -> int:
    """On the ground, lifted by a jump, lifted by a wall jump, rising or falling."""
    if mario.on_ground:
        return 0
    return 1 if mario.jump_counter > 0 else 2 if mario.jump_counter < 0 else 3 if mario.vy < 0 else 4


@inlined
def _power(world: World) -> int:
    """Mario's size, and whether a power-up is out."""
    is_out = False
    for index in range(world.listed):
        is_out |= Kind.MUSHROOM <= sprite_at(world, index).kind <= Kind.FLOWER
    return 2 * world.mario.size + is_out


@inlined
def repetition_cost(search: Search, visits: Visits, world: World, blocks_changed: int) -> int:
    """Count the visit. Negative if the same state has been visited, so that this one should be dropped."""
    mario, power, phase = world.mario, _power(world), _jump_phase(world.mario)
    situation = with_trait(power, blocks_changed)
    time_matters = search.time_matters or world.listed > 0

    lift = with_trait(with_trait(phase, mario.jump_counter), int(mario.vy / _SAME_VY))
    same = with_trait(likeness(mario, _SAME_PIXELS, floor(mario.vx / _SAME_VX + 0.5), lift), situation)
    if _count(search, visits, _SAME, with_trait(same, world.clock // _SAME_FRAMES if time_matters else -1)):
        return -1

    similar = with_trait(likeness(mario, TILE_PIXELS, floor(mario.vx / _SIMILAR_VX + 0.5), phase), situation)
    area = with_trait(with_trait(cell(mario.x) // _AREA_TILES, cell(mario.y) // _AREA_TILES), power)
    area_cost = _AREA_COST if mario.on_ground or mario.sliding else _AREA_COST_IN_THE_AIR
    cost = _SIMILAR_COST * _count(search, visits, _SIMILAR, similar) + area_cost * _count(search, visits, _AREA, area)
    if not time_matters:
        return cost
    # A well-trodden cell is worth another try at a new time, or Mario would never wait for an enemy to pass.
    moment = with_trait(with_trait(with_trait(cell(mario.x), cell(mario.y)), world.clock // _MOMENT_FRAMES), situation)
    return min(cost, _LEAST_MOMENT_COST + _MOMENT_COST * _count(search, visits, _MOMENT, moment))


@inlined
def rank(search: Search, distances: Distances, world: World, parent: Node, child: Node, pressed_on: bool) -> None:
    """Set the distance, the heading and the priority of a child whose repetition cost is known."""
    mario = world.mario
    column, row = cell(mario.x), cell(mario.y - TILE_PIXELS // 2)
    distance, heading = distance_at(distances, column, row), heading_at(distances, column, row)
    child.distance = distance if distance < UNKNOWN else parent.distance
    child.heading = heading or (1 if mario.vx > 0 else -1 if mario.vx < 0 else parent.heading)
    lead = heading * (mario.x + _LOOKAHEAD_FRAMES * mario.vx - TILE_PIXELS * (column + 0.5))
    if pressed_on and heading * mario.vx > _FAST_VX:
        # A running jump is followed to its end, since a pixel may decide it.
        child.repetition_cost = min(child.repetition_cost, parent.repetition_cost + _PRESSING_ON_COST)
    is_falling = mario.vy > 0 and not (mario.on_ground or mario.sliding)
    danger = _DEPTH_COST * mario.y + _PIT_COST * (is_falling and mario.y > TILE_PIXELS * (world.height - _PIT_ROWS))
    to_go = TILE_PIXELS * child.distance - lead
    child.priority = to_go + danger + search.frame_cost * world.frames + child.repetition_cost
