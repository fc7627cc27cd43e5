"""Apache MXNet's `mx.nd` ordering ops, and `mx.np`'s arg-extremes. Gradients come from autograd."""

from __future__ import annotations

import contextlib
from typing import Any

import mxnet as mx

from .vocabulary import ALL_DTYPES, NO_ANSWER, source

VERSION = mx.__version__
mx.util.set_np_shape(True)  # or a dimension of 0 would mean "unknown"

_API = "https://mxnet.apache.org/versions/1.9.1/api/python/docs/api"
_SORTABLE = ["int8", "uint8", "int32", "int64", "float32", "float64"]
_WITH_HALF = [*_SORTABLE, "float16"]
_INDEX_DTYPES = ["float32", "int32", "int64", "uint8", "float16", "float64"]
_EXACT = "An index dtype that cannot hold the indices exactly raises an error."


def _sources(op: str, result: str, **more: str) -> dict[str, dict[str, str]]:
    url = f"{_API}/ndarray/ndarray.html#mxnet.ndarray.{op}"
    inputs = "It takes an array and any axis, or None for the flattened array."
    said = {"result": result, "inputs": inputs, **more}
    return {topic: source(says, url) for topic, says in said.items()}


_TOP = "The k largest or smallest elements along the axis are returned, sorted."
_TOP_K = {"dtypes": _WITH_HALF, "k": {"min": 1}, "sorted": [True]}  # a lower k means all
_SORT = {"sources": _sources("sort", "The result is a copy, sorted along the axis.")}
_FIRST_EXTREME = {
    "result": "The index is that of the extreme value along the axis.",
    "ties": "Of several equal extremes, the first is returned.",
}

CONTRACT = {
    "dtypes": _SORTABLE,
    "axis_none": True,
    "layouts": ["contiguous"],  # an NDArray is always a dense copy
    "stable": [False],
    "refuses": NO_ANSWER,
    "also_try": {"dtypes": ALL_DTYPES},
    "ops": {
        "topk": {
            **_TOP_K,
            "options": {"index_dtype": _INDEX_DTYPES},
            "sources": _sources("topk", _TOP, narrow_index=_EXACT),
        },
        "topk_mask": {**_TOP_K, "sources": _sources("topk", "The mask is 1 at the top k, else 0.")},
        "topk_grad": {
            **_TOP_K,
            "options": {"ret_typ": ["value", "both"]},
            "sources": _sources("topk", _TOP),
        },
        "sort": _SORT,
        "sort_grad": _SORT,
        "argsort": {
            "options": {"index_dtype": _INDEX_DTYPES},
            "sources": _sources("argsort", "The indices sort the array.", narrow_index=_EXACT),
        },
        **{
            op: {
                "dtypes": _WITH_HALF,
                "ties": "lower-index-first",
                "sources": {
                    topic: source(says, f"{_API}/np/generated/mxnet.np.{op}.html")
                    for topic, says in _FIRST_EXTREME.items()
                },
            }
            for op in ("argmax", "argmin")
        },
    },
}


def _array(x: Any) -> Any:
    with contextlib.suppress(mx.MXNetError):  # an earlier call's, which the engine still holds
        mx.nd.waitall()
    return mx.nd.array(x, dtype=x.dtype)


def topk(x: Any, k: int, axis: int | None, largest: bool, sorted: bool, index_dtype: str) -> Any:
    pair = mx.nd.topk(_array(x), axis, k, "both", is_ascend=not largest, dtype=index_dtype)
    return [part.asnumpy() for part in pair]


def topk_mask(x: Any, k: int, axis: int | None, largest: bool) -> Any:
    return mx.nd.topk(_array(x), axis, k, "mask", is_ascend=not largest).asnumpy()


def sort(x: Any, axis: int | None, descending: bool, stable: bool) -> Any:
    return mx.nd.sort(_array(x), axis, is_ascend=not descending).asnumpy()


def argsort(x: Any, axis: int | None, descending: bool, stable: bool, index_dtype: str) -> Any:
    return mx.nd.argsort(_array(x), axis, is_ascend=not descending, dtype=index_dtype).asnumpy()


def argmax(x: Any, axis: int | None) -> Any:
    return mx.np.argmax(_array(x).as_np_ndarray(), axis).asnumpy()


def argmin(x: Any, axis: int | None) -> Any:
    return mx.np.argmin(_array(x).as_np_ndarray(), axis).asnumpy()


def _gradient(x: Any, forward: Any, cotangent: Any) -> Any:
    array, head = _array(x), _array(cotangent)
    array.attach_grad()
    with mx.autograd.record():
        values = forward(array)
    (values[0] if isinstance(values, list) else values).backward(head)
    return array.grad.asnumpy()


def topk_grad(x: Any, k: int, axis: int | None, largest: bool, cotangent: Any, ret_typ: str) -> Any:
    options = {"is_ascend": not largest, "dtype": "int64"}
    return _gradient(x, lambda a: mx.nd.topk(a, axis, k, ret_typ, **options), cotangent)


def sort_grad(x: Any, axis: int | None, descending: bool, stable: bool, cotangent: Any) -> Any:
    return _gradient(x, lambda a: mx.nd.sort(a, axis, is_ascend=not descending), cotangent)
