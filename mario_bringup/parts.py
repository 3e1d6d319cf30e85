"""The part of an agent that one node runs: its stages, their settings, and the files that they read and write."""

import inspect
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from mario_bringup.agents import BUILT_IN, agent_named, running_code_of
from mario_sim.agent_spec import ROLES, AgentSpec, Stage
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
    return load_named(stage.maker, "stage") if isinstance(stage.maker, str) else stage.maker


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
    return takes_any or key in named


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
        return [stage for stage in stages if self.role in (stage.role, "agent")]

    def on(self, task: str | None) -> "Part":
        """As it plays a task, or else its default one."""
        part = replace(self, task=task or self.spec.tasks[0])
        for key in self.settings:
            if not part.takes(key):
                raise InputError(f"the setting {key} has no effect on the task {part.task}")
        return part

    def known_settings(self) -> dict[str, Setting]:
        return {name: setting for stage in self.stages for name, setting in settings_of(stage)[0].items()}

    def takes(self, key: str) -> bool:
        return any(_takes(stage, key) for stage in self.stages)

    def change(self, changes: Mapping[str, Any]) -> None:
        for key, value in changes.items():
            if not self.takes(key):
                raise InputError(f"unknown setting '{key}' (known: {', '.join(self.known_settings()) or 'none'})")
            known = self.known_settings().get(key)
            self.settings[key] = value_of(value, as_text=key == "weights" or bool(known and known.is_text))

    def make(self, stage: Stage) -> Any:
        found = class_of(stage)
        settings = {key: value for key, value in self.settings.items() if _takes(stage, key)}
        try:
            inspect.signature(found).bind(*stage.arguments, **settings)
        except TypeError as error:
            raise InputError(f"the settings do not fit {self.agent}: {error}") from None
        with running_code_of(self.agent):
            made = found(*stage.arguments, **settings)
        if not hasattr(made, ROLES[stage.role].method):
            raise InputError(f"the {stage.role} of {self.agent} needs a method {ROLES[stage.role].method}")
        return made

    def weight_files(self) -> list[Path]:
        """Those that exist. A stage refuses the lack of one that it needs."""
        given = self.settings.get("weights")
        path = Path(given) if given and isinstance(given, str) else self.spec.shipped_weights
        if path is None or (given == "none" and self.agent in BUILT_IN):
            return []
        inside = [path / name for name in self.spec.weight_files] or sorted(path.rglob("*") if path.is_dir() else ())
        return [file for file in (path, *inside) if file.is_file()]

    def source_files(self) -> list[Path]:
        """Of a user's own stages."""
        modules = () if self.agent in BUILT_IN else (sys.modules.get(class_of(s).__module__) for s in self.stages)
        return [Path(file) for module in modules if (file := getattr(module, "__file__", None))]

    def outputs(self) -> list[Output]:
        folders = {key: self.settings[key] for key in self.spec.outputs if self.settings.get(key)}
        return [Output(key, Path(str(folder)) / self.spec.outputs[key]) for key, folder in folders.items()]
