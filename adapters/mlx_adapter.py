"""MLX on the CPU. It sorts ascending only, and its top-k returns values in any order."""

from __future__ import annotations

from typing import Any

import mlx.core as mx
import numpy as np

from .transforms import along, pulled_back, with_transforms
from .vocabulary import ALL_DTYPES, ALL_RANKS, EXTREMES, NO_ANSWER, sources

mx.set_default_device(mx.cpu)

VERSION = mx.__version__


def _terms(op: str, result: str, **more: str) -> dict[str, Any]:
    url = f"https://ml-explore.github.io/mlx/build/html/python/_autosummary/mlx.core.{op}.html"
    return {"sources": sources(url, result=result, **more)}


def _sorting(op: str, result: str) -> dict[str, Any]:
    ties, nan = "Equal elements keep their order.", "NaNs are placed at the end."
    return {**_terms(op, result, ties=ties, nan=nan), "stable": [True], "nan": "last"}


_SORT = _sorting("sort", "The result is a sorted copy.")
_SPLIT = "The element at kth is in its sorted place, with none larger before or smaller after."

_PROMISES = {
    "dtypes": [name for name in ALL_DTYPES if hasattr(mx, name) or name == "bool"],
    "axis_none": True,
    "directions": ["ascending"],
    "index_dtype": "uint32",
    "refuses": NO_ANSWER,
    "also_try": {"ranks": ALL_RANKS, "empty": True},
    "ops": {
        "topk": {
            **_terms("topk", "The k largest along the axis are returned, in any order."),
            "directions": ["largest"],
            "sorted": [False],
            "returns": "values",
        },
        "sort": _SORT,
        "sort_grad": _SORT,
        "argsort": _sorting("argsort", "The indices sort the array."),
        "partition": _terms("partition", _SPLIT),
        "partition_grad": _terms("partition", _SPLIT),
        "argpartition": _terms("argpartition", _SPLIT),
        **{
            # The docs are silent on empty arrays. Its error message states that it takes none.
            op: {**_terms(op, f"The index is that of the {which} value."), "empty": False}
            for op, which in EXTREMES
        },
    },
}
CONTRACT = with_transforms(_PROMISES)


def _array(x: Any) -> Any:
    """An MLX view with the strides of `x`, made as slicing and transposing would make it."""
    dtype = mx.bool_ if x.dtype == bool else getattr(mx, x.dtype.name)
    if x.size == 0:
        return mx.zeros(x.shape, dtype)
    steps = [stride // x.itemsize for stride in x.strides]
    rising = np.flip(x, tuple(dim for dim, step in enumerate(steps) if step < 0)) if x.ndim else x
    span = 1 + sum(abs(step) * (size - 1) for step, size in zip(steps, x.shape))
    memory = np.lib.stride_tricks.as_strided(rising.view(f"u{x.itemsize}"), [span], [x.itemsize])
    array = mx.as_strided(mx.array(memory).view(dtype), x.shape, [abs(step) for step in steps])
    return array[tuple(slice(None, None, -1 if step < 0 else 1) for step in steps)]


def _like(x: Any, array: Any) -> Any:
    if array.dtype == mx.bfloat16:  # which NumPy cannot read
        return np.array(array.view(mx.uint16)).view(x.dtype)
    return np.array(array)


def _along(op: Any, x: Any, axis: int | None, mapped: bool, drops_axis: bool = False) -> Any:
    return _like(x, along(mx.vmap, op, _array(x), axis, mapped, drops_axis))


def topk(x: Any, k: int, axis: int | None, largest: bool, sorted: bool, mapped: bool) -> Any:
    return _along(lambda a, dim: mx.topk(a, k, dim), x, axis, mapped)


def sort(x: Any, axis: int | None, descending: bool, stable: bool, mapped: bool) -> Any:
    return _along(mx.sort, x, axis, mapped)


def argsort(x: Any, axis: int | None, descending: bool, stable: bool, mapped: bool) -> Any:
    return _along(mx.argsort, x, axis, mapped)


def partition(x: Any, kth: int, axis: int | None, mapped: bool) -> Any:
    return _along(lambda a, dim: mx.partition(a, kth, dim), x, axis, mapped)


def argpartition(x: Any, kth: int, axis: int | None, mapped: bool) -> Any:
    return _along(lambda a, dim: mx.argpartition(a, kth, dim), x, axis, mapped)


def argmax(x: Any, axis: int | None, mapped: bool) -> Any:
    return _along(mx.argmax, x, axis, mapped, drops_axis=True)


def argmin(x: Any, axis: int | None, mapped: bool) -> Any:
    return _along(mx.argmin, x, axis, mapped, drops_axis=True)


def _vjp(forward: Any, x: Any, cotangent: Any) -> Any:
    return mx.vjp(forward, [x], [cotangent])[1][0]


def _gradient(forward: Any, x: Any, cotangent: Any, twice: bool) -> Any:
    array = _array(x)
    ones = mx.ones_like(array) if twice else None
    return _like(x, pulled_back(_vjp, forward, array, _array(cotangent), ones))


def sort_grad(
    x: Any, axis: int | None, descending: bool, stable: bool, cotangent: Any, twice: bool
) -> Any:
    return _gradient(lambda a: mx.sort(a, axis), x, cotangent, twice)


def partition_grad(x: Any, kth: int, axis: int | None, cotangent: Any, twice: bool) -> Any:
    return _gradient(lambda a: mx.partition(a, kth, axis), x, cotangent, twice)
