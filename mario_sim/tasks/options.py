"""A user's choice of what to play, as the command line and the ROS parameters give it. This loads no engine."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, field_validator, model_validator

from mario_sim.errors import InputError
from mario_sim.folders import files_below
from mario_sim.settings import Settings

MOST_EPISODES = 10_000_000
SHIPPED_LEVELS = Path(__file__).parent.parent / "levels/shipped"

SOURCE_OF = {
    **dict.fromkeys(("maze", "family", "size"), "maze"),
    **dict.fromkeys(("tasks", "id"), "tasks"),
    "level": "level",
    **dict.fromkeys(("seed", "difficulty", "theme", "cannons", "width"), "seed"),
}
"""The source of levels that each option belongs to."""


def is_given(value: Any) -> bool:
    return value is not None and value is not False


def source_of(options: Mapping[str, Any], spelling: Mapping[str, str] | None = None) -> str | None:
    """The one source that these options name, if any. `spelling` has the user's own words for some of them."""
    given = [key for key in SOURCE_OF if is_given(options.get(key))]
    if len({SOURCE_OF[key] for key in given}) > 1:
        names = " and ".join((spelling or {}).get(key, key) for key in given)
        raise InputError(f"choose one world: {names} do not go together")
    return SOURCE_OF[given[0]] if given else None


def parse_seeds(text: str) -> range:
    """`7` or `0-999`."""
    match = re.fullmatch(r"\s*(-?\d{1,19})(?:\s*-\s*(-?\d{1,19}))?\s*", text)
    if not match or int(match[2] or match[1]) < int(match[1]):
        raise InputError(f"'{text}' is not a seed such as 7, or a rising range such as 0-999")
    first, last = int(match[1]), int(match[2] or match[1])
    if last - first >= MOST_EPISODES:
        raise InputError(f"'{text}' is more than the limit of {MOST_EPISODES:,} seeds")
    return range(first, last + 1)


def level_files(path: Path) -> list[Path]:
    """The file itself, the one of ours that has this name, or every *.txt below a folder, with 2 before 10.

    As in a shell, hidden ones are left out.
    """
    if not path.is_dir():
        shipped = SHIPPED_LEVELS / f"{path}.txt"
        return [shipped if len(path.parts) == 1 and not path.exists() and shipped.is_file() else path]
    return files_below(path, ".txt", "level")


class WorldOptions(Settings):
    """At most one of `maze`, `tasks`, `level` and `seed`. With none, maze 0 for navigation, and otherwise seed 121."""

    maze: str | None = Field(default=None, description="seeds of our own mazes: 7 or 0-999")
    family: str | None = Field(default=None, description="their terrain: a family, familiar, held-out, novel or paper")
    size: int | None = Field(default=None, description="their side, in tiles; 33 by default")
    tasks: Path | None = Field(default=None, description="a file of navigation tasks")
    id: int | None = Field(default=None, description="the one task to take from that file")
    level: tuple[Path, ...] | None = Field(
        default=None, min_length=1, description="level files, folders, or names of ours"
    )
    seed: str | None = Field(default=None, description="seeds of generated courses: 121 or 0-999")
    difficulty: int | None = Field(default=None, ge=0, le=1000, description="of generated courses; 0 by default")
    theme: Literal["overground", "underground", "castle"] | None = Field(
        default=None, description="of generated courses: overground, underground or castle"
    )
    cannons: bool = Field(default=False, description="let generated courses have cannons")
    instance: int = Field(default=0, ge=0, le=9, description="the competition's practice instance")
    physics: Path | None = Field(default=None, description="a YAML file of changes to the task's physics")
    time_limit: float | None = Field(default=None, ge=0.04, le=1e7, description="in seconds of game time")
    episodes: int = Field(default=1, ge=1, le=MOST_EPISODES, description="how many times to play each level")

    @field_validator("level", mode="before")
    @classmethod
    def _one_or_several(cls, paths: Any) -> Any:
        return None if paths is None else [*map(str, paths if isinstance(paths, list | tuple) else [paths])]

    @model_validator(mode="after")
    def _names_one_source(self) -> "WorldOptions":
        if source_of(vars(self)) == "tasks" and self.tasks is None:
            raise InputError("an id needs a file of tasks")
        return self

    def files(self) -> Iterable[Path]:
        """All that it reads."""
        yield from filter(None, (self.tasks, self.physics))
        for path in self.level or ():
            yield from level_files(path)
