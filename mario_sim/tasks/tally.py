"""The line that sums up some results."""

from collections import Counter
from statistics import median

from mario_sim.physics import FRAMES_PER_SECOND
from mario_sim.tasks.results import Result

_LOSSES = "dead", "timeout", "forfeit"
_REMARKS = {
    "enemies_removed": "this task removed the enemies",
    "goal_moved": "the goal was moved",
    "taken_over_at": "taken over from a recording",
}


class Tally:
    def __init__(self) -> None:
        self.outcomes: Counter[str] = Counter()
        self._total_return = 0.0
        self._winning_frames: list[int] = []
        self._times_par: list[float] = []
        self._last: Result = {}
        self._remarks: set[str] = set()

    def add(self, result: Result) -> None:
        self._last = result
        self.outcomes[result["outcome"]] += 1
        self._total_return += result["return"]
        self._remarks.update(remark for key, remark in _REMARKS.items() if result.get(key))
        won = result["outcome"] == "won"
        if won:
            self._winning_frames.append(result["frames"])
        if "par" in result:
            self._times_par.append(result["frames"] / result["par"] if won else float("inf"))

    def __str__(self) -> str:
        return "; ".join([self._figures(), *sorted(self._remarks)])

    def _figures(self) -> str:
        count, last = self.outcomes.total(), self._last
        if count == 1:
            seconds = last["frames"] / FRAMES_PER_SECOND
            cause = f", cause: {last['cause']}" if last["outcome"] in ("dead", "forfeit") and last.get("cause") else ""
            return (
                f"{last['outcome']} after {seconds:.2f} s ({last['frames']} frames), return {last['return']:.2f}{cause}"
            )
        parts = [f"won {self.outcomes['won']} of {count} ({self.outcomes['won'] / max(count, 1):.1%})"]
        parts += [f"{self.outcomes[outcome]} {outcome}" for outcome in _LOSSES if self.outcomes[outcome]]
        if self._winning_frames:
            parts.append(f"median win in {median(self._winning_frames) / FRAMES_PER_SECOND:.2f} s")
        if self._times_par:
            parts.append(f"median {median(self._times_par):.2f} times par")
        return ", ".join([*parts, f"mean return {self._total_return / max(count, 1):.2f}"])
