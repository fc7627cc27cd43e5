"""tiebreak's own reference, held to the strictest contract there is."""

from __future__ import annotations

from importlib.metadata import version
from typing import Any

from tiebreak import reference_impl as reference

from .vocabulary import ALL_DTYPES, source

VERSION = version("tiebreak")

_INDEXED = {"options": {"index_dtype": ["int64", "int32", "int16", "uint8", "uint32"]}}
_SAID = {
    "result": "Every op returns a slice of the stable sort.",
    "ties": "The lower index comes first.",
    "nan": "NaN ranks above every number.",
    "inputs": "It takes every listed dtype, in any layout, on any axis or flattened.",
    "refuses": "A k or an axis out of range is an error.",
}

CONTRACT = {
    "dtypes": ALL_DTYPES,
    "axis_none": True,
    "ties": "lower-index-first",
    "nan": "largest",
    "refuses": ["k-above-n", "k-negative", "axis"],
    "sources": {topic: source(says, "docs/reference.md") for topic, says in _SAID.items()},
    "ops": {
        **dict.fromkeys(("topk", "argsort", "argpartition", "argmax", "argmin"), _INDEXED),
        "kthvalue": {**_INDEXED, "ties": "lower-index-first"},
        "kthvalue_grad": {"ties": "lower-index-first"},
    },
}


def topk(x: Any, k: int, axis: int, largest: bool, sorted: bool, index_dtype: str) -> Any:
    return reference.topk(x, k, axis, largest, sorted, index_dtype=index_dtype)


def topk_mask(x: Any, k: int, axis: int, largest: bool) -> Any:
    return reference.topk_mask(x, k, axis, largest)


def sort(x: Any, axis: int, descending: bool, stable: bool) -> Any:
    return reference.sort(x, axis, descending)


def argsort(x: Any, axis: int, descending: bool, stable: bool, index_dtype: str) -> Any:
    return reference.argsort(x, axis, descending, index_dtype=index_dtype)


def kthvalue(x: Any, k: int, axis: int, index_dtype: str) -> Any:
    return reference.kthvalue(x, k, axis, index_dtype=index_dtype)


def partition(x: Any, kth: int, axis: int) -> Any:
    return reference.partition(x, kth, axis)


def argpartition(x: Any, kth: int, axis: int, index_dtype: str) -> Any:
    return reference.argpartition(x, kth, axis, index_dtype=index_dtype)


def argmax(x: Any, axis: int, index_dtype: str) -> Any:
    return reference.argmax(x, axis, index_dtype=index_dtype)


def argmin(x: Any, axis: int, index_dtype: str) -> Any:
    return reference.argmin(x, axis, index_dtype=index_dtype)


def topk_grad(x: Any, k: int, axis: int, largest: bool, cotangent: Any) -> Any:
    return reference.topk_grad(x, k, cotangent, axis, largest)


def sort_grad(x: Any, axis: int, descending: bool, stable: bool, cotangent: Any) -> Any:
    return reference.sort_grad(x, cotangent, axis, descending)


def kthvalue_grad(x: Any, k: int, axis: int, cotangent: Any) -> Any:
    return reference.kthvalue_grad(x, k, cotangent, axis)


def partition_grad(x: Any, kth: int, axis: int, cotangent: Any) -> Any:
    return reference.partition_grad(x, kth, cotangent, axis)
