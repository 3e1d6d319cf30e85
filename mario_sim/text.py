"""Reading the files that users write."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from mario_sim.errors import InputError

_MOST_YAML_BYTES = 100_000


class Typed(str):
    """A value as it was typed on a command line. What it means depends on the setting that it is for."""


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        """PyYAML keeps the last of two equal keys, which would drop a setting."""
        keys = [key.value for key, _ in node.value if isinstance(key, yaml.ScalarNode)]
        if len(set(keys)) < len(keys):
            raise yaml.YAMLError(f"the key '{max(keys, key=keys.count)}' is given twice")
        return super().construct_mapping(node, deep)


# PyYAML follows YAML 1.1, in which 1e-3 is text.
_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+$"), "-+.0123456789"
)


def value_of(value: Any, as_text: bool = False) -> Any:
    """`Typed` is read as YAML, unless the setting takes text or it is no YAML. Paths become text."""
    if isinstance(value, Typed):
        with suppress(yaml.YAMLError, ValueError):
            parsed = yaml.load(str(value), _Loader)
            # Plain text stays as it was typed: YAML would cut it short at a #.
            is_plain = isinstance(parsed, str | None) and value[:1] not in "'\"" and value not in ("null", "~")
            if not is_plain and (not as_text or isinstance(parsed, str | None)):
                return parsed
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return str(value) if isinstance(value, Typed | Path) or (as_text and is_number) else value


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
        values = yaml.load(read_text(path, _MOST_YAML_BYTES), _Loader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"{path} is not YAML: {' '.join(str(error).split())}") from None
    if not isinstance(values, dict):
        raise InputError(f"{path} holds no 'key: value' lines")
    return {str(key): value for key, value in values.items()}
