"""A comparison as a picture, with a row for each file."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.ticker import PercentFormatter
from scipy.stats import sem, t

from mario_cli.comparison.report import Row, causes_in
from mario_cli.comparison.scores import Scores
from mario_cli.reports.charts import chart

_ROW_INCHES, _MOST_INCHES = 0.26, 200
_MOST_LABEL_CHARACTERS, _MOST_ROWS_AT_A_GLANCE = 40, 25
_COLOURS = [colormaps["tab20"](index) for index in (*range(2, 20, 2), *range(3, 20, 2))]  # blue is for the dots


def write_plot(path: Path, files: Sequence[Scores], rows: Sequence[Row]) -> None:
    differ = any(row["world_differs"] for row in rows)
    title = "Results side by side" + " (* played a different world from the first)" * differ
    with warnings.catch_warnings(), chart(path, title, columns=4, sharey=True) as (wins, time, returns, losses):
        warnings.filterwarnings("ignore", "Glyph")  # a letter that the font lacks is drawn as a box
        wins.figure.set_size_inches(14, min(max(1.3 + _ROW_INCHES * len(files), 3.2), _MOST_INCHES))
        for place, (scores, row) in enumerate(zip(files, rows, strict=True)):
            _draw_dot(wins, place, row["win_rate"], (row["win_rate_low"], row["win_rate_high"]))
            if row["won"]:
                _draw_dot(time, place, row["median_win_seconds"], np.percentile(scores.winning_seconds, (25, 75)))
            if row["mean_return"] is not None:
                _draw_dot(returns, place, row["mean_return"], _interval_of_the_mean(scores.returns))
        _draw_losses(losses, causes_in(files), rows)
        wins.set(title="win rate, 95% interval", xlim=(-0.03, 1.03), ylim=(len(files) - 0.4, -0.6))
        time.set(title="median win in s, quartiles", xlim=(0, None))
        returns.set(title="mean return, 95% interval")
        losses.set(title="share of episodes lost, by cause", xlim=(0, None))
        wins.set_yticks(range(len(files)), list(map(_label_of, rows)), parse_math=False)
        for axes in (wins, time, returns, losses):
            axes.tick_params(labeltop=len(files) > _MOST_ROWS_AT_A_GLANCE)
        for axes in (wins, losses):
            axes.xaxis.set_major_formatter(PercentFormatter(1))


def _label_of(row: Row) -> str:
    label = row["results"]
    short = f"...{label[3 - _MOST_LABEL_CHARACTERS :]}" if len(label) > _MOST_LABEL_CHARACTERS else label
    return short + " *" * bool(row["world_differs"])


def _interval_of_the_mean(values: Sequence[float]) -> tuple[float, float]:
    reach = t.ppf(0.975, len(values) - 1) * sem(values) if len(set(values)) > 1 else 0
    return np.mean(values) - reach, np.mean(values) + reach


def _draw_dot(axes: Any, place: int, middle: float, ends: Any) -> None:
    axes.plot(ends, (place, place), color="C0", alpha=0.5, linewidth=2.5)
    axes.plot(middle, place, "o", color="C0")


def _draw_losses(axes: Any, causes: Sequence[str], rows: Sequence[Row]) -> None:
    left, bars = np.zeros(len(rows)), []
    for number, cause in enumerate(causes):
        shares = np.array([row[f"lost_{cause}"] / row["episodes"] for row in rows])
        bars.append(axes.barh(range(len(rows)), shares, 0.7, left, color=_COLOURS[number % len(_COLOURS)]))
        left += shares
    if shown := causes[: len(_COLOURS)]:
        legend = axes.figure.legend(bars[: len(shown)], shown, loc="outside right upper", frameon=False, fontsize=8)
        for text in legend.get_texts():
            text.set_parse_math(False)
