"""CuPy: ascending sorts, partitions and the arg-extremes. It has no top-k.

Its pages give no order for NaNs, and none for ties outside the sorts.
"""

from __future__ import annotations

from typing import Any

import cupy

from .vocabulary import ALL_DTYPES, ALL_RANKS, source

VERSION = cupy.__version__

_STABLE = "The sorting algorithm is stable."
_SPLIT = "The k-th element takes its sorted place, and none before it is greater than any after."
_SAID = {
    "sort": {"result": "The result is a sorted copy.", "ties": _STABLE},
    "argsort": {"result": "The indices sort the array.", "ties": _STABLE},
    "partition": {"result": _SPLIT},
    "argpartition": {"result": "The indices partly sort the array, around position kth."},
    "argmax": {"result": "The index is that of the maximum along the axis."},
    "argmin": {"result": "The index is that of the minimum along the axis."},
}


def _terms(op: str) -> dict[str, Any]:
    url = f"https://docs.cupy.dev/en/stable/reference/generated/cupy.{op}.html"
    said = {"inputs": "It takes a CuPy array, on any axis or flattened.", **_SAID[op]}
    terms = {"sources": {topic: source(says, url) for topic, says in said.items()}}
    return {**terms, "stable": [True]} if "ties" in said else terms


CONTRACT = {
    "arrays": "cupy",
    "dtypes": [name for name in ALL_DTYPES if name != "bfloat16"],
    "axis_none": True,
    "directions": ["ascending"],
    "also_try": {"dtypes": ALL_DTYPES, "ranks": ALL_RANKS},
    "ops": {op: _terms(op) for op in _SAID},
}


def sort(x: Any, axis: int | None, descending: bool, stable: bool) -> Any:
    return cupy.sort(x, axis=axis)


def argsort(x: Any, axis: int | None, descending: bool, stable: bool) -> Any:
    return cupy.argsort(x, axis=axis)


def partition(x: Any, kth: int, axis: int | None) -> Any:
    return cupy.partition(x, kth, axis=axis)


def argpartition(x: Any, kth: int, axis: int | None) -> Any:
    return cupy.argpartition(x, kth, axis=axis)


def argmax(x: Any, axis: int | None) -> Any:
    return cupy.argmax(x, axis=axis)


def argmin(x: Any, axis: int | None) -> Any:
    return cupy.argmin(x, axis=axis)
