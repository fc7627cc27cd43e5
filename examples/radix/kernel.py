"""A radix-select top-k in C, compiled with `cc` at import and called through ctypes."""

import ctypes
import hashlib
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np

CONTRACT = {
    "dtypes": ["float32", "float16"],
    "ties": "lower-index-first",
    "nan": "largest",
    "index_dtype": "int64",
    "refuses": ["k-above-n", "k-negative"],
    "ranks": [2],
    "axes": "last",
    "layouts": ["contiguous", "offset", "padded"],
    "k": {"max": 2048},
}


def _build() -> Path:
    source = Path(__file__).with_name("radix_topk.c")
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "radix-topk"
    library = cache / f"{hashlib.sha256(source.read_bytes()).hexdigest()[:16]}.so"
    if not library.exists():
        cache.mkdir(parents=True, exist_ok=True)
        # Workers import at once, so each builds alone and renames a whole library into place.
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            built = Path(folder) / library.name
            subprocess.run(["cc", "-O2", "-shared", "-fPIC", source, "-o", built], check=True)
            built.replace(library)
    return library


_pointer, _int, _int64 = ctypes.c_void_p, ctypes.c_int, ctypes.c_int64
_radix_topk = ctypes.CDLL(str(_build())).radix_topk
_radix_topk.argtypes = [_pointer, *[_int64] * 3, _int, _int64, _int, _int, _pointer, _pointer]


def topk(
    x: np.ndarray, k: int, axis: int, largest: bool, sorted: bool
) -> tuple[np.ndarray, np.ndarray]:
    rows, n = x.shape
    values = np.empty((rows, k), x.dtype)
    indices = np.empty((rows, k), np.int64)
    matrix = x.ctypes.data, rows, n, x.strides[0], x.itemsize
    if _radix_topk(*matrix, k, largest, sorted, values.ctypes.data, indices.ctypes.data):
        raise ValueError(f"k={k} is out of range for rows of {n}")
    return values, indices
