"""The solver over many levels: its results, and what is printed of them."""

from collections import Counter
from pathlib import Path
from statistics import median
from typing import Any

from mario_cli.evaluation import Work
from mario_sim.physics import FRAMES_PER_SECOND
from mario_sim.search.solver import Solution, solve_spec
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.options import WorldOptions
from mario_sim.tasks.results import NOBODY, Result
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tasks.verification import replayed
from mario_sim.tasks.worlds import Specs

_MOST_NAMED = 10
_SOURCE_NAMES = {"Courses": "courses", "Mazes": "mazes", "TaskFile": "tasks"}


class Solving(Work):
    episodes_a_job = 25

    def __init__(self, world: WorldOptions, budget: int) -> None:
        self.arguments, self._budget = (world, budget), budget
        self.specs = Specs.of(world, "platformer")
        self.player: dict[str, Any] = {**NOBODY, "agent": "solve", "settings": {"budget": budget}}

    def result_of(self, index: int, spec: EpisodeSpec) -> Result:
        return result_of_solution(solve_spec(spec, self._budget))


def result_of_solution(solution: Solution) -> Result:
    """A win's line is that of an episode that played its keys, so it has been checked."""
    counts = {name: getattr(solution, name) for name in ("jumps", "kills", "coins", "furthest_column")}
    if not solution.won:
        return Episode(solution.spec).result() | {"outcome": "unsolved", "reason": solution.reason} | counts
    result = replayed(solution.spec, solution.keys).result()
    assert (result["outcome"], result["keys"]) == ("won", solution.keys)
    return result | counts


def verdict_of(result: Result) -> str:
    if result["outcome"] == "won":
        way = f"{result['jumps']} jumps, {result['kills']} kills, {result['coins']} coins"
        return f"won in {result['frames'] / FRAMES_PER_SECOND:.2f} s ({result['frames']} frames), with {way}"
    width = len(result["spec"]["level"]["rows"][0])
    return f"unsolved: reached column {result['furthest_column']} of {width}, and ran out of {result['reason']}"


class Verdicts:
    """A summary for each folder, or for a world that has none."""

    def __init__(self, specs: Specs) -> None:
        self._source = _SOURCE_NAMES.get(type(specs.levels).__name__, "levels")
        self._frames: dict[str, list[int]] = {}
        self._reasons: dict[str, Counter[str]] = {}
        self._named: list[str] = []
        self._count = 0

    def add(self, result: Result) -> None:
        group = str(Path(result["level"]).parent) if "level" in result else self._source
        frames, reasons = self._frames.setdefault(group, []), self._reasons.setdefault(group, Counter())
        self._count += 1
        name = result.get("level") or f"{group}, {result['id']}"
        self._last = f"{name}: {verdict_of(result)}"
        if result["outcome"] == "won":
            frames.append(result["frames"])
        else:
            reasons[result["reason"]] += 1
            self._named += [self._last] * (len(self._named) < _MOST_NAMED)

    def __str__(self) -> str:
        if self._count == 1:
            return self._last
        lines = [_summary(group, frames, self._reasons[group]) for group, frames in self._frames.items()]
        every_win = [count for frames in self._frames.values() for count in frames]
        reasons = sum(self._reasons.values(), Counter[str]())
        if len(lines) != 1:
            lines.append(_summary("in all", every_win, reasons))
        more = reasons.total() - len(self._named)
        return "\n".join([*self._named, *[f"and {more} more unsolved, which --out would list"] * bool(more), *lines])


def _summary(group: str, frames: list[int], reasons: Counter[str]) -> str:
    count = len(frames) + reasons.total()
    parts = [f"won {len(frames)} of {count} ({len(frames) / max(count, 1):.1%})"]
    parts += [f"{number} unsolved (out of {reason})" for reason, number in sorted(reasons.items())]
    parts += [f"median win in {median(frames) / FRAMES_PER_SECOND:.2f} s"] if frames else []
    return f"{group}: {', '.join(parts)}"
