"""NumPy: ascending sorts, partitions and the arg-extremes. It has no top-k."""

from __future__ import annotations

from typing import Any

import numpy as np

from .vocabulary import ALL_DTYPES, ALL_RANKS, NO_ANSWER, source

VERSION = np.__version__


def _sources(page: str, result: str, **more: str) -> dict[str, dict[str, str]]:
    url = f"https://numpy.org/doc/stable/reference/generated/numpy.{page}.html"
    said = {"result": result, "inputs": "It takes any array, on any axis or flattened.", **more}
    return {topic: source(says, url) for topic, says in said.items()}


_STABLE = "A stable sort keeps equal elements in their original order."
_LAST = "NaNs are sorted to the end."
_SPLIT = "The k-th element takes its sorted place, smaller ones before it and larger ones behind."
_ABOVE = "NaN ranks above infinity."
_FIRST = "Of several equal extremes, the first is returned."

CONTRACT = {
    "dtypes": [name for name in ALL_DTYPES if name != "bfloat16"],
    "axis_none": True,
    "directions": ["ascending"],
    "refuses": NO_ANSWER,
    "also_try": {"dtypes": ALL_DTYPES, "ranks": ALL_RANKS},
    "ops": {
        "sort": {
            "nan": "last",
            "sources": _sources("sort", "The result is a sorted copy.", ties=_STABLE, nan=_LAST),
        },
        "argsort": {
            "nan": "last",
            "sources": _sources("argsort", "The indices sort the array.", ties=_STABLE, nan=_LAST),
        },
        **{
            op: {"nan": "largest", "sources": _sources(op, _SPLIT, nan=_ABOVE)}
            for op in ("partition", "argpartition")
        },
        **{
            op: {
                "ties": "lower-index-first",
                "sources": _sources(op, f"The index is that of the {which} value.", ties=_FIRST),
            }
            for op, which in (("argmax", "greatest"), ("argmin", "least"))
        },
    },
}


def sort(x: Any, axis: int | None, descending: bool, stable: bool) -> Any:
    return np.sort(x, axis=axis, kind="stable" if stable else None)


def argsort(x: Any, axis: int | None, descending: bool, stable: bool) -> Any:
    return np.argsort(x, axis=axis, kind="stable" if stable else None)


def partition(x: Any, kth: int, axis: int | None) -> Any:
    return np.partition(x, kth, axis=axis)


def argpartition(x: Any, kth: int, axis: int | None) -> Any:
    return np.argpartition(x, kth, axis=axis)


def argmax(x: Any, axis: int | None) -> Any:
    return np.argmax(x, axis=axis)


def argmin(x: Any, axis: int | None) -> Any:
    return np.argmin(x, axis=axis)
