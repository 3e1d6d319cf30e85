"""`mario compare`."""

from pathlib import Path
from typing import Annotated

import typer

from mario_cli.commands.options import Overwrite


def compare(
    results: Annotated[
        list[Path],
        typer.Argument(metavar="RESULTS...", help="Results files, or folders of them. The first is the baseline."),
    ],
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a row for each file, as CSV.")] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the figures as a PNG.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Put results side by side, with paired tests against the first file.

    Example: mario compare svp.jsonl class_results --csv grades.csv --plot grades.png
    """
    from mario_cli.comparison.plot import write_plot
    from mario_cli.comparison.report import rows_of, text_of, write_rows
    from mario_cli.comparison.scores import Scores, printable
    from mario_sim.errors import InputError, cause_of
    from mario_sim.folders import files_below
    from mario_sim.outputs import Output, claimed, picture

    if plot and plot.suffix.lower() not in (".png", ""):
        raise InputError(f"--plot draws a PNG, so it cannot be called {plot}")
    paths: list[Path] = []
    for given in results:
        if given.is_dir():  # the baseline may lie in it
            paths += [file for file in files_below(given, ".jsonl", "results") if file not in paths[:1]]
        else:
            paths.append(given)
    in_one_folder = len({path.parent for path in paths}) == 1
    outputs = [*([Output("--csv", csv)] if csv else []), *([picture("--plot", plot, "png")] if plot else [])]
    with claimed(outputs, paths, overwrite):
        files, skipped = list[Scores](), list[str]()
        for path in paths:
            try:
                files.append(Scores.read(path, path.name if in_one_folder else str(path)))
            except (InputError, OSError) as error:
                if not files:  # the baseline
                    raise
                skipped.append(printable(cause_of(error)))
        rows = rows_of(files)
        if csv:
            write_rows(csv, rows)
        if plot:
            write_plot(plot, files, rows)
    print(text_of(files, rows))
    if skipped:
        raise InputError(f"left out {len(skipped)} of {len(paths)} files: {'; '.join(skipped)}")
