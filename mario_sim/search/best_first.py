"""The solver's search: best first, with partial expansion, on the whole game."""

import numpy as np
from numpy.typing import NDArray

from mario_sim.engine.blocks import cell
from mario_sim.engine.frame import play_frame
from mario_sim.engine.journal import blocks_changed_since
from mario_sim.engine.state import WORLD, Buffer, World, record_at
from mario_sim.jit import inlined, kernel
from mario_sim.kinds import Outcome
from mario_sim.search.checkpoints import is_kept, restore, save, saved_world
from mario_sim.search.distances import Distances
from mario_sim.search.frontier import Frontier, pop, push, size_of
from mario_sim.search.likeness import Visits
from mario_sim.search.moves import MOVE_COUNT, MOVES, POINTLESS, keys_of, presses_on
from mario_sim.search.priority import KEYS_A_NODE, rank, repetition_cost
from mario_sim.search.state import Search, Stop
from mario_sim.tasks.platformer import STEP_FRAMES
from mario_sim.tasks.state import is_in_cell
from mario_sim.tiles import TILE_PIXELS

Nodes = NDArray[np.void]

KEY_ROOM = EDIT_ROOM = 2
"""For each node that there is room for."""

_WORK_A_MOVE = 16  # what its bookkeeping costs, where moving one body for one frame costs 1


@inlined
def _has_room(search: Search, nodes: Nodes) -> bool:
    return (
        search.nodes < len(nodes)
        and search.keys + KEYS_A_NODE <= KEY_ROOM * len(nodes)
        and search.edits <= EDIT_ROOM * len(nodes)
        and (search.saved_bytes < search.ring_bytes or search.ring_is_largest)
    )


@inlined
def _play_move(search: Search, world: World, keys: int, frames: int, reached: NDArray[np.bool_]) -> int:
    """Hold the keys for these frames, or until Mario gains a chance to jump, in whole steps. Returns the outcome."""
    mario, until = world.mario, world.frames + frames
    could_jump = mario.may_jump
    search.work += _WORK_A_MOVE
    while world.frames < until or world.frozen_frames or world.frames % STEP_FRAMES:
        play_frame(world, keys)
        search.work += 1 + world.listed
        column, row = min(cell(mario.x), world.width - 1), cell(mario.y)
        if row < world.height:
            search.furthest_column = max(search.furthest_column, column)
            if mario.y >= 0:
                reached[row, column] = True
        if is_in_cell(world, search.goal_column, search.goal_row):
            return Outcome.WON.value
        if world.outcome != Outcome.PLAYING:
            return world.outcome
        if world.frames >= search.limit:
            search.time_matters = True
            return Outcome.TIMEOUT.value
        if mario.may_jump and not could_jump and world.frames % STEP_FRAMES == 0:
            until = world.frames
    return Outcome.DEAD.value if mario.y > TILE_PIXELS * world.height else Outcome.PLAYING.value


@kernel
def advance(
    searches: NDArray[np.void],
    buffer: Buffer,
    ring: Buffer,
    nodes: Nodes,
    frontier: Frontier,
    visits: Visits,
    distances: Distances,
    reached: NDArray[np.bool_],
) -> int:
    """Search until there is a reason to `Stop`. After a win, the buffer holds the game and the last node led to it."""
    search, world = searches[0], record_at(buffer, 0, WORLD)
    if not search.nodes:
        root = nodes[0]
        root.checkpoint = save(search, ring, world)
        root.priority = root.repetition_cost = root.blocks_changed = root.next_move = 0
        root.distance, root.heading = search.least_distance, 1
        push(frontier, 0.0, 0)
        search.nodes = 1
    while size_of(frontier):
        if search.work >= search.budget:
            return Stop.OUT_OF_BUDGET.value
        if not _has_room(search, nodes):
            return Stop.OUT_OF_ROOM.value
        index = pop(frontier)
        parent, child = nodes[index], nodes[search.nodes]
        if not is_kept(search, parent.checkpoint):
            search.has_forgotten = True
            continue
        move, saved = parent.next_move, saved_world(search, ring, parent.checkpoint)
        parent.next_move += 1
        if parent.next_move < MOVE_COUNT:
            push(frontier, float(parent.priority + MOVES[parent.next_move].delay), index)
        keys = keys_of(search, parent, saved, move)
        if keys == POINTLESS:
            continue

        restore(search, saved, world)
        outcome = _play_move(search, world, keys, MOVES[move].frames, reached)
        child.parent, child.keys, child.frames, child.next_move = index, keys, world.frames - saved.frames, 0
        if outcome == Outcome.WON:
            search.nodes += 1
            return Stop.WON.value
        if outcome != Outcome.PLAYING:
            continue
        child.blocks_changed = parent.blocks_changed + blocks_changed_since(world, saved.last_edit)
        child.repetition_cost = repetition_cost(search, visits, world, child.blocks_changed)
        if child.repetition_cost < 0:
            continue

        rank(search, distances, world, parent, child, presses_on(saved, move))
        child.checkpoint = save(search, ring, world)
        push(frontier, float(child.priority), search.nodes)
        search.nodes += 1
        if child.distance < search.least_distance:
            search.least_distance, search.work = child.distance, 0
    return Stop.OUT_OF_BUDGET.value if search.has_forgotten else Stop.OUT_OF_STATES.value


@kernel
def trace_keys(nodes: Nodes, last: int, keys: Buffer) -> None:
    """Fill in the keys of each frame from the start to a node."""
    frame = len(keys)
    while last:
        for _ in range(nodes[last].frames):
            frame -= 1
            keys[frame] = nodes[last].keys
        last = nodes[last].parent
