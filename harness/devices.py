"""Whether this machine has a GPU to test."""

import ctypes


def why_no_gpu() -> str | None:
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return "no NVIDIA driver was found"
    return None
