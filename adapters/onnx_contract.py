"""What the ONNX operator specifications promise, on the dtypes that a provider has kernels for."""

from __future__ import annotations

from typing import Any

import onnx
from onnxruntime.capi import _pybind_state

from .vocabulary import ALL_DTYPES, EXTREMES, NO_ANSWER, kernel_dtypes, sources

_KERNELS = [kernel for kernel in _pybind_state.get_all_opkernel_def() if not kernel.domain]
_NEWEST = min(onnx.defs.onnx_opset_version(), max(kernel.version_range[0] for kernel in _KERNELS))
_FORWARD = {"axes": list(range(8))}
_LARGEST_SORTED = {"directions": ["largest"], "sorted": [True], "axes": [-1, *range(8)]}
_FIRST = {"options": {"ties": ["lower-index-first"]}}
# The opsets in which each op changed, with what cannot be said in them. The first can say all.
_TOP_K = {
    11: {},
    1: {**_LARGEST_SORTED, "options": {"k_from": ["constant"]}},
    10: _LARGEST_SORTED,
    24: {},
}
_ARG = {13: {}, 1: {**_FORWARD, **_FIRST}, 11: _FIRST, 12: {}}


def _dtypes(types: list[str]) -> list[str]:
    return kernel_dtypes(name[len("tensor(") : -1] for name in types)


def _terms(provider: str, op: str, opsets: Any, options: Any, **said: str) -> dict[str, Any]:
    when: list[dict[str, Any]] = []
    for opset in (opset for opset in opsets if opset <= _NEWEST):
        types = [
            name
            for kernel in _KERNELS
            if (kernel.op_name, kernel.provider) == (op, provider)
            and kernel.version_range[0] <= opset <= kernel.version_range[1]
            for name in kernel.type_constraints["T"]
        ]
        schema = onnx.defs.get_schema(op, opset).type_constraints[0].allowed_type_strs
        valid = _dtypes(schema) if when else ALL_DTYPES
        if promised := [name for name in _dtypes(types) if name in valid]:
            keys = {"dtypes": promised, "also_try": {"dtypes": valid}, **opsets[opset]}
            when.append({"option": "opset", "is": opset, **keys})
    return {
        "dtypes": kernel_dtypes(name for entry in when for name in entry["dtypes"]),
        "options": {"opset": [entry["is"] for entry in when], **options},
        "when": when,
        "sources": sources(f"https://onnx.ai/onnx/operators/onnx__{op}.html", **said),
    }


def contract(provider: str) -> dict[str, Any]:
    top_k = _terms(
        provider,
        "TopK",
        _TOP_K,
        {"k_from": ["constant", "input"]},
        result="The k largest or smallest along the axis are returned, sorted if asked.",
        ties="Of two equal values, the one with the lower index comes first.",
        inputs="It takes a tensor of any shape, an axis in [-r, r-1] and a positive K.",
    )
    extremes = {
        op: _terms(
            provider,
            f"Arg{op[3:].title()}",
            _ARG,
            {"ties": ["lower-index-first", "higher-index-first"], "keepdims": [0, 1]},
            result=f"The index is that of the {which} element along the axis.",
            ties="Of equal extremes the first is chosen, or with select_last_index the last.",
            inputs="It takes a tensor that is not empty, and an axis in [-r, r-1].",
        )
        | {"empty": False}
        for op, which in EXTREMES
    }
    return {
        "ties": "lower-index-first",
        "index_dtype": "int64",
        "layouts": ["contiguous", "offset"],  # anything else is copied on the way in
        "also_try": {"dtypes": ALL_DTYPES, "k": {"min": 0}, "empty": True},
        "ops": {"topk": {**top_k, "k": {"min": 1}, "refuses": NO_ANSWER}, **extremes},
    }
