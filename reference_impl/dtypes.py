"""The element types that ordering ops take."""

from typing import Any

import ml_dtypes
import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]

SIGNED = ("int8", "int16", "int32", "int64")
UNSIGNED = ("uint8", "uint16", "uint32", "uint64")
INTEGERS = SIGNED + UNSIGNED
FLOATS = ("float16", "bfloat16", "float32", "float64")
NAMES = ("bool", *INTEGERS, *FLOATS)

DTYPES: dict[str, np.dtype[Any]] = {
    name: np.dtype(ml_dtypes.bfloat16 if name == "bfloat16" else name) for name in NAMES
}
INT64 = DTYPES["int64"]
# `dtype.name` is computed in Python on each access, which is slow beside a small call.
NAME_OF = {dtype: name for name, dtype in DTYPES.items()}
UNSIGNED_OF_SIZE = {DTYPES[name].itemsize: DTYPES[name] for name in UNSIGNED}
SIGNED_OF_SIZE = {DTYPES[name].itemsize: DTYPES[name] for name in SIGNED}

# The bits of +inf in each float type. Any larger magnitude is a NaN.
INFINITY_BITS = {
    DTYPES[name]: int(np.array(np.inf, DTYPES[name]).view(f"u{DTYPES[name].itemsize}"))
    for name in FLOATS
}


def bits(x: Array) -> Array:
    """View `x` as unsigned integers of the same width."""
    return x.view(UNSIGNED_OF_SIZE[x.itemsize])
