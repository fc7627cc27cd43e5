"""TopK, ArgMax and ArgMin as one-node ONNX graphs, at each opset in which they changed."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper


@lru_cache(maxsize=512)
def _session(
    provider: str,
    op: str,
    opset: int,
    dtype: str,
    rank: int,
    fixed_k: int | None,
    **attributes: int,
) -> Any:
    element = getattr(
        TensorProto, {"float32": "FLOAT", "float64": "DOUBLE"}.get(dtype, dtype.upper())
    )
    inputs = [helper.make_tensor_value_info("x", element, [None] * rank)]
    outputs = [helper.make_tensor_value_info("indices", TensorProto.INT64, None)]
    constants = []
    if op == "TopK":
        outputs.insert(0, helper.make_tensor_value_info("values", element, None))
        if opset == 1:
            attributes["k"] = fixed_k or 0
        elif fixed_k is None:
            inputs.append(helper.make_tensor_value_info("k", TensorProto.INT64, [1]))
        else:
            constants.append(numpy_helper.from_array(np.array([fixed_k], np.int64), "k"))
    node = helper.make_node(
        op, [i.name for i in inputs + constants], [o.name for o in outputs], **attributes
    )
    graph = helper.make_graph([node], op, inputs, outputs, constants)
    model = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", opset)])
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = 2
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = False  # or each cached session would keep its peak memory
    if provider != "CPUExecutionProvider":
        options.add_session_config_entry("session.disable_cpu_ep_fallback", "1")
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, providers=[provider])
    session.disable_fallback()
    if session.get_providers()[0] != provider:
        raise NotImplementedError(f"{provider} could not be started")
    return session


def top_k(
    provider: str, x: Any, k: int, axis: int, largest: bool, sorted: bool, opset: int, k_from: str
) -> Any:
    attributes = {"largest": int(largest), "sorted": int(sorted)} if opset >= 11 else {}
    fixed_k = k if k_from == "constant" else None
    session = _session(
        provider, "TopK", opset, x.dtype.name, x.ndim, fixed_k, axis=axis, **attributes
    )
    return session.run(
        None, {"x": x, "k": np.array([k], np.int64)} if fixed_k is None else {"x": x}
    )


def arg_extreme(
    provider: str, op: str, x: Any, axis: int, opset: int, ties: str, keepdims: int
) -> Any:
    attributes = {"axis": axis, "keepdims": keepdims}
    if ties == "higher-index-first":
        attributes["select_last_index"] = 1
    session = _session(provider, op, opset, x.dtype.name, x.ndim, None, **attributes)
    (indices,) = session.run(None, {"x": x})
    return indices.squeeze(axis) if keepdims else indices
