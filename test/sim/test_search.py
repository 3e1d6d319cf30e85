"""The parts that the searches share, and the engine's journal."""

import heapq

import numba
import numpy as np

from mario_sim import Game, Level
from mario_sim.engine.journal import EDIT_BYTES, open_journal, switch_branch
from mario_sim.engine.loading import header_in
from mario_sim.engine.state import WORLD, WORLD_BYTES, record_at
from mario_sim.search.frontier import new_frontier, pop, push
from mario_sim.search.likeness import copy_visits, new_visits, visit


def test_the_frontier_gives_nodes_in_the_order_of_a_heap():
    push_one, pop_one = numba.njit(lambda *entry: push(*entry)), numba.njit(lambda frontier: pop(frontier))
    random, frontier, heap = np.random.default_rng(0), new_frontier(500), []
    for node in random.permutation(500).tolist():
        entry = float(random.integers(20)), node
        push_one(frontier, *entry)
        heapq.heappush(heap, entry)
        while heap and random.random() < 0.4:
            assert pop_one(frontier) == heapq.heappop(heap)[1]
    assert [pop_one(frontier) for _ in heap] == [node for _, node in sorted(heap)]


def test_visits_are_counted_by_key_and_survive_a_move_to_a_larger_table():
    visit_one = numba.njit(lambda visits, key: visit(visits, key))
    keys = (np.random.default_rng(0).integers(-48, 48, 600) << 40).tolist()
    visits, larger = new_visits(96), new_visits(1000)
    counts = [visit_one(visits, key) for key in keys[:300]]
    copy_visits(visits, larger)
    counts += [visit_one(larger, key) for key in keys[300:]]
    assert counts == [keys[:index].count(key) for index, key in enumerate(keys)]


def test_the_journal_restores_the_grids_of_any_branch():
    switch = numba.njit(lambda buffer, edit: switch_branch(record_at(buffer, 0, WORLD), edit))
    level = Level.parse("-QSQ2SQo" * 8 + "\n" + "-o" * 32 + "\n-M" + "-" * 28 + "g-k\n" + "X" * 64)
    start = Game(level, size=1).buffer
    game = Game.over(level, np.concatenate([start, np.zeros(5001 * EDIT_BYTES, np.uint8)]))
    open_journal(game.buffer, int(header_in(start)["capacity"]), 5000)
    record, grids = game.buffer[:WORLD_BYTES], game.buffer[WORLD_BYTES:][: 2 * level.tiles.size]
    random, first, branches = np.random.default_rng(0), record.copy(), {}
    for _ in range(10):
        switch(game.buffer, 0)
        record[:] = first
        for keys in random.choice([2, 6, 10, 14], 30).repeat(4):
            game.frame(keys)
            branches[int(header_in(game.buffer)["last_edit"])] = grids.tobytes()
    assert len(set(branches.values())) > 50
    for edit in random.permutation(list(branches)).tolist():
        switch(game.buffer, edit)
        assert grids.tobytes() == branches[edit]
