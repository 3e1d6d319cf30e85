"""A file against the baseline, on the episodes that both played."""

from collections import Counter
from collections.abc import Hashable
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy.stats import binomtest, permutation_test, rankdata, wilcoxon

from mario_cli.comparison.scores import Score, Scores, World

_FOLLOW_THE_LEVEL = "limit", "goal"
_MOST_FOR_AN_EXACT_TEST = 13


class Pairing(NamedTuple):
    shared: int
    only_it_won: int
    only_baseline_won: int
    wins_p: float | None
    """McNemar's exact test, two-sided."""
    return_gain: float | None
    return_p: float | None
    """Wilcoxon's signed-rank test, two-sided."""


def numbered(scores: Scores, by_world: bool) -> dict[tuple[Hashable, int], Score]:
    """By what was played, and by how many times it had been played before."""
    plays, episodes = Counter[Hashable](), dict[tuple[Hashable, int], Score]()
    for score in scores.episodes:
        key = score.world if by_world else score.name
        episodes[key, plays[key]] = score
        plays[key] += 1
    return episodes


def _both_numbered(scores: Scores, baseline: Scores) -> list[dict[tuple[Hashable, int], Score]]:
    return [numbered(each, scores.knows_its_worlds and baseline.knows_its_worlds) for each in (scores, baseline)]


def paired(scores: Scores, baseline: Scores) -> Pairing:
    own, base = _both_numbered(scores, baseline)
    pairs = [(score, base[key]) for key, score in own.items() if key in base]
    ahead = sum(not one.loss and bool(other.loss) for one, other in pairs)
    behind = sum(bool(one.loss) and not other.loss for one, other in pairs)
    wins_p = float(binomtest(ahead, ahead + behind).pvalue) if ahead + behind else 1.0 if pairs else None
    returns = [(one.total_reward, other.total_reward) for one, other in pairs]
    gains = [round(one - other, 9) for one, other in returns if one is not None and other is not None]
    return_p = _signed_rank_p([gain for gain in gains if gain]) if gains else None
    return Pairing(len(pairs), ahead, behind, wins_p, fmean(gains) if gains else None, return_p)


def _signed_rank_p(gains: list[float]) -> float:
    if len(gains) > _MOST_FOR_AN_EXACT_TEST:
        return float(wilcoxon(gains).pvalue)
    if len(gains) < 2:
        return 1.0
    # `wilcoxon` gives the same, but with ties it takes over a second, and a class has a hundred files.
    ranks = np.sign(gains) * rankdata(np.abs(gains))
    return float(permutation_test((ranks,), np.sum, permutation_type="samples").pvalue)


def difference_in_world(scores: Scores, baseline: Scores) -> str:
    """Empty if they played the same episodes, in whatever order."""
    own, base = _both_numbered(scores, baseline)
    extra, missing = ([one[key] for key in one.keys() - other.keys()] for one, other in ((own, base), (base, own)))
    if not (extra and missing):
        return "fewer episodes" if missing else "more episodes" if extra else ""
    if not (scores.knows_its_worlds and baseline.knows_its_worlds):
        return "another task, or other ids"

    def values(episodes: list[Score], field: str) -> set[int]:
        return {getattr(score.world, field) for score in episodes}

    fields = [field for field in World._fields if values(extra, field) != values(missing, field)]
    fields = [field for field in fields if "level" not in fields or field not in _FOLLOW_THE_LEVEL]
    return f"different {', '.join(fields) or 'episodes'}"
