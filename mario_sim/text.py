"""Reading the files that users write."""

from pathlib import Path
from typing import Any

import yaml

from mario_sim.errors import InputError

_MOST_YAML_BYTES = 100_000


def read_text(path: Path, most_bytes: int) -> str:
    """A text file that a user wrote, with or without a byte-order mark. Its line ends are left as they are."""
    try:
        if path.stat().st_size > most_bytes:
            raise InputError(f"{path} is larger than the limit of {most_bytes:,} bytes")
        return path.read_bytes().decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text") from None


def read_yaml(path: Path) -> dict[str, Any]:
    """A file of `key: value` lines."""
    try:
        values = yaml.safe_load(read_text(path, _MOST_YAML_BYTES))
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not YAML: {' '.join(str(error).split())}") from None
    if not isinstance(values, dict):
        raise InputError(f"{path} holds no 'key: value' lines")
    return {str(key): value for key, value in values.items()}
