"""A folder that stands for the files in it."""

import re
from pathlib import Path
from typing import Any

from mario_sim.errors import InputError


def files_below(folder: Path, suffix: str, kind: str) -> list[Path]:
    """With 2 before 10. As in a shell, hidden ones are left out."""
    found = [file for file in folder.rglob("*") if file.suffix.lower() == suffix and not file.is_dir()]
    found = [file for file in found if not any(part.startswith(".") for part in file.relative_to(folder).parts)]
    if not found:
        raise InputError(f"{folder} holds no {kind} files (*{suffix})")
    return sorted(found, key=_natural_order)


def _natural_order(file: Path) -> list[Any]:
    parts = (re.split("([0-9]+)", part.lower()) for part in file.parts)
    return [[[int(text) if at % 2 else text for at, text in enumerate(part)] for part in parts], file]
