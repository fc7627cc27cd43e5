"""PaddlePaddle, eager, on the CPU. Gradients come from `paddle.grad`."""

from __future__ import annotations

from typing import Any

import numpy as np
import paddle

from .vocabulary import ALL_RANKS, EXTREMES, FLOATS, NO_ANSWER, SIGNED, kernel_dtypes, sources

paddle.set_device("cpu")

VERSION = paddle.__version__
_KERNELS = paddle.base.core._get_registered_phi_kernels("function")


def _terms(page: str, kernel: str, result: str, **more: str) -> dict[str, Any]:
    """Promised dtypes are those for which this build has a CPU kernel."""
    keys = [key.strip("()").split(", ") for key in _KERNELS[kernel]]
    url = f"https://www.paddlepaddle.org.cn/documentation/docs/en/api/paddle/{page}_en.html"
    return {
        "dtypes": kernel_dtypes(key[-1] for key in keys if key[0] == "CPU"),
        "sources": sources(url, result=result, **more),
    }


_TOPK = "The k largest or smallest along the axis are returned, sorted if asked."
_SORT = "The elements are sorted along the axis, ascending or descending."
_STABLE = "With stable=True, equal elements keep their order."
_KTH = "The k-th smallest along the axis is returned."
_TAKES_K = {"k": {"min": 1}, "options": {"k_from": ["int", "tensor"]}}

CONTRACT = {
    "index_dtype": "int64",
    "layouts": ["contiguous"],  # a tensor is always a dense copy
    "refuses": NO_ANSWER,
    # Paddle reads NumPy's uint16 as bfloat16, and has no wider unsigned type.
    "also_try": {"dtypes": ["bool", "uint8", *SIGNED, *FLOATS], "ranks": ALL_RANKS, "k": {}},
    "ops": {
        "topk": {**_terms("topk", "topk", _TOPK), **_TAKES_K},
        "topk_grad": {**_terms("topk", "topk_grad", _TOPK), **_TAKES_K},
        "sort": _terms("sort", "argsort", _SORT, ties=_STABLE),
        "sort_grad": _terms("sort", "argsort_grad", _SORT, ties=_STABLE),
        "argsort": _terms("argsort", "argsort", _SORT, ties=_STABLE),
        "kthvalue": _terms("kthvalue", "kthvalue", _KTH),
        "kthvalue_grad": _terms("kthvalue", "kthvalue_grad", _KTH),
        **{
            op: {
                **_terms(op, op, f"The index is that of the {which} element."),
                "axis_none": True,
                # The docs name no rank. The kernel states its own limit in its error message.
                "ranks": {"max": 6},
                "options": {"index_dtype": ["int64", "int32"]},
            }
            for op, which in EXTREMES
        },
    },
}


def _tensor(x: Any, stop_gradient: bool = True) -> Any:
    held = x.view(np.uint16) if x.dtype.name == "bfloat16" else x
    return paddle.to_tensor(held, stop_gradient=stop_gradient)


def _like(x: Any, tensor: Any) -> Any:
    return tensor.numpy().view(x.dtype) if tensor.dtype == paddle.bfloat16 else tensor.numpy()


def _count(k: int, k_from: str) -> Any:
    return paddle.to_tensor(k, "int32") if k_from == "tensor" else k


def topk(x: Any, k: int, axis: int, largest: bool, sorted: bool, k_from: str) -> Any:
    values, indices = paddle.topk(_tensor(x), _count(k, k_from), axis, largest, sorted)
    return _like(x, values), indices.numpy()


def sort(x: Any, axis: int, descending: bool, stable: bool) -> Any:
    return _like(x, paddle.sort(_tensor(x), axis, descending, stable=stable))


def argsort(x: Any, axis: int, descending: bool, stable: bool) -> Any:
    return paddle.argsort(_tensor(x), axis, descending, stable=stable).numpy()


def kthvalue(x: Any, k: int, axis: int) -> Any:
    values, indices = paddle.kthvalue(_tensor(x), k, axis)
    return _like(x, values), indices.numpy()


def argmax(x: Any, axis: int | None, index_dtype: str) -> Any:
    return paddle.argmax(_tensor(x), axis, dtype=index_dtype).numpy()


def argmin(x: Any, axis: int | None, index_dtype: str) -> Any:
    return paddle.argmin(_tensor(x), axis, dtype=index_dtype).numpy()


def _gradient(forward: Any, x: Any, cotangent: Any) -> Any:
    tensor = _tensor(x, stop_gradient=False)
    return _like(x, paddle.grad(forward(tensor), tensor, _tensor(cotangent))[0])


def topk_grad(x: Any, k: int, axis: int, largest: bool, cotangent: Any, k_from: str) -> Any:
    return _gradient(lambda t: paddle.topk(t, _count(k, k_from), axis, largest)[0], x, cotangent)


def sort_grad(x: Any, axis: int, descending: bool, stable: bool, cotangent: Any) -> Any:
    return _gradient(lambda t: paddle.sort(t, axis, descending, stable=stable), x, cotangent)


def kthvalue_grad(x: Any, k: int, axis: int, cotangent: Any) -> Any:
    return _gradient(lambda t: paddle.kthvalue(t, k, axis)[0], x, cotangent)
