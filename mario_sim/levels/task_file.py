"""Files of navigation tasks: JSON Lines, gzipped if the name ends in .gz."""

import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field

from mario_sim.errors import InputError
from mario_sim.levels.level import Level
from mario_sim.levels.limits import (
    MAX_FILE_BYTES,
    MAX_KEPT_TASK_BYTES,
    MAX_KEPT_TASKS,
    MAX_TASK_FILE_BYTES,
    MAX_TASK_FILE_LINES,
)
from mario_sim.levels.mazes import Maze
from mario_sim.settings import Settings
from mario_sim.tiles import Cell, feet_in


class _Identified(Settings):
    model_config = ConfigDict(extra="ignore")

    id: int = Field(ge=-(2**63), lt=2**63)


class _Task(_Identified):
    rows: list[str]
    start: Cell
    goal: Cell
    family: str | None = None
    par: int | None = Field(default=None, gt=0)


@contextmanager
def _blaming(path: Path, number: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}, line {number}: {error}") from None


def _facts_in(text: str) -> dict[str, Any]:
    try:
        facts = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"not JSON ({error.msg}, column {error.colno})") from None
    except (RecursionError, ValueError):
        raise InputError("its JSON is nested too deeply, or has a number that is too long") from None
    if not isinstance(facts, dict):
        raise InputError("not a JSON object")
    return facts


def _maze_in(text: str) -> Maze:
    line = _Task(**_facts_in(text))
    terrain = Level(line.rows)
    start = feet_in(terrain.open_cell(line.start, "start"))
    return Maze(
        line.id, Level.from_grids(terrain.tiles, start=start, theme="castle", goal=line.goal), line.family, line.par
    )


def _lines_of(path: Path) -> Iterator[tuple[int, str]]:
    """Those that are not blank, with their numbers. Only one is held at a time."""
    unpacked = 0
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            for number, text in enumerate(iter(lambda: file.readline(MAX_FILE_BYTES + 1), ""), 1):
                unpacked += len(text)
                if len(text) > MAX_FILE_BYTES:
                    raise InputError(f"{path}, line {number} is longer than the limit of {MAX_FILE_BYTES:,} bytes")
                if unpacked > MAX_TASK_FILE_BYTES or number > MAX_TASK_FILE_LINES:
                    raise InputError(
                        f"{path} holds more than the limit of {MAX_TASK_FILE_BYTES:,} bytes "
                        f"or {MAX_TASK_FILE_LINES:,} lines"
                    )
                if not text.isspace():
                    yield number, text
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def _every_line(path: Path) -> dict[int, str]:
    lines, size = {}, 0
    for number, text in _lines_of(path):
        lines[number] = text
        size += len(text)
        if size > MAX_KEPT_TASK_BYTES or len(lines) > MAX_KEPT_TASKS:
            raise InputError(
                f"{path} holds more than the limit of {MAX_KEPT_TASKS:,} tasks or {MAX_KEPT_TASK_BYTES:,} bytes "
                "for one run: split it, or choose one task by its id"
            )
    if not lines:
        raise InputError(f"{path} holds no tasks")
    return lines


def _line_with(path: Path, id: int) -> dict[int, str]:
    found: dict[int, str] = {}
    for number, text in _lines_of(path):
        with _blaming(path, number):
            if _Identified(**_facts_in(text)).id == id:
                if found:
                    raise InputError(f"the id {id} is also on line {min(found)}, so it does not name one task")
                found[number] = text
    if not found:
        raise InputError(f"{path} has no task with the id {id}")
    return found


def read_tasks(path: Path, id: int | None = None) -> list[Maze]:
    """Every task in the file's order, whether or not ids repeat, or the one task that has this id."""
    lines = _every_line(path) if id is None else _line_with(path, id)
    mazes = []
    for number in list(lines):
        with _blaming(path, number):
            mazes.append(_maze_in(lines.pop(number)))
    return mazes
