"""PyTorch, eager, on the CPU. Gradients come from autograd."""

from __future__ import annotations

from typing import Any

import torch

from .vocabulary import ALL_DTYPES, ALL_RANKS, EXTREMES, FLOATS, NO_ANSWER, SIGNED, source, sources

VERSION = str(torch.__version__)
THREADS = torch.get_num_threads()

_NATIVE = "https://github.com/pytorch/pytorch/blob/main/aten/src/ATen/native/"
# The docs list no dtypes. These are the ones that the CPU kernels are dispatched on.
_NUMERIC = ["uint8", *SIGNED, *FLOATS]


def _sources(page: str, kernel: str, result: str, **more: str) -> dict[str, dict[str, str]]:
    url = f"https://docs.pytorch.org/docs/stable/generated/torch.{page}.html"
    inputs = source("The CPU kernel takes this dtype.", _NATIVE + kernel)
    return {**sources(url, result=result, **more), "inputs": inputs}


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

CONTRACT: dict[str, Any] = {
    "arrays": "torch",
    "dtypes": _NUMERIC,
    "index_dtype": "int64",
    # torch has no negative strides.
    "layouts": ["contiguous", "offset", "permuted", "stepped", "broadcast"],
    "refuses": NO_ANSWER,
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
            for op, which in EXTREMES
        },
    },
}


def topk(x: Any, k: int, axis: int, largest: bool, sorted: bool) -> Any:
    return torch.topk(x, k, dim=axis, largest=largest, sorted=sorted)


def sort(x: Any, axis: int, descending: bool, stable: bool) -> Any:
    return torch.sort(x, dim=axis, descending=descending, stable=stable).values


def argsort(x: Any, axis: int, descending: bool, stable: bool) -> Any:
    return torch.argsort(x, dim=axis, descending=descending, stable=stable)


def kthvalue(x: Any, k: int, axis: int) -> Any:
    return torch.kthvalue(x, k, dim=axis)


def argmax(x: Any, axis: int | None) -> Any:
    return torch.argmax(x, dim=axis)


def argmin(x: Any, axis: int | None) -> Any:
    return torch.argmin(x, dim=axis)


def topk_grad(x: Any, k: int, axis: int, largest: bool, cotangent: Any) -> Any:
    values, _ = torch.topk(x.requires_grad_(), k, dim=axis, largest=largest)
    return torch.autograd.grad(values, x, cotangent)[0]


def sort_grad(x: Any, axis: int, descending: bool, stable: bool, cotangent: Any) -> Any:
    values, _ = torch.sort(x.requires_grad_(), dim=axis, descending=descending, stable=stable)
    return torch.autograd.grad(values, x, cotangent)[0]


def kthvalue_grad(x: Any, k: int, axis: int, cotangent: Any) -> Any:
    values, _ = torch.kthvalue(x.requires_grad_(), k, dim=axis)
    return torch.autograd.grad(values, x, cotangent)[0]
