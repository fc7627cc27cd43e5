"""All that the ops ask of CuPy beyond its NumPy-like functions: a GPU's size, and launches."""

import sys
from functools import cache
from typing import Any

from .modules import Module


class Gpu:
    def __init__(self, number: int) -> None:
        self.xp: Any = sys.modules["cupy"]
        self.multiprocessors: int = self.xp.cuda.Device(number).attributes["MultiProcessorCount"]
        self._kernels: dict[tuple[Module, str], Any] = {}

    def launch(self, module: Module, name: str, blocks: int, threads: int, *arguments: Any) -> None:
        """Queue a kernel on the current stream.

        CuPy passes an array as its address, None as null, and a Python int in 64 bits.
        """
        kernel = self._kernels.get((module, name))
        if kernel is None:
            kernel = self._kernels[module, name] = self.xp.RawKernel(module.source(), name)
        kernel((blocks,), (threads,), arguments)


_numbered = cache(Gpu)


def gpu_of(value: Any) -> Gpu | None:
    """The GPU that holds `value`, or None if it is no CuPy array."""
    cupy = sys.modules.get("cupy")
    if cupy is None or not isinstance(value, cupy.ndarray):
        return None
    number, current = value.data.device_id, cupy.cuda.runtime.getDevice()
    if number != current and value.size:
        raise ValueError(
            f"a CuPy array must be on the current device, {current}; got one on device {number}. "
            "Make the call inside `with x.device:`"
        )
    return _numbered(current)
