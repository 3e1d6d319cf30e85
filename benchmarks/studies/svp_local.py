"""How many nearby goals the paper's skills reach in 5 s: of all in the 11 x 11 square, and of the reachable ones."""

import numpy as np

from mario_cli.reports.tables import markdown_table, share_with_interval
from mario_sim.levels.mazes import generate_maze
from mario_sim.physics import CLASSIC
from mario_sim.search.reachability import reachable_cells
from mario_sim.snapshot import Snapshot
from mario_sim.tasks.episode import Episode, play
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tiles import standing_cells
from svp_planner.controller import Controller
from svp_planner.model import load_model

FRAMES, MAZES, REACH = 125, 300, 5


class SkillAlone:
    task = "navigation"

    def __init__(self, agent: str) -> None:
        self._controller = Controller(load_model(agent, None, "skill"))

    def act(self, snapshot: Snapshot) -> int:
        return self._controller.act(snapshot, snapshot.goal)


def main() -> None:
    specs, reachable = [], []
    for seed in range(MAZES):
        level = generate_maze(seed, "paper").level
        reached, start = reachable_cells(level, CLASSIC, FRAMES), np.array(level.start[::-1]) // 16
        for row, column in np.argwhere(standing_cells(level.tiles)).tolist():
            if 0 < abs(start - (row, column)).max() <= REACH:
                specs.append(EpisodeSpec.of("navigation", level, (column, row), limit=FRAMES))
                reachable.append(reached[row, column])
    rows = []
    for agent, paper in (("svp-basis", "77%"), ("svp-flexi", "95%")):
        skill = SkillAlone(agent)
        wins = np.array([play(skill, Episode(spec))["outcome"] == "won" for spec in specs])
        rows.append(
            [agent, *(share_with_interval(int(some.sum()), len(some)) for some in (wins, wins[reachable])), paper]
        )
    print(markdown_table(["skill", f"all {len(specs):,} goals", f"the {sum(reachable):,} reachable", "paper"], rows))


if __name__ == "__main__":
    main()
