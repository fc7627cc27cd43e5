"""Where kernels put their answers.

`values` and `indices` have one row per input row. An output that is not wanted has no columns.
`origin` holds each element's index, if the rows are a shortlist; otherwise it has no columns.
"""

import numpy as np

from ..dtypes import Array
from .jit import inlined

NO_ORIGIN = np.empty((0, 0), np.int32)


@inlined
def wanted(values: Array, indices: Array) -> int:
    """How many ranks of each row the outputs hold."""
    return max(values.shape[1], indices.shape[1])


@inlined
def put(
    rows: Array, origin: Array, r: int, position: int, rank: int, values: Array, indices: Array
) -> None:
    """Record that `rows[r, position]` has this rank."""
    source, target = np.uint64(position), np.uint64(rank)  # Unsigned: no test for wrapping.
    if values.shape[1]:
        values[r, target] = rows[r, source]
    if indices.shape[1]:
        indices[r, target] = origin[r, source] if origin.shape[1] else position
