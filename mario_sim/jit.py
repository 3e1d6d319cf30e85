"""Numba compilation, as all our compiled code uses it. A user's own may use it too."""

import hashlib
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

from numba import types
from numba.core import event
from numba.core.registry import CPUDispatcher

from mario_sim.compile_cache import CompileCache

Function = TypeVar("Function", bound=Callable[..., Any])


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
        if cells := function.__closure__:
            # Machine code is linked by name, so the closures of one function must not share theirs.
            held = [cell.cell_contents for cell in cells]
            names = [(value.__module__, value.__qualname__) if callable(value) else value for value in held]
            function.__qualname__ += f"_{hashlib.sha256(repr(names).encode()).hexdigest()[:8]}"
        dispatcher = _Dispatcher(function, targetoptions={"nopython": True, **defaults, **options})
        dispatcher._cache = CompileCache(dispatcher)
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
