"""Things that are named as `module:Name`, ours or a user's."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from mario_sim.errors import InputError


def load_named(name: str, kind: str) -> Any:
    """The module may be in the current folder. `kind` says what is wanted, for the refusal."""
    module, _, attribute = name.rpartition(":")
    if module.endswith(".py"):
        file = Path(module)
        advice = f"from the folder that holds it, write {file.stem}:{attribute}"
        raise InputError(f"cannot load the {kind} '{name}': {module} is a file and not a module; {advice}")
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    try:
        return getattr(import_module(module), attribute)
    except (ImportError, AttributeError, SyntaxError, TypeError, ValueError) as error:
        raise InputError(f"cannot load the {kind} '{name}': {error}") from None
