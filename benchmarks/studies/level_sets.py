"""The sets of levels on which the whole game is scored. Those of other people lie beside the checkout."""

from pathlib import Path

from mario_sim import Level
from mario_sim.tasks.options import level_files

SHARED = Path(__file__).resolve().parents[3] / "shared/levels"
COURSE_SEEDS = range(10_000, 10_500)


def _set_of(name: str) -> str | None:
    if name.startswith("generators"):
        return "pattern generators" if "pattern" in name else "plain generators"
    return "routes" if name.startswith("routes") else "people's" if "original" in name or "vglc" in name else None


def level_sets() -> dict[str, list[Level]]:
    """Of the files, only those that are known to be winnable."""
    sets: dict[str, list[Level]] = {}
    if SHARED.exists():
        unknown = (SHARED / "no-way-found.list").read_text().split()
        for path in level_files(SHARED):
            if (name := path.relative_to(SHARED).as_posix()) not in unknown and (chosen := _set_of(name)):
                sets.setdefault(chosen, []).append(Level.read(path))
    for difficulty in (5, 10):
        sets[f"difficulty {difficulty}"] = [Level.generate(seed, difficulty, cannons=True) for seed in COURSE_SEEDS]
    return sets
