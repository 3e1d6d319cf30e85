"""`mario reproduce`."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from mario_cli.commands.options import Jobs, Overwrite, Scheduler, refuse_options


class Paper(str, Enum):
    svp = "svp"
    hrl = "hrl"


def reproduce(
    paper: Annotated[Paper, typer.Argument(help="svp: Dann et al. (2017). hrl: Joshi et al. (2012).")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="For the figures, the table and the results.")],
    episodes: Annotated[
        int | None, typer.Option(min=1, max=10**6, metavar="N", help="[default: 10,000 for svp; 2,000 a run for hrl]")
    ] = None,
    runs: Annotated[
        int | None, typer.Option(min=1, max=1000, metavar="R", help="Of each agent, for hrl. [default: 10]")
    ] = None,
    overwrite: Overwrite = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Run a paper's experiments, draw its figures, and print our results beside its own.

    Example: mario reproduce hrl --out runs/hrl-paper
    """
    from mario_cli.workers import Workers
    from mario_sim.jit import announce_compiling
    from mario_sim.outputs import Output, claimed
    from mario_sim.storage import replacing

    announce_compiling()
    with claimed([Output("--out", out, is_folder=True)], overwrite=overwrite):
        if paper is Paper.svp:
            from mario_cli.reports.svp_paper import reproduce_svp

            refuse_options("reproducing svp", runs=runs)
            table = reproduce_svp(out, episodes or 10_000, Workers(jobs, scheduler))
        else:
            from mario_cli.reports.hrl_paper import reproduce_hrl

            table = reproduce_hrl(out, episodes or 2000, runs or 10, Workers(jobs, scheduler))
        with replacing(out / "table.md") as file:
            file.write(f"{table}\n".encode())
    print(f"{table} Figures are in {out}.")
