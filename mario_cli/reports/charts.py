"""The look of every chart, and the files beside them."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from mario_sim.storage import replacing


@contextmanager
def chart(path: Path, title: str, rows: int = 1, columns: int = 1, **sharing: Any) -> Iterator[list[Any]]:
    """Axes to draw on, which are then saved as a PNG."""
    figure = Figure(figsize=(max(4.2 * columns, 6.4), 3.2 * rows + 0.8), dpi=110, layout="constrained")
    figure.suptitle(title)
    panels = figure.subplots(rows, columns, squeeze=False, **sharing).ravel().tolist()
    for axes in panels:
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
    yield panels
    with replacing(path) as file:
        figure.savefig(file, format="png")


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, Any]], **dialect: Any) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, lineterminator="\n", **dialect)
    writer.writeheader()
    writer.writerows(rows)
    with replacing(path) as file:
        file.write(text.getvalue().encode())
