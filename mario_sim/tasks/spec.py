"""All that is needed to start an episode again."""

import json
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from mario_sim.errors import InputError
from mario_sim.levels.level import Level
from mario_sim.physics import Physics
from mario_sim.storage import check_format
from mario_sim.tasks import checked_name, is_trusted, task_named
from mario_sim.tasks.navigation import MAZE_REACH
from mario_sim.tasks.rewards import Rewards
from mario_sim.tasks.task import NO_LIMIT
from mario_sim.tiles import TILE_PIXELS, Cell, Tile

FORMAT = 2
"""Only a spec with an opening needs it, so the others are written as 1, which every release reads."""


class Opening(NamedTuple):
    """Steps that have been played already, where one agent takes over from another."""

    steps: int
    keys: str
    goal_moves: list[list[int]]


_PARS_ALLOWED = 3


@dataclass(frozen=True)
class EpisodeSpec:
    """Make one with `of`."""

    task: str
    level: Level
    """As the task plays it."""
    physics: Physics
    rewards: Rewards
    limit: int
    """In steps for the competition, otherwise in frames."""
    goal: Cell | None = None
    id: int = 0
    """The seed, the id in a task file, or the place among the level files."""
    labels: dict[str, Any] = field(default_factory=dict)
    """Facts that are copied into the result, such as a maze's `family` and `par`."""
    opening: Opening | None = None

    @classmethod
    def of(
        cls,
        task: str,
        level: Level,
        goal: Cell | None = None,
        physics: Physics | None = None,
        rewards: Rewards | None = None,
        limit: int | None = None,
        par: int = 0,
    ) -> "EpisodeSpec":
        """What is left out is the level's own, or the task's, with time for three times `par` to a far goal."""
        rules = task_named(task)
        played, goal = rules.arrange(level, level.open_cell(goal, "goal") if goal else level.goal)
        start = int(level.start[0] / TILE_PIXELS), int(level.start[1] / TILE_PIXELS)
        is_far = goal is not None and max(abs(goal[0] - start[0]), abs(goal[1] - start[1])) > MAZE_REACH
        least = -(-_PARS_ALLOWED * par * is_far // rules.limit_frames)
        limit = min(limit or max(rules.limit_for((level.width, level.height), start, goal), least), NO_LIMIT)
        labels = {"enemies_removed": True} if played is not level and _enemies_in(played) < _enemies_in(level) else {}
        return cls(task, played, physics or rules.physics_for(goal), rewards or rules.rewards, limit, goal, 0, labels)

    def named(self, id: int, **labels: Any) -> "EpisodeSpec":
        return replace(self, id=id, labels=self.labels | labels)

    def to_facts(self) -> dict[str, Any]:
        """As JSON holds it."""
        level = self.level
        layout = {"rows": level.rows, "exit": level.exit, "enemies": [*map(list, level.enemies)]}
        return {
            "format": FORMAT if self.opening else 1,
            **{name: value for name, value in vars(self).items() if name != "opening"},
            **({"opening": self.opening._asdict()} if self.opening else {}),
            "level": layout | {"start": list(level.start), "theme": level.theme},
            "physics": self.physics.model_dump(),
            "rewards": self.rewards.model_dump(),
            "goal": self.goal and list(self.goal),
        }

    @classmethod
    def from_facts(cls, facts: Any) -> "EpisodeSpec":
        try:
            check_format("the episode's spec", facts.get("format"), FORMAT)
            task, level, goal, limit = facts["task"], Level(**facts["level"]), facts["goal"], int(facts["limit"])
            if not is_trusted(checked_name(task)):
                raise InputError(f"the task {task} is not built in: to load it, add --task {task}")
            rules = Physics(**facts["physics"]), Rewards(**facts["rewards"]), min(max(limit, 1), NO_LIMIT)
            rest = facts["id"], {**facts["labels"]}, _opening_in(**facts["opening"]) if "opening" in facts else None
            return cls(task, level, *rules, goal and level.open_cell(goal, "goal"), *rest)
        except InputError:
            raise
        except (AttributeError, KeyError, TypeError, ValueError, OverflowError) as error:
            raise InputError(f"the episode's spec is damaged: {error!r:.100}") from None

    @classmethod
    def from_json(cls, text: str, task: str) -> "EpisodeSpec":
        """Of the task that the user has named, and so trusts."""
        task_named(task)
        try:
            spec = cls.from_facts(json.loads(text))
        except json.JSONDecodeError:
            raise InputError("spec is not JSON") from None
        if spec.task != task:
            raise InputError(f"spec is of the task {spec.task}, and task is {task}")
        return spec


def _opening_in(steps: Any, keys: Any, goal_moves: Any) -> Opening:
    return Opening(int(steps), str(keys), [[int(step), int(column), int(row)] for step, column, row in goal_moves])


def _enemies_in(level: Level) -> int:
    return int(np.count_nonzero(level.spawns) + np.count_nonzero(level.tiles == Tile.CANNON_MUZZLE))
