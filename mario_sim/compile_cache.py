"""A cache of compiled code that cannot go stale, and that only ever makes things faster.

Numba's own looks only at the file that holds a function, and misses a change to a callee or a constant in another.
Here an entry is named after all that goes into it, in whichever package that lies.
"""

import hashlib
import inspect
import pickle
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from enum import EnumMeta
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core import config, types
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.dispatcher import Dispatcher
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from platformdirs import user_cache_path

_KNOWN_BY_VERSION = {"numba", "numpy", *sys.stdlib_module_names}


class CompileCache(NullCache):
    """An entry that is missing, damaged or unwritable is compiled again. zlib's checksum tells if it is damaged."""

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            entry = zlib.decompress(self._path(signature).read_bytes())
        except (OSError, zlib.error):
            return None
        # Numba's own cache loads the whole compiler here, which takes longer than all else that a node does to start.
        rtsys.initialize(context)
        if b"_numba_hashsecret" in entry:  # the only symbol that the runtime lacks
            context.refresh()
        return CompileResult._rebuild(context, *pickle.loads(entry))

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:
            return  # it holds addresses in this process
        path = self._path(signature)
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(zlib.compress(dumps(result._reduce()), 1))

    def _path(self, signature: Any) -> Path:
        machine = self._dispatcher.targetctx.codegen().magic_tuple()
        tools = sys.version, numba.__version__, np.__version__, config.BOUNDSCHECK, config.OPT
        key = repr((machine, tools, [*map(_describe_type, signature)], _fingerprints(self._dispatcher)))
        folder = Path(config.CACHE_DIR or user_cache_path("infinite_mario"))
        return folder / f"{self._dispatcher.__name__}-{hashlib.sha256(key.encode()).hexdigest()[:24]}"


def _describe_type(kind: Any) -> Any:
    """Numba's name for a named tuple leaves out its fields."""
    if isinstance(kind, types.BaseNamedTuple):
        return kind.instance_class.__module__, str(kind), kind.fields, [*map(_describe_type, kind)]
    return [*map(_describe_type, kind)] if isinstance(kind, types.BaseTuple) else str(kind)


def _fingerprints(dispatcher: Any) -> list[str]:
    """Of a function, and of all that it calls."""
    reached = [dispatcher]
    for function in reached:
        reached += [callee for callee in _inspect(function)[1] if callee not in reached]
    return [_inspect(function)[0] for function in reached]


@cache
def _inspect(function: Any) -> tuple[str, list[Any]]:
    """A digest of a function's code and of the values that are frozen into it, and the functions among those."""
    plain = inspect.unwrap(function)
    codes = list(_nested(plain.__code__))
    names = sorted({name for code in codes for name in code.co_names})
    frozen = [plain.__globals__[name] for name in names if name in plain.__globals__]
    frozen += [*(cell.cell_contents for cell in plain.__closure__ or ()), plain.__defaults__]
    callees: list[Any] = []
    facts = [
        (code.co_code, code.co_names, code.co_argcount, [c for c in code.co_consts if not isinstance(c, CodeType)])
        for code in codes
    ]
    # What Numba makes of a plain function is said elsewhere in its file, by an overload or an intrinsic.
    options = function.targetoptions if isinstance(function, Dispatcher) else _source_of(plain)
    text = repr((_name_of(plain), facts, _describe([options, *frozen], names, callees)))
    return hashlib.sha256(text.encode()).hexdigest(), callees


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _name_of(value: Any) -> str:
    return f"{getattr(value, '__module__', '')}.{getattr(value, '__qualname__', value.__name__)}"


def _source_of(value: Any) -> bytes:
    path = getattr(sys.modules.get(value.__module__), "__file__", None)
    return Path(path).read_bytes() if path else b""


def _describe(value: Any, names: list[str], callees: list[Any]) -> Any:
    """Something whose `repr` changes when the value does. Of a module, only the attributes in `names` count."""
    if isinstance(value, np.ndarray):
        return str(value.dtype), value.shape, value.tobytes()
    if isinstance(value, tuple | list):
        return getattr(value, "_fields", ()), [_describe(part, names, callees) for part in value]
    if isinstance(value, dict):
        return _describe(sorted(value.items()), names, callees)
    if isinstance(value, set):
        return sorted(value)
    if isinstance(value, EnumMeta):
        return _name_of(value), list(value.__members__.items())
    if isinstance(value, ModuleType):
        if value.__name__.partition(".")[0] in _KNOWN_BY_VERSION:
            return value.__name__
        used = {name: vars(value)[name] for name in names if name in vars(value)}
        inner = {name: part for name, part in used.items() if _is_inside(part, value)}
        return _describe(inner, names, callees)
    if not hasattr(value, "__name__"):
        return value
    if (getattr(value, "__module__", None) or "numpy").partition(".")[0] in _KNOWN_BY_VERSION:
        return _name_of(value)
    if isinstance(inspect.unwrap(value), FunctionType):
        callees.append(value)
        return _name_of(value)
    return _name_of(value), getattr(value, "_fields", None) or _source_of(value)


def _is_inside(attribute: Any, module: ModuleType) -> bool:
    """False for a module that leads back to this one, which would be followed for ever."""
    return not isinstance(attribute, ModuleType) or not (
        module.__name__.startswith(attribute.__name__) or any(value is module for value in vars(attribute).values())
    )
