"""A task owns the rules of an episode: how an action becomes frames, what is in view, rewards and endings."""

from typing import TYPE_CHECKING

from mario_sim.errors import InputError
from mario_sim.importing import load_named

if TYPE_CHECKING:
    from mario_sim.tasks.task import Task

BUILT_IN = {
    "navigation": "InfiniteMario/Maze-v0",
    "competition": "InfiniteMario/Course-v0",
    "platformer": "InfiniteMario/Platformer-v0",
    "manual": None,
}
"""Each is the class of that name in the file of that name, and has this Gymnasium id."""

_loaded: dict[str, "Task"] = {}


def checked_name(name: object) -> str:
    """Without loading the task, which takes Numba."""
    if not isinstance(name, str) or (name not in BUILT_IN and ":" not in name):
        raise InputError(f"unknown task {name!r} (known: {', '.join(BUILT_IN)}, module:Class)")
    return name


def task_named(name: str) -> "Task":
    """A built-in task, or a user's `module:Class`."""
    if name not in _loaded:
        from mario_sim.tasks.task import Task

        found = load_named(f"{__name__}.{name}:{name.title()}" if checked_name(name) in BUILT_IN else name, "task")
        if not (isinstance(found, type) and issubclass(found, Task)):
            raise InputError(f"the task {name} is not a subclass of mario_sim.tasks.task.Task")
        _loaded[name] = found(name)
    return _loaded[name]


def is_trusted(name: str) -> bool:
    """Whether stored data may name this task. A file must not be able to make us import a module."""
    return name in BUILT_IN or name in _loaded
