"""Fixed-size buffers whose overrun is a segmentation fault, and never silent damage."""

import ctypes
import mmap

import numpy as np

_NO_ACCESS = 0
_GUARD_BYTES = 1 << 20


class Buffer:
    """`size` bytes that end where an inaccessible megabyte begins."""

    def __init__(self, size):
        usable = size + -size % mmap.PAGESIZE
        self._pages = mmap.mmap(-1, usable + _GUARD_BYTES)
        end = ctypes.addressof(ctypes.c_char.from_buffer(self._pages)) + usable
        libc = ctypes.CDLL(None, use_errno=True)
        if libc.mprotect(ctypes.c_void_p(end), ctypes.c_size_t(_GUARD_BYTES), _NO_ACCESS):
            raise OSError(ctypes.get_errno(), "mprotect failed")
        self._address = end - size

    def write(self, array):
        """Copy `array` to the start of the buffer, with no bounds check."""
        array = np.ascontiguousarray(array)
        ctypes.memmove(self._address, array.ctypes.data, array.nbytes)
