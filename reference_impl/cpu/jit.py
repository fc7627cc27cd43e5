"""Compile each kernel on first use, once per element width, and keep it on disk."""

import hashlib
import os
import threading
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba.extending import register_jitable

# Kernels never allocate, so they can do without reference counts on array views.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}

# Numba checks only a kernel's own file for changes, but kernels inline code from the others.
_SOURCES = hashlib.sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
).hexdigest()[:8]

# A fork waits for a compilation to end, or the child would inherit locks that nobody releases.
_compiling = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_compiling.acquire,
        after_in_parent=_compiling.release,
        after_in_child=_compiling._at_fork_reinit,  # type: ignore[attr-defined]
    )

helper = register_jitable(**_OPTIONS)
inlined = register_jitable(forceinline=True, **_OPTIONS)


class Kernel:
    """A function compiled once for each dtype of its first argument, which it only reads.

    That dtype must determine the other arguments' types. Arrays must be C-contiguous.
    """

    layout = "C"

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._compiled: dict[np.dtype[Any], Callable[..., Any]] = {}

    def __call__(self, *arguments: Any) -> Any:
        dtype = arguments[0].dtype
        compiled = self._compiled.get(dtype)
        if compiled is None:
            with _compiling:
                compiled = self._compiled.get(dtype) or self._compile(arguments)
                self._compiled[dtype] = compiled
        return compiled(*arguments)

    def _compile(self, arguments: tuple[Any, ...]) -> Callable[..., Any]:
        signature = tuple(
            numba.typeof(argument).copy(layout=self.layout, readonly=position == 0)
            if isinstance(argument, np.ndarray)
            else numba.typeof(argument)
            for position, argument in enumerate(arguments)
        )
        # The name picks the cache file. With one each, processes that compile different widths
        # at the same time cannot overwrite each other's entries.
        function = FunctionType(self._function.__code__, self._function.__globals__)
        function.__qualname__ = f"{function.__name__}_{arguments[0].dtype}_{_SOURCES}"
        options = {"nogil": True, "no_cfunc_wrapper": True, **_OPTIONS}
        try:
            return numba.njit([signature], cache=True, **options)(function)
        except (RuntimeError, OSError):  # There is nowhere to write a cache.
            return numba.njit([signature], **options)(function)


class StridedKernel(Kernel):
    """A kernel whose arrays may have any strides."""

    layout = "A"
