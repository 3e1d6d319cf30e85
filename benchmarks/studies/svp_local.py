"""How many nearby goals the paper's skills reach in 5 s: of all in the window, and of those with a way inside it."""

import numpy as np
from scipy.ndimage import label

from mario_bringup.pipeline import make_agent
from mario_cli.reports.tables import markdown_table, share_with_interval
from mario_sim.levels.mazes import generate_maze
from mario_sim.snapshot import Snapshot
from mario_sim.tasks.episode import Episode, play
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tiles import SOLID, standing_cells

FRAMES, MAZES, REACH = 125, 300, 5


class SkillAlone:
    task = "navigation"

    def __init__(self, agent: str) -> None:
        self._controller = make_agent(agent).stages["controller"]

    def act(self, snapshot: Snapshot) -> int:
        return self._controller.act(snapshot, snapshot.goal)


def main() -> None:
    specs, is_joined = [], []
    for seed in range(MAZES):
        level = generate_maze(seed, "paper").level
        left, top = (int(pixels // 16) - REACH for pixels in level.start)
        window = np.s_[top : top + 2 * REACH + 1, left : left + 2 * REACH + 1]
        regions = label(~SOLID[level.tiles[window]])[0]
        for row, column in np.argwhere(standing_cells(level.tiles)[window]).tolist():
            if (row, column) != (REACH, REACH):
                specs.append(EpisodeSpec.of("navigation", level, (left + column, top + row), limit=FRAMES))
                is_joined.append(regions[row, column] == regions[REACH, REACH])
    rows = []
    for agent, paper in (("svp-basis", "77%"), ("svp-flexi", "95%")):
        skill = SkillAlone(agent)
        wins = np.array([play(skill, Episode(spec))["outcome"] == "won" for spec in specs])
        shares = (share_with_interval(int(some.sum()), len(some)) for some in (wins, wins[is_joined]))
        rows.append([agent, *shares, paper])
    heads = ["skill", f"all {len(specs):,} goals", f"the {sum(is_joined):,} with a way inside the window", "paper"]
    print(markdown_table(heads, rows))


if __name__ == "__main__":
    main()
