"""What a graph file names is found from the file's own folder, wherever the command is run."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, get_args

from mario_bringup.agents import BUILT_IN
from mario_bringup.executables import models_of
from mario_bringup.parts import Part
from mario_sim.agent_spec import REPLACEABLE
from mario_sim.tasks.options import SHIPPED_LEVELS


def offer_modules(sections: Iterable[dict[str, Any]], folder: Path) -> bool:
    """Let `module:Class` be found in the folder. Returns whether the file names any."""
    named = any(":" in str(values.get(key)) for values in sections for key in ("agent", "task", *REPLACEABLE))
    if named and str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    return named


def anchor_parameters(executable: str, parameters: dict[str, Any], folder: Path) -> None:
    """Of one of our nodes that runs no stage."""
    for model in models_of(executable):
        for key, field in model.model_fields.items():
            if _holds_paths(field.annotation) and (value := parameters.get(key)) is not None:
                several = isinstance(value, list)
                paths = [_from(folder, str(each), key) for each in (value if several else [value])]
                parameters[key] = paths if several else paths[0]


def anchor_settings(part: Part, folder: Path) -> None:
    for key in ("weights", *part.spec.outputs):
        value = part.settings.get(key)
        if value and isinstance(value, str):
            # For a user's class, `weights` need not be a path.
            is_path = key != "weights" or (folder / value).exists() or (part.agent in BUILT_IN and value != "none")
            part.settings[key] = str(folder / value) if is_path else value


def _from(folder: Path, path: str, key: str) -> str:
    is_shipped = key == "level" and not (folder / path).exists() and (SHIPPED_LEVELS / f"{path}.txt").is_file()
    return path if is_shipped else str(folder / path)


def _holds_paths(annotation: Any) -> bool:
    return annotation is Path or any(map(_holds_paths, get_args(annotation)))
