"""Tables of results, in Markdown, which reads well in a terminal too."""

from collections.abc import Sequence

from scipy.stats import binomtest


def markdown_table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(heads, *rows, strict=True)]
    lines = [heads, ["-" * width for width in widths], *rows]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def share_with_interval(successes: int, count: int) -> str:
    """With its 95% Wilson interval."""
    low, high = binomtest(successes, count).proportion_ci(method="wilson")
    return f"{successes / count:.1%} ({100 * low:.1f} to {100 * high:.1f})"
