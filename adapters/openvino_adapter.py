"""OpenVINO's CPU plugin, on graphs built around TopK-11. It has no other ordering op."""

from __future__ import annotations

import sys
from functools import lru_cache
from typing import Any

import numpy as np

# Importing OpenVINO reports to its telemetry package, unless that cannot be imported.
sys.modules.update(openvino_telemetry=None)  # type: ignore[call-overload]

import openvino as ov  # noqa: E402
from openvino import opset11  # noqa: E402

from .vocabulary import INTEGERS, sources  # noqa: E402

VERSION = ov.__version__.partition("-")[0]

_SPEC = (
    "https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/"
    "openvino-ir-format/operation-sets/operation-specs/sort/top-k-11.rst"
)
CONTRACT = {
    "dtypes": [*INTEGERS, "float16", "bfloat16", "float32", "float64"],
    "layouts": ["contiguous", "offset"],  # anything else is copied on the way in
    "k": {"min": 1},  # below that, the behaviour is undefined
    "compile_seconds": 0.015,
    "options": {
        "index_dtype": ["int32", "int64"],
        "ties": ["any", "lower-index-first"],
        "unsorted": ["any", "by-index"],
        "dynamic": [False, True],
        "fused": [False, True],
    },
    # `stable` has no effect with sort="none".
    "when": [{"option": "ties", "is": "lower-index-first", "sorted": [True]}],
    "sources": sources(
        _SPEC,
        result="The k largest or smallest of each slice are returned, sorted by value or by index.",
        ties="With stable=True, equal elements keep their order.",
        inputs="It takes a tensor of any rank and numeric type, and k from 1 to the axis length.",
    ),
}

_CORE = ov.Core()


def _type(dtype: Any) -> Any:
    return ov.Type.bf16 if dtype.name == "bfloat16" else ov.Type(dtype)


@lru_cache(maxsize=4)
def _compile(dtype: Any, shape: Any, k: int | None, fused: bool, **attributes: Any) -> Any:
    """With `k` None, it is an input."""
    inputs = [opset11.parameter(list(shape), _type(dtype), name="x")]
    data = inputs[0]
    if fused:  # changes no value, and cannot be optimised away
        inputs.append(opset11.parameter([], np.bool_, name="keep"))
        data = opset11.select(inputs[-1], data, opset11.constant(0, _type(dtype)))
    if k is None:
        inputs.append(opset11.parameter([], np.int32, name="k"))
    node = opset11.topk(data, inputs[-1] if k is None else k, **attributes)
    # By default, a CPU with bfloat16 instructions may round float32 to that.
    config = {"EXECUTION_MODE_HINT": "ACCURACY"}
    return _CORE.compile_model(ov.Model(node.outputs(), inputs), "CPU", config)


def topk(x: Any, k: int, axis: int, largest: bool, sorted: bool, **how: Any) -> Any:
    dynamic, fused = how["dynamic"], how["fused"]
    model = _compile(
        x.dtype,
        (-1,) * x.ndim if dynamic else x.shape,
        None if dynamic else k,
        fused,
        axis=axis,
        mode="max" if largest else "min",
        sort="value" if sorted else {"any": "none", "by-index": "index"}[how["unsorted"]],
        index_element_type={"int32": "i32", "int64": "i64"}[how["index_dtype"]],
        stable=how["ties"] == "lower-index-first",
    )
    bfloat16 = x.dtype.name == "bfloat16"  # which OpenVINO hands over as float16 bits
    tensor = ov.Tensor(x.view(np.float16), x.shape, ov.Type.bf16) if bfloat16 else x
    result = model([tensor, *[np.array(True)] * fused, *[np.array(k, np.int32)] * dynamic])
    return result[0].view(x.dtype) if bfloat16 else result[0], result[1]
