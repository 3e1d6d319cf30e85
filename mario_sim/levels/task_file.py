"""Files of navigation tasks: JSON Lines, gzipped if the name ends in .gz."""

import gzip
import json
import zlib
from pathlib import Path

from pydantic import ConfigDict, Field

from mario_sim.errors import InputError
from mario_sim.levels.level import Level
from mario_sim.levels.mazes import Maze
from mario_sim.settings import Settings
from mario_sim.tiles import Cell, feet_in


class _Line(Settings):
    model_config = ConfigDict(extra="ignore")

    id: int
    rows: list[str]
    start: Cell
    goal: Cell
    family: str | None = None
    par: int | None = Field(default=None, gt=0)


def _maze_in(text: str) -> Maze:
    try:
        facts = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"not JSON ({error.msg}, column {error.colno})") from None
    if not isinstance(facts, dict):
        raise InputError("not a JSON object")
    line = _Line(**facts)
    terrain = Level(line.rows)
    level = Level.from_grids(terrain.tiles, start=feet_in(terrain.open_cell(line.start, "start")), theme="castle")
    return Maze(line.id, level, level.open_cell(line.goal, "goal"), line.family, line.par)


def read_tasks(path: Path) -> list[Maze]:
    mazes = []
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
            for number, text in enumerate(lines, 1):
                try:
                    if text.strip():
                        mazes.append(_maze_in(text))
                except InputError as error:
                    raise InputError(f"{path}, line {number}: {error}") from None
    except (OSError, EOFError, UnicodeDecodeError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    if not mazes:
        raise InputError(f"{path} holds no tasks")
    return mazes
