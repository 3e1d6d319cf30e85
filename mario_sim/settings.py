"""The base of all validated, frozen settings."""

from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, field_validator

from mario_sim.errors import InputError
from mario_sim.text import read_yaml

_Self = TypeVar("_Self", bound="Settings")


def is_text(annotation: Any) -> bool:
    """Whether a setting of this type takes only text, such as a path."""
    return set(get_args(annotation) or [annotation]) - {type(None)} in ({str}, {Path}, {str, Path})


class Settings(BaseModel):
    """A misspelt key or a value out of range raises an `InputError` that names it."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise InputError(_explain(error, type(self))) from None

    @field_validator("*", mode="before")
    @classmethod
    def _number_as_text(cls, value: Any, info: ValidationInfo) -> Any:
        """YAML makes a number of a folder called 2024, or of seed 7."""
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        return str(value) if is_number and is_text(cls.model_fields[info.field_name or ""].annotation) else value

    def changed(self: _Self, **changes: Any) -> _Self:
        """A validated copy. A dict, or a key such as "skill.discount", changes only part of a nested setting."""
        values = dict(self)
        for path, change in changes.items():
            key, _, rest = path.partition(".")
            value = {rest: change} if rest else change
            nested = isinstance(value, dict) and isinstance(values.get(key), Settings)
            values[key] = values[key].changed(**value) if nested else value
        return type(self)(**values)

    def changed_by_file(self: _Self, path: Path) -> _Self:
        changes = read_yaml(path)
        try:
            return self.changed(**changes)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None


def _explain(error: ValidationError, model: type[Settings]) -> str:
    first = error.errors()[0]
    key = ".".join(map(str, first["loc"]))
    if first["type"] == "extra_forbidden":
        return f"unknown setting '{key}' (known: {', '.join(model.model_fields)})"
    if first["type"] == "missing":
        return f"'{key}' is missing"
    if first["type"] == "value_error":
        return f"{key}: {first['ctx']['error']}".removeprefix(": ")
    return f"{key} = {first['input']!r:.60}: {first['msg'][0].lower()}{first['msg'][1:]}"
