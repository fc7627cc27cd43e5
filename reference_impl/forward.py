"""The ordering ops.

Each is a slice of one stable sort: NaN ranks largest, the two zeros tie, and among ties the lower
index comes first in both directions. Values are the input's own bits. `axis=None` means the array
flattened in C order.
"""

from typing import Any

from numpy.typing import ArrayLike, DTypeLike

from .arguments import as_array, as_flag
from .calls import as_index_dtype, resolve
from .dispatch import mark, select
from .dtypes import Array
from .ops import OPS

Axis = int | None


def topk(
    x: ArrayLike,
    k: int,
    axis: Axis = -1,
    largest: bool = True,
    sorted: bool = True,
    *,
    index_dtype: DTypeLike = "int64",
) -> tuple[Array, Array]:
    """Return the `k` largest or smallest values and their indices, best first.

    `sorted=False` permits any order, so it gives the same sorted answer.
    """
    return _pair("topk", x, k, axis, _direction(largest, sorted), index_dtype)


def topk_values(
    x: ArrayLike, k: int, axis: Axis = -1, largest: bool = True, sorted: bool = True
) -> Array:
    """Return the values of `topk`."""
    return _values("topk", x, k, axis, _direction(largest, sorted))


def topk_indices(
    x: ArrayLike,
    k: int,
    axis: Axis = -1,
    largest: bool = True,
    sorted: bool = True,
    *,
    index_dtype: DTypeLike = "int64",
) -> Array:
    """Return the indices of `topk`."""
    return _indices("topk", x, k, axis, _direction(largest, sorted), index_dtype)


def topk_mask(x: ArrayLike, k: int, axis: Axis = -1, largest: bool = True) -> Array:
    """Return a bool array of `x`'s shape that is true where `topk` picks."""
    x = as_array("x", x)
    call = resolve(OPS["topk_mask"], x.shape, axis, k)
    return mark(x, call, as_flag("largest", largest)).reshape(x.shape)


def sort(x: ArrayLike, axis: Axis = -1, descending: bool = False) -> Array:
    """Return the values in stable order."""
    return _values("sort", x, 0, axis, as_flag("descending", descending))


def argsort(
    x: ArrayLike, axis: Axis = -1, descending: bool = False, *, index_dtype: DTypeLike = "int64"
) -> Array:
    """Return the indices of the stable order."""
    return _indices("argsort", x, 0, axis, as_flag("descending", descending), index_dtype)


def kthvalue(
    x: ArrayLike, k: int, axis: Axis = -1, *, index_dtype: DTypeLike = "int64"
) -> tuple[Array, Array]:
    """Return the `k`-th smallest value, counted from 1, and its index. The axis is removed."""
    return _pair("kthvalue", x, k, axis, False, index_dtype)


def partition(x: ArrayLike, kth: int, axis: Axis = -1) -> Array:
    """Return the values split around position `kth`: the sorted order, which splits at any."""
    return _values("partition", x, kth, axis, False)


def argpartition(
    x: ArrayLike, kth: int, axis: Axis = -1, *, index_dtype: DTypeLike = "int64"
) -> Array:
    """Return the indices of `partition`."""
    return _indices("argpartition", x, kth, axis, False, index_dtype)


def argmax(x: ArrayLike, axis: Axis = -1, *, index_dtype: DTypeLike = "int64") -> Array:
    """Return the index of the first largest element, a NaN if there is one. The axis is removed."""
    return _indices("argmax", x, 0, axis, True, index_dtype)


def argmin(x: ArrayLike, axis: Axis = -1, *, index_dtype: DTypeLike = "int64") -> Array:
    """Return the index of the first smallest element, a NaN only if all are. Removes the axis."""
    return _indices("argmin", x, 0, axis, False, index_dtype)


def _direction(largest: Any, is_sorted: Any) -> bool:
    as_flag("sorted", is_sorted)
    return as_flag("largest", largest)


def _values(op: str, x: Any, k: Any, axis: Any, descending: bool) -> Array:
    x = as_array("x", x)
    call = resolve(OPS[op], x.shape, axis, k)
    (values,) = select(x, call, descending, values=True, index_dtype=None)
    return values.reshape(call.shape)


def _indices(op: str, x: Any, k: Any, axis: Any, descending: bool, index_dtype: Any) -> Array:
    x = as_array("x", x)
    call = resolve(OPS[op], x.shape, axis, k)
    dtype = as_index_dtype(index_dtype, call)
    (indices,) = select(x, call, descending, values=False, index_dtype=dtype)
    return indices.reshape(call.shape)


def _pair(
    op: str, x: Any, k: Any, axis: Any, descending: bool, index_dtype: Any
) -> tuple[Array, Array]:
    x = as_array("x", x)
    call = resolve(OPS[op], x.shape, axis, k)
    dtype = as_index_dtype(index_dtype, call)
    values, indices = select(x, call, descending, values=True, index_dtype=dtype)
    return values.reshape(call.shape), indices.reshape(call.shape)
