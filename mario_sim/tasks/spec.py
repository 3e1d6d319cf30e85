"""All that is needed to start an episode again."""

import json
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from pydantic import Field

from mario_sim.errors import InputError
from mario_sim.levels.level import Level
from mario_sim.physics import CLASSIC, FRAMES_PER_SECOND, Physics
from mario_sim.settings import Settings
from mario_sim.storage import check_format
from mario_sim.tiles import Cell, Tile, standing_cells

FORMAT = 1
TASKS = ("navigation", "competition", "manual")
NO_LIMIT = 2**31 - 1

MAZE_FRAMES = 15 * FRAMES_PER_SECOND
_MAZE_REACH = 11
_FRAMES_A_FURTHER_TILE = 10


class Rewards(Settings):
    """The defaults are the competition's. Running out of time earns `death`."""

    step: float = -0.01
    coin: float = 1.0
    kill: float = 1.0
    goal: float = 100.0
    death: float = -10.0


NAVIGATION_REWARDS = Rewards(coin=0, kill=0, goal=1, death=-1)


class Instance(Settings):
    """The settings of the competition's episode. `width` is that of the levels that it generates."""

    physics: Physics = Physics()
    rewards: Rewards = Rewards()
    width: int = 370
    max_steps: int = Field(default=1000, ge=1, le=NO_LIMIT)


INSTANCES = (
    Instance(),
    Instance(rewards=Rewards(goal=0, death=0, coin=0)),
    Instance(rewards=Rewards(goal=10, death=-100, coin=0, kill=0)),
    Instance(width=200, rewards=Rewards(goal=0, death=0, kill=0)),
    Instance(width=200, rewards=Rewards(goal=0, coin=0, kill=0)),
    Instance(physics=Physics(walk=0.3, run=0.6, jump=-1, wall_jump=-1, fall_drag=0.42)),
    Instance(physics=Physics(jump_frames=15)),
    Instance(physics=Physics(walk=1.2, run=2.4, jump=-3.9, fall_drag=0.92)),
    Instance(width=670, max_steps=2000),
    Instance(physics=Physics(fall_drag=0.42)),
)
"""The competition's ten practice instances."""


def practice_instance(number: int) -> Instance:
    if number not in range(len(INSTANCES)):
        raise InputError(f"there is no instance {number!r}: they are 0 to {len(INSTANCES) - 1}")
    return INSTANCES[number]


@dataclass(frozen=True)
class EpisodeSpec:
    """Make one with `navigation`, `competition` or `manual`."""

    task: str
    level: Level
    physics: Physics
    rewards: Rewards
    limit: int
    """In steps for the competition, otherwise in frames."""
    goal: Cell | None = None
    id: int = 0
    """The task's id, or the seed."""
    labels: dict[str, Any] = field(default_factory=dict)
    """Facts that are copied into the result, such as a maze's `family` and `par`."""

    @classmethod
    def navigation(
        cls, level: Level, goal: Cell | None = None, physics: Physics = CLASSIC, limit: int | None = None
    ) -> "EpisodeSpec":
        """On the level without its enemies. The goal defaults to the place to stand that is nearest to the exit."""
        goal = _by_the_exit(level) if goal is None else level.open_cell(goal, "goal")
        tiles = np.where(level.tiles == Tile.CANNON_MUZZLE, np.uint8(Tile.CANNON_BASE), level.tiles)
        peaceful = Level.from_grids(tiles, start=level.start, theme=level.theme)
        start = int(level.start[0] / 16), int(level.start[1] / 16)
        return cls("navigation", peaceful, physics, NAVIGATION_REWARDS, limit or frames_allowed(start, goal), goal)

    @classmethod
    def competition(cls, level: Level, instance: Instance = INSTANCES[0]) -> "EpisodeSpec":
        if level.exit is None:
            raise InputError("the competition's task needs a level with an exit, and a maze has none")
        return cls("competition", level, instance.physics, instance.rewards, instance.max_steps)

    @classmethod
    def manual(
        cls, level: Level, goal: Cell | None = None, physics: Physics | None = None, limit: int | None = None
    ) -> "EpisodeSpec":
        """For a person: keys every frame, and no time limit. A maze has the navigation task's physics."""
        physics = physics or (Physics() if goal is None else CLASSIC)
        goal = goal and level.open_cell(goal, "goal")
        return cls("manual", level, physics, Rewards(step=0), limit or NO_LIMIT, goal)

    def named(self, id: int, **labels: Any) -> "EpisodeSpec":
        return replace(self, id=id, labels=labels)

    def to_json(self) -> str:
        level = {name: getattr(self.level, name) for name in ("rows", "exit", "enemies", "start", "theme")}
        settings = {"physics": self.physics.model_dump(), "rewards": self.rewards.model_dump()}
        return json.dumps({"format": FORMAT, **vars(self), "level": level, **settings})

    @classmethod
    def from_json(cls, text: str) -> "EpisodeSpec":
        try:
            facts = json.loads(text)
            check_format("the episode's spec", facts.pop("format", None), FORMAT)
            level, goal = Level(**facts.pop("level")), facts.pop("goal")
            physics, rewards = Physics(**facts.pop("physics")), Rewards(**facts.pop("rewards"))
            if facts["task"] not in TASKS:
                raise InputError(f"unknown task {facts['task']!r}")
            return cls(
                level=level, physics=physics, rewards=rewards, goal=goal and level.open_cell(goal, "goal"), **facts
            )
        except (json.JSONDecodeError, AttributeError, KeyError, TypeError) as error:
            raise InputError(f"the episode's spec is damaged: {error}") from None


def frames_allowed(start: Cell, goal: Cell) -> int:
    """The paper's 15 s for a goal as near as its own, and 0.4 s for each tile that the goal is farther."""
    distance = max(abs(goal[0] - start[0]), abs(goal[1] - start[1]))
    return MAZE_FRAMES + _FRAMES_A_FURTHER_TILE * max(distance - _MAZE_REACH, 0)


def _by_the_exit(level: Level) -> Cell:
    """The lowest place to stand in the column nearest to the exit that has one."""
    rows, columns = np.nonzero(standing_cells(level.tiles))
    if level.exit is None or not len(rows):
        raise InputError("the navigation task needs a goal, or a level with an exit and a place to stand")
    best = np.lexsort((-rows, abs(columns - level.exit)))[0]
    return int(columns[best]), int(rows[best])
