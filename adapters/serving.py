"""The loop that answers batches of calls, one reply for each, so the call in flight is known."""

from __future__ import annotations

import socket
import time
from typing import Any, Callable

import numpy as np

from . import wire
from .cuda_driver import exit_if_device_faulted
from .growth import Growth
from .memory import place

Functions = dict[str, Callable[..., Any]]
_MAX_MESSAGE = 2000
_MAX_OUTPUTS = 4
_NO_BFLOAT16 = "bfloat16 needs ml_dtypes, which this Python lacks"


def serve(link: socket.socket, functions: Functions) -> None:
    read_into, growth = link.makefile("rb").readinto, Growth()
    while True:
        try:
            batch, arrays = wire.receive(read_into)
        except (EOFError, ConnectionError):
            return
        for op, source, strides, offset, fill, arguments, cotangent, options in batch["calls"]:
            if arrays[source].dtype == wire.OPAQUE:
                wire.send(link, {"error": _NO_BFLOAT16, "declined": True, "seconds": 0.0})
                continue
            x = place(arrays[source], strides, offset, fill)
            if cotangent is not None:
                arguments.append(arrays[cotangent].copy())
            reply, outputs = _answer(functions[op], x, arguments, options)
            exit_if_device_faulted()
            if grown := growth.excess(x.size):
                reply["grown"] = grown
            wire.send(link, reply, outputs)
            if grown:  # it is about to be replaced
                break


def _answer(
    function: Callable[..., Any], x: np.ndarray, arguments: list[Any], options: dict[str, Any]
) -> tuple[dict[str, Any], list[np.ndarray]]:
    memory: Any = x.base
    before, frame, size = bytearray(memory.view(np.uint8)), (x.shape, x.strides), x.size
    reply: dict[str, Any] = {}
    outputs: list[np.ndarray] = []
    start = time.perf_counter()
    try:
        result = function(x, *arguments, **options)
    except BaseException as error:  # a kernel may call sys.exit
        reply["error"] = describe(error)
        reply["declined"] = isinstance(error, NotImplementedError)
    else:
        try:
            outputs = _outputs(result, size)
        except Exception as error:
            reply["malformed"] = str(error)[:_MAX_MESSAGE]
    reply["seconds"] = time.perf_counter() - start
    if before != memory.view(np.uint8).data or frame != (x.shape, x.strides):
        reply["changed"] = True
    return reply, outputs


def _outputs(result: Any, size: int) -> list[np.ndarray]:
    parts = result if isinstance(result, (tuple, list)) else [result]
    if len(parts) > _MAX_OUTPUTS:
        raise ValueError(f"a {type(result).__name__} of {len(parts)} items")
    outputs = []
    for part in parts:
        if part is None:
            raise ValueError("None")
        array = np.asarray(part)
        if array.dtype.kind not in "biuf" and array.dtype.name != "bfloat16":
            raise ValueError(f"a {type(part).__name__} that holds {array.dtype}")
        if array.size > 4 * size + 4096:
            raise ValueError(f"an array of shape {array.shape}")
        outputs.append(array if array.dtype.isnative else array.astype(array.dtype.newbyteorder()))
    return outputs


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".strip(": \n")[:_MAX_MESSAGE]
