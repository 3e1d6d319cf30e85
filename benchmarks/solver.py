"""The solver, in CPU time on one core. The peer is in Java, so its figure is for the same kind of machine."""

import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from benchmarks.timing import report
from mario_sim import Level, solve
from mario_sim.levels.limits import MAX_HEIGHT, MAX_WIDTH
from mario_sim.levels.mazes import generate_maze
from mario_sim.search.solver import BUDGET
from mario_sim.tiles import Tile, feet_in

PEER = "Baumgarten's A* in the Mario AI Framework"
PEER_MS = 420
"""Its median on 20 of the Framework's files, of which it won 14."""

LEVELS = Path(__file__).resolve().parents[2] / "shared" / "levels"


def _timed(make: Callable[[Any], Level], sources: Iterable[Any]) -> tuple[np.ndarray, np.ndarray]:
    """For each level, whether it was won, and the milliseconds to make and solve it."""
    won, milliseconds = [], []
    for source in sources:
        began = time.process_time()
        won.append(solve(make(source)).won)
        milliseconds.append(1000 * (time.process_time() - began))
    return np.array(won), np.array(milliseconds)


def _files() -> None:
    paths = sorted(LEVELS.glob("*/**/*.txt"))
    doubtful = {LEVELS / name for name in (LEVELS / "no-way-found.list").read_text().split()}
    winnable = np.array([path not in doubtful for path in paths])
    routes = np.array([path.is_relative_to(LEVELS / "routes") for path in paths])
    won, milliseconds = _timed(Level.read, paths)
    print(f"  won {won[winnable].sum()} of the {winnable.sum()} files that are known to be winnable")
    print(f"  won {won[~winnable].sum()} of the other {(~winnable).sum()}")
    report("median for a file, reading included", median(milliseconds), "ms")
    report(f"{PEER} ({PEER_MS} ms) takes", PEER_MS / median(milliseconds), "times as long")
    report(f"all {len(paths)} files, the unsolved included", milliseconds.sum() / 1000, "s")
    report("median for a route, whose way leads back", median(milliseconds[routes]), "ms")
    report("the slowest route", milliseconds[routes].max(), "ms")


def _generated() -> None:
    won, milliseconds = _timed(lambda seed: Level.generate(seed, 10, cannons=True), range(1000))
    report("1,000 courses at difficulty 10, with cannons", milliseconds.sum() / 1000, f"s, {won.sum()} won")
    for width in (200, 2_000, 20_000):
        courses = [Level.generate(seed, 10, width=width, cannons=True) for seed in range(20)]
        won, milliseconds = _timed(lambda level: level, courses)
        report(f"median for such a course of {width:,} columns", median(milliseconds), f"ms, {won.sum()} of 20 won")
    won, milliseconds = _timed(lambda maze: maze.level, [generate_maze(seed) for seed in range(200)])
    report("median for a maze", median(milliseconds), f"ms, {won.sum()} of 200 won")


def _solve_the_largest() -> None:
    """A gap near the end is too wide, and the budget is so large that the search fills all its memory."""
    tiles, spawns = np.zeros((2, MAX_HEIGHT, MAX_WIDTH), np.uint8)
    course = Level.generate(0, 10, width=MAX_WIDTH, cannons=True)
    tiles[-course.height :], spawns[-course.height :] = course.tiles, course.spawns
    tiles[:, -200:-100] = Tile.AIR
    start = feet_in((2, MAX_HEIGHT - course.height))
    level = Level.from_grids(tiles, spawns, course.exit, start)
    del tiles, spawns
    solution = solve(level, 100 * BUDGET)
    assert solution.reason == "budget"
    assert solution.furthest_column > MAX_WIDTH - 200


def _memory() -> None:
    """In a process of its own, Python and Numba included."""
    megabytes = subprocess.run([sys.executable, "-m", __name__], capture_output=True, check=True).stdout
    report(f"peak memory, {MAX_WIDTH:,} by {MAX_HEIGHT} tiles, 100 times the budget", float(megabytes), "MB")


def main() -> None:
    _memory()  # first, since a child's peak starts from this process's size
    solve(Level.parse("M-+\nXX-"))
    solve(Level.generate(0, 10))
    if LEVELS.exists():
        _files()
    else:
        print("  ../shared/levels is absent, so no files are measured")
    _generated()


if __name__ == "__main__":
    _solve_the_largest()
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6)
