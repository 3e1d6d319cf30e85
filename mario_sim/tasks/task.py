"""The declaration of a task. The episode, the Gymnasium spaces and the simulator's behaviour all come from it."""

from typing import Any

from mario_sim.controls import ACTION_KEYS
from mario_sim.errors import InputError
from mario_sim.levels.level import Level
from mario_sim.physics import CLASSIC, Physics
from mario_sim.tasks import task_named
from mario_sim.tasks.instances import Instance
from mario_sim.tasks.rewards import Rewards
from mario_sim.tasks.state import MOST_STEP_FRAMES, hold_keys
from mario_sim.tasks.views.view import View
from mario_sim.tasks.views.whole_level import WholeLevel
from mario_sim.tiles import Cell

NO_LIMIT = 2**31 - 1


class Task:
    """A subclass changes what it needs to."""

    physics: Physics = CLASSIC
    rewards: Rewards = Rewards()
    view: View = WholeLevel()
    action_keys: tuple[int, ...] = tuple(ACTION_KEYS.tolist())
    """The keys of each action, by its index."""
    step_frames: int = 1
    idle_frames: int = 0
    """Played with no keys before the first step."""
    limit_frames: int = 1
    """How many frames each unit of an episode's `limit` stands for."""
    takes_goals = False
    """Whether a person can give Mario a goal in an episode that began with only an exit."""
    default_world: str = "seed"
    """What is played if nothing is chosen: "seed" for generated courses, or "maze"."""

    step: Any = staticmethod(hold_keys)
    """Compiled: it takes an EPISODE record and an action's keys, plays a step, ends the episode if that is due, and
    returns the reward. It plays frames with `play_keys`, and its last frame has the action's keys."""

    def __init__(self, name: str) -> None:
        self.name = name
        if not (1 <= self.step_frames <= MOST_STEP_FRAMES and 0 <= self.idle_frames <= MOST_STEP_FRAMES):
            raise InputError(f"the task {name} has a step of no frames, or more than {MOST_STEP_FRAMES} at once")

    def __reduce__(self) -> tuple:
        return task_named, (self.name,)

    def arrange(self, level: Level, goal: Cell | None) -> tuple[Level, Cell | None]:
        """The level as this task plays it, and the goal. It refuses a level that it cannot play."""
        if level.exit is None and goal is None:
            raise InputError(f"the {self.name} task needs a level with an exit or a goal")
        return level, goal

    def physics_for(self, goal: Cell | None) -> Physics:
        return self.physics

    def limit_for(self, size: tuple[int, int], start: Cell, goal: Cell | None) -> int:
        """The time that is allowed, on a level of this width and height."""
        return NO_LIMIT

    def changes_for(self, instance: Instance) -> dict[str, Any]:
        """What a practice instance makes of an episode's `physics`, `rewards` and `limit`."""
        raise InputError(f"the practice instances belong to the competition, so instance does not apply to {self.name}")
