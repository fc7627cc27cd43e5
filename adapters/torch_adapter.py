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
_RELEASE = tuple(int(part) for part in VERSION.split(".")[:2])
_LISTS_READ_FROM = (2, 13)


def _dispatched(names: list[str], op: str, *arguments: int) -> list[str]:
    """An older release is held only to the dtypes that its own dispatcher has."""

    def has(name: str) -> bool:
        try:
            getattr(torch, op)(torch.zeros(2, dtype=getattr(torch, name)), *arguments)
        except (AttributeError, RuntimeError) as error:
            return isinstance(error, RuntimeError) and "not implemented for" not in str(error)
        return True

    return [name for name in names if _RELEASE >= _LISTS_READ_FROM or has(name)]


def _sources(page: str, kernel: str, result: str, **more: str) -> dict[str, dict[str, str]]:
    url = f"https://docs.pytorch.org/docs/stable/generated/torch.{page}.html"
    inputs = source("The CPU kernel takes this dtype.", _NATIVE + kernel)
    return {**sources(url, result=result, **more), "inputs": inputs}


_TOPK = {
    "dtypes": _dispatched(_NUMERIC, "topk", 1),
    "sources": _sources(
        "topk", "cpu/SortingKernel.cpp", "The k largest or smallest are returned, sorted if asked."
    ),
}
_SORT = {
    "dtypes": _dispatched(ALL_DTYPES, "sort"),
    "sources": _sources(
        "sort",
        "cpu/SortingKernel.cpp",
        "The elements are sorted by value, ascending or descending.",
        ties="With stable=True, equal elements keep their order.",
    ),
}
_KTH = {
    "dtypes": _dispatched(_NUMERIC, "kthvalue", 1),
    "sources": _sources("kthvalue", "Sorting.cpp", "The k-th smallest of each row is returned."),
}

CONTRACT: dict[str, Any] = {
    "arrays": "torch",
    "dtypes": _NUMERIC,
    "index_dtype": "int64",
    # torch has no negative strides.
    "layouts": ["contiguous", "offset", "permuted", "stepped", "broadcast"],
    "refuses": NO_ANSWER,
    "also_try": {"dtypes": ALL_DTYPES, "ranks": ALL_RANKS},
    "ops": {
        **dict.fromkeys(("topk", "topk_grad"), _TOPK),
        **dict.fromkeys(("sort", "sort_grad"), _SORT),
        "argsort": _SORT if _RELEASE >= (1, 13) else {**_SORT, "stable": [False]},
        **dict.fromkeys(("kthvalue", "kthvalue_grad"), _KTH),
        **{
            op: {
                "dtypes": _dispatched(_NUMERIC, op),
                "axis_none": True,
                "ties": "lower-index-first",
                # torch.max and torch.min give the same indices, from other kernels.
                "options": {"with_values": [False, True]},
                "when": [{"option": "with_values", "is": True, "axis_none": False}],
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
    if not stable:
        return torch.argsort(x, dim=axis, descending=descending)
    return torch.argsort(x, dim=axis, descending=descending, stable=True)


def kthvalue(x: Any, k: int, axis: int) -> Any:
    return torch.kthvalue(x, k, dim=axis)


def argmax(x: Any, axis: int | None, with_values: bool) -> Any:
    return torch.max(x, dim=axis).indices if with_values else torch.argmax(x, dim=axis)


def argmin(x: Any, axis: int | None, with_values: bool) -> Any:
    return torch.min(x, dim=axis).indices if with_values else torch.argmin(x, dim=axis)


def topk_grad(x: Any, k: int, axis: int, largest: bool, cotangent: Any) -> Any:
    values, _ = torch.topk(x.requires_grad_(), k, dim=axis, largest=largest)
    return torch.autograd.grad(values, x, cotangent)[0]


def sort_grad(x: Any, axis: int, descending: bool, stable: bool, cotangent: Any) -> Any:
    values, _ = torch.sort(x.requires_grad_(), dim=axis, descending=descending, stable=stable)
    return torch.autograd.grad(values, x, cotangent)[0]


def kthvalue_grad(x: Any, k: int, axis: int, cotangent: Any) -> Any:
    values, _ = torch.kthvalue(x.requires_grad_(), k, dim=axis)
    return torch.autograd.grad(values, x, cotangent)[0]
