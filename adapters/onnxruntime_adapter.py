"""ONNX Runtime's CPU provider, on real one-node ONNX graphs. ONNX has no sort."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.capi import _pybind_state

from .vocabulary import ALL_DTYPES, source

VERSION = onnxruntime.__version__
OPSET = 21


def _kernel_dtypes(op: str) -> list[str]:
    """The dtypes for which this build has a CPU kernel."""
    names = {
        name[len("tensor(") : -1]
        for kernel in _pybind_state.get_all_opkernel_def()
        if (kernel.op_name, kernel.provider) == (op, "CPUExecutionProvider")
        and kernel.version_range[0] <= OPSET <= kernel.version_range[1]
        for name in kernel.type_constraints["T"]
    }
    spelt = {"float32": "float", "float64": "double"}
    return [name for name in ALL_DTYPES if spelt.get(name, name) in names]


def _sources(op: str, **said: str) -> dict[str, dict[str, str]]:
    url = f"https://onnx.ai/onnx/operators/onnx__{op}.html"
    return {topic: source(says, url) for topic, says in said.items()}


CONTRACT = {
    "ties": "lower-index-first",
    "index_dtype": "int64",
    "layouts": ["contiguous", "offset"],  # anything else is copied on the way in
    "also_try": {"dtypes": ALL_DTYPES, "k": {"min": 0}},
    "ops": {
        "topk": {
            "dtypes": _kernel_dtypes("TopK"),
            "k": {"min": 1},
            "options": {"k_from": ["input", "initializer"]},
            "sources": _sources(
                "TopK",
                result="The k largest or smallest along the axis are returned, sorted if asked.",
                ties="Of two equal values, the one with the lower index comes first.",
                inputs="It takes a tensor of any shape, an axis in [-r, r-1] and a positive K.",
            ),
        },
        **{
            op.lower(): {
                "dtypes": _kernel_dtypes(op),
                "sources": _sources(
                    op,
                    result=f"The index is that of the {which} element along the axis.",
                    ties="By default the first of several equal extremes is chosen.",
                    inputs="It takes a tensor of any shape and an axis in [-r, r-1].",
                ),
            }
            for op, which in (("ArgMax", "greatest"), ("ArgMin", "least"))
        },
    },
}


@functools.lru_cache(maxsize=512)
def _session(op: str, dtype: Any, rank: int, fixed_k: int | None, **attributes: int) -> Any:
    element = helper.np_dtype_to_tensor_dtype(dtype)
    inputs = [helper.make_tensor_value_info("x", element, [None] * rank)]
    outputs = [helper.make_tensor_value_info("indices", TensorProto.INT64, None)]
    constants = []
    if op == "TopK":
        outputs.insert(0, helper.make_tensor_value_info("values", element, None))
        if fixed_k is None:
            inputs.append(helper.make_tensor_value_info("k", TensorProto.INT64, [1]))
        else:
            constants.append(numpy_helper.from_array(np.array([fixed_k], np.int64), "k"))
    node = helper.make_node(
        op, [i.name for i in inputs + constants], [o.name for o in outputs], **attributes
    )
    graph = helper.make_graph([node], op, inputs, outputs, constants)
    model = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", OPSET)])
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = 2
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = False  # or each cached session would keep its peak memory
    return onnxruntime.InferenceSession(
        model.SerializeToString(), options, providers=["CPUExecutionProvider"]
    )


def topk(x: Any, k: int, axis: int, largest: bool, sorted: bool, k_from: str) -> Any:
    attributes = {"axis": axis, "largest": int(largest), "sorted": int(sorted)}
    if k_from == "initializer":
        return _session("TopK", x.dtype, x.ndim, k, **attributes).run(None, {"x": x})
    session = _session("TopK", x.dtype, x.ndim, None, **attributes)
    return session.run(None, {"x": x, "k": np.array([k], np.int64)})


def argmax(x: Any, axis: int) -> Any:
    return _session("ArgMax", x.dtype, x.ndim, None, axis=axis, keepdims=0).run(None, {"x": x})[0]


def argmin(x: Any, axis: int) -> Any:
    return _session("ArgMin", x.dtype, x.ndim, None, axis=axis, keepdims=0).run(None, {"x": x})[0]
