"""A comparison's figures, as rows for CSV and as tables with notes."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean, median
from typing import Any

from mario_cli.comparison.pairing import Pairing, difference_in_world, numbered, paired
from mario_cli.comparison.scores import Scores
from mario_cli.reports.charts import write_csv
from mario_cli.reports.tables import markdown_table, share_with_interval, wilson_interval

Row = dict[str, Any]

_MOST_NAMED = 5
_MOST_AGENT_CHARACTERS = 40


def causes_in(files: Sequence[Scores]) -> list[str]:
    """The commonest first."""
    return [cause for cause, _ in sum((scores.losses for scores in files), Counter[str]()).most_common()]


def rows_of(files: Sequence[Scores]) -> list[Row]:
    """The first file is the baseline. None stands for a figure that does not exist."""
    rows, causes = [], causes_in(files)
    for scores in files:
        seconds, returns, losses, count = scores.winning_seconds, scores.returns, scores.losses, len(scores.episodes)
        low, high = wilson_interval(len(seconds), count)
        is_baseline = scores is files[0]
        rows.append(
            {
                "results": scores.label,
                "agent": scores.agent,
                "episodes": count,
                "won": len(seconds),
                "win_rate": len(seconds) / count,
                "win_rate_low": low,
                "win_rate_high": high,
                "median_win_seconds": median(seconds) if seconds else None,
                "mean_return": fmean(returns) if returns else None,
                **{f"lost_{cause}": losses[cause] for cause in causes},
                "world_differs": "" if is_baseline else difference_in_world(scores, files[0]),
                "goals_moved": scores.goals_moved,
                **(dict.fromkeys(Pairing._fields) if is_baseline else paired(scores, files[0])._asdict()),
            }
        )
    return rows


def write_rows(path: Path, rows: Sequence[Row]) -> None:
    """Text is quoted, since a spreadsheet may split at semicolons too."""
    safe = ({key: _cell(value) for key, value in row.items()} for row in rows)
    write_csv(path, list(rows[0]), safe, quoting=csv.QUOTE_NONNUMERIC)


def _cell(value: Any) -> Any:
    """Text that a spreadsheet would take for a formula gets an apostrophe."""
    if isinstance(value, float):
        return float(f"{value:.9g}")
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value


def text_of(files: Sequence[Scores], rows: Sequence[Row]) -> str:
    heads = "results", "agent", "won", "win rate (95% interval)", "median win, s", "mean return", "lost by"
    parts = [markdown_table(heads, [_figures(scores, row) for scores, row in zip(files, rows, strict=True)])]
    if len(files) > 1:
        tests = "results", "shared", "only it won", "only the baseline won", "p of wins", "return gain", "p of return"
        parts += [f"Against the baseline, {files[0].label}, on the episodes that both played:"]
        parts += [markdown_table(tests, [_tests(row) for row in rows[1:]])]
    return "\n\n".join(filter(None, [*parts, "\n".join(_notes(files, rows))]))


def _figures(scores: Scores, row: Row) -> list[str]:
    is_long = len(scores.agent) > _MOST_AGENT_CHARACTERS
    return [
        scores.label,
        f"{scores.agent[: _MOST_AGENT_CHARACTERS - 3]}..." if is_long else scores.agent or "-",
        f"{row['won']} of {row['episodes']}",
        share_with_interval(row["won"], row["episodes"]),
        _shown(row["median_win_seconds"], ".2f"),
        _shown(row["mean_return"], ".2f"),
        ", ".join(f"{count} {cause}" for cause, count in scores.losses.most_common()) or "-",
    ]


def _tests(row: Row) -> list[str]:
    forms = "d", "d", "d", ".2g", "+.2f", ".2g"
    return [row["results"], *(_shown(row[key], form) for key, form in zip(Pairing._fields, forms, strict=True))]


def _shown(figure: float | None, form: str) -> str:
    return "-" if figure is None else format(figure, form)


def _remarks_on(scores: Scores, row: Row, baseline: Scores) -> Iterator[str]:
    if row["world_differs"]:
        yield f"Played a different world from {baseline.label} ({row['world_differs']})"
    if not scores.knows_its_worlds:
        yield "Format 1 does not say what was played, so episodes are paired by task and id alone"
    if scores.goals_moved:
        yield "The goal was moved in some episodes, whose wins are counted all the same"
    if len(scores.returns) < len(scores.episodes):
        yield "Unsolved levels have no return, and are left out of the figures for it"
    if any(earlier_plays for _, earlier_plays in numbered(scores, scores.knows_its_worlds)):
        yield "Levels were played more than once, and the intervals and tests take each play as independent"
    if scores.is_cut_short:
        yield "The last line was cut short, and is left out"


def _notes(files: Sequence[Scores], rows: Sequence[Row]) -> Iterator[str]:
    """One line for each remark, however many files it is true of."""
    labels: dict[str, list[str]] = {}
    for scores, row in zip(files, rows, strict=True):
        for remark in _remarks_on(scores, row, files[0]):
            labels.setdefault(remark, []).append(scores.label)
    for remark, named in labels.items():
        more = f" and {len(named) - _MOST_NAMED} more" * (len(named) > _MOST_NAMED)
        yield f"{remark}: {', '.join(named[:_MOST_NAMED])}{more}."
