"""Tables of results, in Markdown, which reads well in a terminal too."""

from collections.abc import Sequence

from scipy.stats import binomtest


def markdown_table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(heads, *rows, strict=True)]
    lines = [heads, ["-" * width for width in widths], *rows]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def wilson_interval(successes: int, count: int) -> tuple[float, float]:
    """At 95%."""
    low, high = binomtest(successes, count).proportion_ci(method="wilson")
    return float(low), float(high)


def share_with_interval(successes: int, count: int) -> str:
    low, high = wilson_interval(successes, count)
    return f"{successes / count:.1%} ({100 * low:.1f} to {100 * high:.1f})"
