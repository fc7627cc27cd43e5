"""Deeplearning4j's `top_k`."""

import numpy as np
from numpy.typing import ArrayLike

from .. import forward
from ..arguments import as_array, as_count, as_flag, as_integer, last_length
from ..dtypes import NAMES, Array, bits

DTYPES = NAMES


def top_k(x: ArrayLike, k: int = 1, needSort: bool = True) -> tuple[Array, Array]:
    """The `k` largest along the last axis: descending, or in index order without `needSort`."""
    x = as_array("x", x, DTYPES)
    k, by_value = as_integer("k", k), as_flag("needSort", needSort)
    n = last_length(x)
    values, indices = forward.topk(x, as_count("k", k, range(1, n + 1), n))
    if by_value:
        return values, indices
    indices = forward.sort(indices)
    return np.take_along_axis(bits(x), indices, -1).view(x.dtype), indices
