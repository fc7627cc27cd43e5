"""What NVIDIA's driver says of this machine and this process. It needs only the standard library.

Run as a program, it prints the machine's GPUs as JSON.
"""

from __future__ import annotations

import ctypes
import functools
import json
import os
import sys

FAULT_STATUS = 70


@functools.cache
def driver() -> ctypes.CDLL | None:
    """The driver's library. Loading it does not start CUDA."""
    try:
        return ctypes.CDLL("libcuda.so.1")
    except OSError:
        return None


def cuda_started() -> bool:
    """Whether this process has started CUDA. If so, a fork of it could not use a GPU."""
    return _device_count() is not None


def exit_if_device_faulted() -> None:
    """End this process if a kernel has faulted, since every later CUDA call in it would fail."""
    cuda = driver()
    if cuda is None:
        return
    for number in range(_device_count() or 0):
        if status := _synchronise(cuda, _device(cuda, number)):
            print(f"Fatal GPU fault: {_error_name(cuda, status)}", file=sys.stderr, flush=True)
            os._exit(FAULT_STATUS)


def _device_count() -> int | None:
    cuda, count = driver(), ctypes.c_int()
    return None if cuda is None or cuda.cuDeviceGetCount(ctypes.byref(count)) else count.value


def _device(cuda: ctypes.CDLL, number: int) -> ctypes.c_int:
    device = ctypes.c_int()
    cuda.cuDeviceGet(ctypes.byref(device), number)
    return device


def _synchronise(cuda: ctypes.CDLL, device: ctypes.c_int) -> int:
    """Wait for the device's primary context, if in use. It need not be this thread's."""
    flags, active, context = ctypes.c_uint(), ctypes.c_int(), ctypes.c_void_p()
    cuda.cuDevicePrimaryCtxGetState(device, ctypes.byref(flags), ctypes.byref(active))
    if not active.value:
        return 0
    if status := cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), device):
        return status
    status = cuda.cuCtxPushCurrent_v2(context) or cuda.cuCtxSynchronize()
    cuda.cuCtxPopCurrent_v2(ctypes.byref(context))
    cuda.cuDevicePrimaryCtxRelease_v2(device)
    return status


def _error_name(cuda: ctypes.CDLL, status: int) -> str:
    name = ctypes.c_char_p()
    cuda.cuGetErrorName(status, ctypes.byref(name))
    return name.value.decode() if name.value else f"error {status}"


def _survey(cuda: ctypes.CDLL) -> dict[str, object]:
    if status := cuda.cuInit(0):
        return {"names": [], "error": _error_name(cuda, status)}
    names, name = [], ctypes.create_string_buffer(256)
    for number in range(_device_count() or 0):
        cuda.cuDeviceGetName(name, len(name), _device(cuda, number))
        names.append(name.value.decode(errors="replace"))
    return {"names": names, "error": None}


if __name__ == "__main__" and (library := driver()):
    print(json.dumps(_survey(library)))
