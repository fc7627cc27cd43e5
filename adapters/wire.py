"""Messages between the harness and a worker: a JSON header, then raw buffers.

Pickles would not cross NumPy releases.
"""

from __future__ import annotations

import functools
import json
import socket
import struct
from collections.abc import Sequence
from typing import Any, Callable

import numpy as np

_LENGTH = struct.Struct("<I")
_JOIN_BELOW = 1 << 16
OPAQUE = np.dtype("V2")
"""What bfloat16 arrives as where there is no ml_dtypes."""


@functools.cache
def _name_of(dtype: np.dtype) -> str:
    return dtype.name


@functools.cache
def _dtype_of(name: str) -> np.dtype:
    if name == "bfloat16":
        try:
            import ml_dtypes
        except ImportError:
            return OPAQUE
        return np.dtype(ml_dtypes.bfloat16)
    return np.dtype(name)


def send(link: socket.socket, header: dict[str, Any], arrays: Sequence[np.ndarray] = ()) -> None:
    """Send arrays of native byte order, in any layout."""
    header["arrays"] = [(_name_of(array.dtype), array.shape) for array in arrays]
    text = json.dumps(header).encode()
    pending = [_LENGTH.pack(len(text)), text]
    for array in arrays:
        if array.nbytes < _JOIN_BELOW:
            pending.append(array.tobytes())
        else:
            link.sendall(b"".join(pending))
            link.sendall(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
            pending = []
    if pending:
        link.sendall(b"".join(pending))


def receive(read_into: Callable[[Any], int]) -> tuple[dict[str, Any], list[np.ndarray]]:
    """Read one message through a buffered `readinto`. EOFError if the other side has gone."""

    def filled(buffer: Any) -> Any:
        if read_into(buffer) != len(buffer):
            raise EOFError
        return buffer

    (length,) = _LENGTH.unpack(filled(bytearray(_LENGTH.size)))
    header = json.loads(filled(bytearray(length)).decode())
    arrays = [np.empty(shape, _dtype_of(name)) for name, shape in header["arrays"]]
    for array in arrays:
        filled(array.reshape(-1).view(np.uint8))
    return header, arrays
