"""The value that each setting has when nobody gives it one, as a user would type it."""

import json
from typing import Any

from mario_bringup.executables import models_of
from mario_bringup.parts import Part
from mario_sim.levels.sources import Courses, Mazes
from mario_sim.tasks import task_named
from mario_sim.tasks.worlds import choose_levels


def as_typed(value: Any) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, default=str)


def node_defaults(executable: str) -> dict[str, str]:
    """Of a node that runs no stage."""
    fields = {name: field for model in models_of(executable) for name, field in model.model_fields.items()}
    values = {name: field.default for name, field in fields.items() if not field.is_required()}
    if executable == "simulator":
        course, mazes = Courses(range(1)).course, Mazes(range(1))
        values |= {"difficulty": course.difficulty, "theme": course.theme, "family": mazes.family, "size": mazes.size}
    return {name: as_typed(value) for name, value in values.items()}


def world_defaults(task: str) -> dict[str, str]:
    return {"task": task, task_named(task).default_world: str(choose_levels(task, {}, 0).ids[0])}


def stage_defaults(part: Part) -> dict[str, str]:
    """The stages are made, since their weights hold some settings. One that depends on the task says so."""
    by_name: dict[str, dict[str, str]] = {}
    tasks = [part.task] if part.task else part.spec.tasks
    for task in tasks:
        playing = part.on(task)
        values = {name: setting.default for name, setting in playing.known_settings().items()}
        for stage in playing.stages:
            values |= dict(getattr(playing.make(stage), "settings", {}))
        for name, value in values.items():
            by_name.setdefault(name, {})[task] = as_typed(value)
    return {name: _for_each_task(values, len(tasks)) for name, values in by_name.items()}


def _for_each_task(values: dict[str, str], tasks: int) -> str:
    if len(values) == tasks and len(set(values.values())) == 1:
        return next(iter(values.values()))
    return ", ".join(f"{value} in {task}" for task, value in values.items())
