"""Android NNAPI's `TOPK_V2`. Quantised tensors are their stored uint8 or int8 integers."""

from numpy.typing import ArrayLike

from .. import forward
from ..arguments import as_array, as_count, as_integer, last_length
from ..dtypes import NAME_OF, Array

FEATURE_LEVELS = {"float16": 3, "float32": 3, "int32": 3, "uint8": 3, "int8": 4}
DTYPES = tuple(FEATURE_LEVELS)


def topk_v2(x: ArrayLike, k: int) -> tuple[Array, Array]:
    """The `k` largest along the last axis, descending. Among ties the higher index comes first."""
    x = as_array("x", x, DTYPES)
    k = as_integer("k", k)
    n = last_length(x)
    if not x.size:
        raise ValueError(f"x must have no dimension of length 0; got shape {x.shape}")
    k = as_count("k", k, range(1, n + 1), n)
    values, from_end = forward.topk(x[..., ::-1], k, index_dtype="int32")
    return values, n - 1 - from_end


def min_feature_level(x: ArrayLike) -> int:
    """The first NNAPI feature level at which `TOPK_V2` takes `x`'s dtype."""
    return FEATURE_LEVELS[NAME_OF[as_array("x", x, DTYPES).dtype]]
