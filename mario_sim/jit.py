"""Numba compilation, with a cache that cannot go stale.

Numba's own cache looks only at the file that holds a function, and misses a change to a callee in another file.
Here each function is cached in a folder named after a hash of its module and of all that the module imports from us.
"""

import hashlib
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import types
from numba.core import config, event
from numba.core.registry import CPUDispatcher
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

_ROOT = Path(__file__).parent.parent
_OUR_IMPORT = re.compile(rb"^from ((?:mario_sim|svp_planner|hrl_agent)[\w.]*) import", re.MULTILINE)
_CACHE = Path(config.CACHE_DIR or user_cache_path("infinite_mario"))


@cache
def _read(source: Path) -> tuple[bytes, list[Path]]:
    """A source file's digest, and the files that it imports. Importing from a package stands for all its modules."""
    text = source.read_bytes()
    imported: list[Path] = []
    for module in _OUR_IMPORT.findall(text):
        path = _ROOT.joinpath(*module.decode().split("."))
        imported += path.glob("*.py") if path.is_dir() else [path.with_suffix(".py")]
    return hashlib.sha256(text).digest(), imported


@cache
def _cache_folder(source: Path) -> str:
    sources, pending = set(), [source]
    while pending:
        path = pending.pop()
        if path not in sources:
            sources.add(path)
            pending += _read(path)[1]
    digests = sorted(_read(path)[0] for path in sources)
    checked = b"checked" if config.BOUNDSCHECK else b""
    return str(_CACHE / hashlib.sha256(b"".join(digests) + checked).hexdigest()[:16])


class _Dispatcher(CPUDispatcher):
    """Compiles a function once for all integer arguments, where Numba would for each width and each literal."""

    def get_call_template(self, args: tuple, kws: dict) -> Any:
        widened = (types.int64 if isinstance(kind, types.Integer) else types.unliteral(kind) for kind in args)
        return super().get_call_template(tuple(widened), kws)


def compiled_with(**options: Any) -> Callable[[Function], Function]:
    """`compiled`, with more of Numba's options."""
    # Options that are left unset are inherited from whichever caller happens to be compiled first.
    defaults = {"forceinline": False, "fastmath": False, "_nrt": True, "error_model": "numpy", "no_cfunc_wrapper": True}

    def compile_lazily(function: Function) -> Function:
        dispatcher = _Dispatcher(function, targetoptions={"nopython": True, **defaults, **options})
        # Numba reads the folder only here, so the user's own functions keep theirs.
        theirs, config.CACHE_DIR = config.CACHE_DIR, _cache_folder(Path(function.__code__.co_filename))
        try:
            dispatcher.enable_caching()
        finally:
            config.CACHE_DIR = theirs
        return cast(Function, dispatcher)

    return compile_lazily


compiled = compiled_with()
"""For a function that Python calls."""
kernel = compiled_with(_nrt=False)
"""For one that neither allocates nor returns an array. It does without reference counts, which are slow."""
internal = compiled_with(_nrt=False, no_cpython_wrapper=True)
"""A `kernel` that only compiled code may call. It compiles faster, but a call from Python would crash."""
inlined = compiled_with(_nrt=False, no_cpython_wrapper=True, forceinline=True)
"""`internal`, for a small function on a hot path."""
viewing = compiled_with(no_cpython_wrapper=True, forceinline=True)
"""`inlined`, for a function that makes a view of memory."""


class _Announcer(event.Listener):
    said = False

    def on_start(self, _: Any) -> None:
        if not self.said:
            self.said = True
            print("Compiling. This takes some seconds, and happens only once.", file=sys.stderr, flush=True)

    def on_end(self, _: Any) -> None:
        pass


@cache
def announce_compiling() -> None:
    """Say so the first time that something is not in the cache."""
    event.register("numba:compile", _Announcer())
