"""PyTorch, eager, on the CPU. Gradients come from autograd."""

from __future__ import annotations

from typing import Any

import torch

from .torch_arrays import to_numpy, to_tensor
from .vocabulary import ALL_DTYPES, ALL_RANKS, FLOATS, SIGNED, source

VERSION = str(torch.__version__)
THREADS = torch.get_num_threads()

_NATIVE = "https://github.com/pytorch/pytorch/blob/main/aten/src/ATen/native/"
# The docs list no dtypes. These are the ones that the CPU kernels are dispatched on.
_NUMERIC = ["uint8", *SIGNED, *FLOATS]


def _sources(page: str, kernel: str, result: str, **more: str) -> dict[str, dict[str, str]]:
    url = f"https://docs.pytorch.org/docs/stable/generated/torch.{page}.html"
    sources = {topic: source(says, url) for topic, says in {"result": result, **more}.items()}
    return {**sources, "inputs": source("The CPU kernel takes this dtype.", _NATIVE + kernel)}


_TOPK = _sources(
    "topk", "cpu/SortingKernel.cpp", "The k largest or smallest are returned, sorted if asked."
)
_SORT = _sources(
    "sort",
    "cpu/SortingKernel.cpp",
    "The elements are sorted by value, ascending or descending.",
    ties="With stable=True, equal elements keep their order.",
)
_KTH = _sources("kthvalue", "Sorting.cpp", "The k-th smallest of each row is returned.")

CONTRACT = {
    "dtypes": _NUMERIC,
    "index_dtype": "int64",
    # torch has no negative strides.
    "layouts": ["contiguous", "offset", "permuted", "stepped", "broadcast"],
    "also_try": {"dtypes": ALL_DTYPES, "ranks": ALL_RANKS},
    "ops": {
        **{op: {"sources": _TOPK} for op in ("topk", "topk_grad")},
        **{op: {"dtypes": ALL_DTYPES, "sources": _SORT} for op in ("sort", "argsort", "sort_grad")},
        **{op: {"sources": _KTH} for op in ("kthvalue", "kthvalue_grad")},
        **{
            op: {
                "axis_none": True,
                "ties": "lower-index-first",
                "sources": _sources(
                    op,
                    "cpu/ReduceOpsKernel.cpp",
                    f"The index is that of the {which} value.",
                    ties="Of several equal extremes, the first is returned.",
                ),
            }
            for op, which in (("argmax", "greatest"), ("argmin", "least"))
        },
    },
}


def topk(x: Any, k: int, axis: int, largest: bool, sorted: bool) -> Any:
    values, indices = torch.topk(to_tensor(x), k, dim=axis, largest=largest, sorted=sorted)
    return to_numpy(values), to_numpy(indices)


def sort(x: Any, axis: int, descending: bool, stable: bool) -> Any:
    return to_numpy(torch.sort(to_tensor(x), dim=axis, descending=descending, stable=stable).values)


def argsort(x: Any, axis: int, descending: bool, stable: bool) -> Any:
    return to_numpy(torch.argsort(to_tensor(x), dim=axis, descending=descending, stable=stable))


def kthvalue(x: Any, k: int, axis: int) -> Any:
    values, indices = torch.kthvalue(to_tensor(x), k, dim=axis)
    return to_numpy(values), to_numpy(indices)


def argmax(x: Any, axis: int | None) -> Any:
    return to_numpy(torch.argmax(to_tensor(x), dim=axis))


def argmin(x: Any, axis: int | None) -> Any:
    return to_numpy(torch.argmin(to_tensor(x), dim=axis))


def _gradient(x: Any, forward: Any, cotangent: Any) -> Any:
    tensor = to_tensor(x).requires_grad_()
    (dx,) = torch.autograd.grad(forward(tensor).values, tensor, to_tensor(cotangent))
    return to_numpy(dx)


def topk_grad(x: Any, k: int, axis: int, largest: bool, cotangent: Any) -> Any:
    return _gradient(x, lambda t: torch.topk(t, k, dim=axis, largest=largest), cotangent)


def sort_grad(x: Any, axis: int, descending: bool, stable: bool, cotangent: Any) -> Any:
    return _gradient(
        x, lambda t: torch.sort(t, dim=axis, descending=descending, stable=stable), cotangent
    )


def kthvalue_grad(x: Any, k: int, axis: int, cotangent: Any) -> Any:
    return _gradient(x, lambda t: torch.kthvalue(t, k, dim=axis), cotangent)
