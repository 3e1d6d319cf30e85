"""The task of a person at the keyboard: any keys, every frame, and no time limit."""

from typing import Any

from mario_sim.levels.level import Level
from mario_sim.physics import CLASSIC, Physics
from mario_sim.tasks.instances import Instance
from mario_sim.tasks.rewards import Rewards
from mario_sim.tasks.task import Task
from mario_sim.tiles import Cell


class Manual(Task):
    physics = Physics()
    rewards = Rewards(step=0)
    action_keys = tuple(range(16))

    def arrange(self, level: Level, goal: Cell | None) -> tuple[Level, Cell | None]:
        return level, goal

    def physics_for(self, goal: Cell | None) -> Physics:
        """Mazes are made for the classic physics."""
        return self.physics if goal is None else CLASSIC

    def changes_for(self, instance: Instance) -> dict[str, Any]:
        return {"physics": instance.physics, "rewards": instance.rewards.changed(step=0)}
