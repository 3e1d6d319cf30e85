"""Writes docs/parameters.md from the nodes' own declarations. It needs the ros extra."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from mario_bringup.agents import BUILT_IN
from mario_bringup.defaults import node_defaults, stage_defaults
from mario_bringup.executables import NODES, models_of
from mario_bringup.parts import Part, class_of
from mario_bringup.ros.stage_node import Choice, Overwriting

PAGE = Path(__file__).with_name("parameters.md")

_INTRODUCTION = """\
# Each node's parameters

`make docs` generates this page from the code. An empty default means "not given". [ROS 2](ros.md#parameters) says
how to give a parameter, and which can be changed while a graph runs.
"""
_STAGES = """\
## Stages

The executables `objective`, `planner`, `controller` and `agent` each run a stage of an agent. `planner` and
`controller` are `svp`'s unless `agent` says otherwise, and `objective` is `hybrid`'s. They have the parameters of this
table, and then the stage's settings. Only an agent that writes files has `overwrite`. A run hands the settings over in
one more parameter, `stage_settings`, as YAML.
"""
_BOUNDS = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<"}


def page() -> str:
    shared = _rows(Choice.model_fields | Overwriting.model_fields, {"agent": "", "overwrite": "false"})
    return "\n".join([_INTRODUCTION, *_nodes(), _STAGES, _table(shared), *_stages()])


def _nodes() -> Iterator[str]:
    for executable in NODES:
        fields = {name: field for model in models_of(executable) for name, field in model.model_fields.items()}
        yield f"## `{executable}`\n\n{_table(_rows(fields, node_defaults(executable)))}"


def _stages() -> Iterator[str]:
    """Agents that are made of the same class share a table."""
    users: dict[tuple[str, str | None, Any], list[str]] = {}
    for agent, spec in BUILT_IN.items():
        for stage in spec.stages:
            users.setdefault((stage.role, stage.task, class_of(stage)), []).append(agent)
    for (role, task, made_of), agents in users.items():
        defaults = {agent: stage_defaults(Part(agent, role, task=task)) for agent in agents}
        known = Part(agents[0], role, task=task).known_settings()
        rows = _rows(made_of.Settings.model_fields, {name: _by_agent(defaults, name) for name in known})
        rows |= {name: ["", "", setting.description] for name, setting in known.items() if name not in rows}
        names = ", ".join(f"`{agent}`" for agent in agents)
        yield f"### `{role}` of {names}{f', in the {task}' if task else ''}\n\n{_table(rows)}"


def _by_agent(defaults: dict[str, dict[str, str]], name: str) -> str:
    """The most common value, and then the exceptions."""
    values = {agent: each[name] for agent, each in defaults.items()}
    usual = max(values.values(), key=list(values.values()).count)
    return "; ".join([usual, *(f"`{agent}`: {value}" for agent, value in values.items() if value != usual)])


def _rows(fields: Mapping[str, Any], defaults: Mapping[str, str]) -> dict[str, list[str]]:
    return {
        name: ["required" if field.is_required() and name not in defaults else defaults.get(name, ""), *_about(field)]
        for name, field in fields.items()
    }


def _about(field: Any) -> tuple[str, str]:
    bounds = [
        (sign, getattr(each, key)) for each in field.metadata for key, sign in _BOUNDS.items() if hasattr(each, key)
    ]
    return ", ".join(f"{sign} {bound:g}" for sign, bound in bounds), field.description or ""


def _table(rows: dict[str, list[str]]) -> str:
    lines = [["parameter", "default", "range", "meaning"], ["---"] * 4]
    lines += [[f"`{name}`", *cells] for name, cells in rows.items()]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
