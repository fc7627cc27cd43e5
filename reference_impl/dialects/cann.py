"""Huawei CANN's `TopKV2`."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import forward
from ..arguments import as_array, as_axis, as_dtype, as_integer, check_capacity
from ..dtypes import INTEGERS, Array

DTYPES = (*INTEGERS, "float16", "bfloat16", "float32")
INDEX_DTYPES = ("int32", "int64")
RANKS = range(1, 9)
_INDEX_CODES = {3: "int32", 9: "int64"}


def top_k_v2(
    x: ArrayLike,
    k: int,
    sorted: bool = True,
    dim: int = -1,
    largest: bool = True,
    indices_dtype: Any = "int32",
) -> tuple[Array, Array]:
    """The `k` largest or smallest along `dim`, best first whatever `sorted` is."""
    x = as_array("x", x, DTYPES)
    if isinstance(k, np.generic | np.ndarray):
        as_dtype("the dtype of k", k.dtype, INDEX_DTYPES)
    if isinstance(indices_dtype, int | np.integer):
        code = int(indices_dtype)
        indices_dtype = _INDEX_CODES.get(code, code)
    index_dtype = as_dtype("indices_dtype", indices_dtype, INDEX_DTYPES)
    k, dim = as_integer("k", k), as_integer("dim", dim)
    if x.ndim not in RANKS:
        raise ValueError(f"x must have rank {RANKS[0]} to {RANKS[-1]}; got rank {x.ndim}")
    axis = as_axis("dim", dim, x.ndim)
    check_capacity("indices_dtype", index_dtype, x.shape[axis])
    return forward.topk(x, k, axis, largest, sorted, index_dtype=index_dtype)
