"""The part of an agent that one node runs: its stages, their settings, and the files that they read and write."""

import inspect
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from mario_bringup.agents import BUILT_IN, agent_named, running_code_of
from mario_sim.agent_spec import REPLACEABLE, ROLES, AgentSpec, Stage
from mario_sim.errors import InputError
from mario_sim.importing import load_named
from mario_sim.outputs import Output
from mario_sim.settings import is_text
from mario_sim.text import value_of


class Setting(NamedTuple):
    description: str
    is_text: bool
    default: Any = None


def class_of(stage: Stage) -> Any:
    return load_named(stage.maker, stage.role) if isinstance(stage.maker, str) else stage.maker


@cache
def settings_of(stage: Stage) -> tuple[dict[str, Setting], bool]:
    """Those that it names, and whether it takes any other too."""
    found = class_of(stage)
    parameters = list(inspect.signature(found).parameters.values())[len(stage.arguments) :]
    named = {
        each.name: Setting(
            f"an argument of {getattr(found, '__name__', stage.role)}",
            is_text(each.annotation) or each.annotation in ("str", "Path", "str | None", "Path | None"),
            None if each.default is each.empty else each.default,
        )
        for each in parameters
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
    }
    fields = getattr(getattr(found, "Settings", None), "model_fields", {})
    named |= {name: Setting(each.description or name, is_text(each.annotation)) for name, each in fields.items()}
    return named, not fields and any(each.kind == each.VAR_KEYWORD for each in parameters)


def _takes(stage: Stage, key: str) -> bool:
    named, takes_any = settings_of(stage)
    return key in named or (takes_any and key not in REPLACEABLE)


def _check_replacement(role: str, name: Any) -> None:
    if not isinstance(name, str) or ":" not in name:
        raise InputError(f"the {role} {name!r:.60} is not of the form module:Class")
    with running_code_of(name):
        if not callable(load_named(name, role)):
            raise InputError(f"the {role} {name} is not a class")


@dataclass
class Part:
    agent: str
    role: str = "agent"
    """As "agent", it has all the agent's stages."""
    settings: dict[str, Any] = field(default_factory=dict)
    """Only those that were given."""
    task: str | None = None
    """Until it is known, the part has its stages for every task."""

    def __post_init__(self) -> None:
        if not self.stages:
            raise InputError(f"{self.agent} has no {self.role}")

    @property
    def spec(self) -> AgentSpec:
        return agent_named(self.agent)

    @property
    def stages(self) -> list[Stage]:
        stages = self.spec.stages_for(self.task) if self.task else self.spec.stages
        return [
            Stage(stage.role, self.settings[stage.role], task=stage.task) if self.is_replaced(stage.role) else stage
            for stage in stages
            if self.role in (stage.role, "agent")
        ]

    def is_replaced(self, role: str) -> bool:
        return role in REPLACEABLE and bool(self.settings.get(role))

    def author_of(self, role: str) -> str:
        """The name of the agent, or of the class that has taken that stage's place."""
        return self.settings[role] if self.is_replaced(role) else self.agent

    def on(self, task: str | None) -> "Part":
        """As it plays a task, or else its default one."""
        part = replace(self, task=task or self.spec.tasks[0])
        for key in self.settings:
            if not part.takes(key):
                raise InputError(f"the setting {key} has no effect on the task {part.task}")
        return part

    def known_settings(self) -> dict[str, Setting]:
        known = {name: setting for stage in self.stages for name, setting in settings_of(stage)[0].items()}
        return known | {role: Setting(f"your own {role}, as module:Class", True) for role in self._replaceable}

    @property
    def _replaceable(self) -> list[str]:
        return [stage.role for stage in self.stages if stage.role in REPLACEABLE]

    def takes(self, key: str) -> bool:
        return key in self._replaceable or any(_takes(stage, key) for stage in self.stages)

    def replace_stages(self, changes: Mapping[str, Any]) -> None:
        """Obey only the changes that name a stage's class, which decides what other settings there are.

        Earlier settings that only the former class had go with it.
        """
        for role in changes.keys() & self._replaceable:
            if (name := value_of(changes[role], as_text=True)) is not None:
                _check_replacement(role, name)
            self.settings[role] = name
            self.settings = {key: value for key, value in self.settings.items() if self.takes(key)}

    def change(self, changes: Mapping[str, Any]) -> None:
        self.replace_stages(changes)
        for key, value in changes.items():
            if not self.takes(key):
                raise InputError(f"unknown setting '{key}' (known: {', '.join(self.known_settings()) or 'none'})")
            known = self.known_settings().get(key)
            self.settings[key] = value_of(value, as_text=key == "weights" or bool(known and known.is_text))

    def make(self, stage: Stage) -> Any:
        found, author = class_of(stage), self.author_of(stage.role)
        settings = {key: value for key, value in self.settings.items() if _takes(stage, key)}
        try:
            inspect.signature(found).bind(*stage.arguments, **settings)
        except TypeError as error:
            raise InputError(f"the settings do not fit {author}: {error}") from None
        with running_code_of(author):
            made = found(*stage.arguments, **settings)
        if not hasattr(made, ROLES[stage.role].method):
            whose = author if self.is_replaced(stage.role) else f"of {author}"
            raise InputError(f"the {stage.role} {whose} needs a method {ROLES[stage.role].method}")
        return made

    def weight_files(self) -> list[Path]:
        """Those that exist. A stage refuses the lack of one that it needs."""
        given = self.settings.get("weights")
        is_replaced = all(self.is_replaced(stage.role) for stage in self.stages)
        path = Path(given) if given and isinstance(given, str) else None if is_replaced else self.spec.shipped_weights
        if path is None or (given == "none" and self.agent in BUILT_IN):
            return []
        inside = [path / name for name in self.spec.weight_files] or sorted(path.rglob("*") if path.is_dir() else ())
        return [file for file in (path, *inside) if file.is_file()]

    def source_files(self) -> list[Path]:
        """Of a user's own stages."""
        own = [stage for stage in self.stages if self.author_of(stage.role) not in BUILT_IN]
        modules = (sys.modules.get(class_of(stage).__module__) for stage in own)
        return [Path(file) for module in modules if (file := getattr(module, "__file__", None))]

    def outputs(self) -> list[Output]:
        folders = {key: self.settings[key] for key in self.spec.outputs if self.settings.get(key)}
        return [Output(key, Path(str(folder)) / self.spec.outputs[key]) for key, folder in folders.items()]
