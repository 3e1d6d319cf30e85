"""`svp` on familiar and new terrain, and over long ways. Arguments: how many small mazes, and how many large ones."""

import sys
from statistics import mean

from benchmarks.studies.scoring import results_of, times_par, won
from mario_bringup.pipeline import make_agent
from mario_cli.reports.tables import markdown_table
from mario_sim.tasks.options import WorldOptions
from mario_sim.tasks.worlds import Specs


def main(small: int = 1000, large: int = 100) -> None:
    agent, rows = make_agent("svp"), []
    sets = [(family, 33, small) for family in ("paper", "held-out", "novel")]
    for family, size, count in sets + [(family, 97, large) for family in ("familiar", "novel")]:
        specs = Specs.of(WorldOptions(maze=f"0-{count - 1}", family=family, size=size), "navigation")
        results = results_of(agent, list(specs))
        in_time = (each["outcome"] == "won" and each["frames"] <= 2 * each["par"] for each in results)
        by_par = [f"{mean(in_time):.1%}", times_par(results)] if "par" in results[0] else ["", ""]
        rows.append([f"`--maze 0-{count - 1} --family {family} --size {size}`", won(results), *by_par])
    print(markdown_table(["`mario eval svp` with", "won", "within twice `par`", "median time over `par`"], rows))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
