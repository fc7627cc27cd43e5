"""Each peer's ways to answer a case. Conversion to its own tensors is never timed."""

import os
from collections.abc import Callable
from functools import cache
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"

import numpy as np
import onnx
import onnxruntime
import tensorflow as tf
import torch

from tiebreak import reference_impl
from tiebreak.reference_impl.dtypes import Array

Ways = dict[str, Callable[[], Any]]
VERSIONS = {m.__name__: m.__version__ for m in (np, torch, tf, onnxruntime)}


def set_threads(count: int) -> None:
    """Call once, before any op: TensorFlow cannot change its count later."""
    reference_impl.set_threads(count)
    torch.set_num_threads(count)
    tf.config.threading.set_intra_op_parallelism_threads(count)
    tf.config.threading.set_inter_op_parallelism_threads(1)


def ours(op: str, x: Array, axis: int, k: int) -> Callable[[], Any]:
    if op == "topk":
        return lambda: reference_impl.topk(x, k, axis)
    return lambda: getattr(reference_impl, op)(x, axis)


def peers(op: str, x: Array, axis: int, k: int) -> Ways:
    """Only `argsort` must be stable. A peer's `topk` and `sort` may order ties as they like."""
    ways: Ways = {}
    for peer in (_numpy, _torch, _tensorflow, _onnxruntime):
        ways |= peer(op, x, axis, k)
    return ways


def _numpy(op: str, x: Array, axis: int, k: int) -> Ways:
    if op == "argsort":
        return {"numpy": lambda: np.argsort(x, axis, stable=True)}
    if op == "sort":
        return {
            "numpy": lambda: np.sort(x, axis),
            "numpy/stable": lambda: np.sort(x, axis, stable=True),
        }
    last = (slice(None),) * (axis % x.ndim) + (slice(None, -k - 1, -1),)

    def pair(indices: Array) -> tuple[Array, Array]:
        return np.take_along_axis(x, indices, axis), indices

    def by_partition() -> tuple[Array, Array]:
        values, indices = pair(np.argpartition(x, -k, axis)[last])
        order = np.argsort(values, axis)[last]
        return np.take_along_axis(values, order, axis), np.take_along_axis(indices, order, axis)

    if k == 1:
        return {"numpy/argmax": lambda: pair(np.argmax(x, axis, keepdims=True))}
    return {
        "numpy/argpartition": by_partition,
        "numpy/argsort": lambda: pair(np.argsort(x, axis)[last]),
        "numpy/stable": lambda: pair(np.argsort(x, axis, stable=True)[last]),
    }


def _torch(op: str, x: Array, axis: int, k: int) -> Ways:
    if x.dtype.name == "bfloat16":
        tensor = torch.from_numpy(x.view(np.int16)).view(torch.bfloat16)
    else:
        tensor = torch.from_numpy(x)
    if op == "argsort":
        return {"torch": lambda: torch.argsort(tensor, dim=axis, stable=True)}
    if op == "sort":
        return {"torch": lambda: torch.sort(tensor, dim=axis).values}
    ways: Ways = {"torch": lambda: torch.topk(tensor, k, axis)}
    if k == 1:
        ways["torch/max"] = lambda: torch.max(tensor, axis, keepdim=True)
    return ways


def _tensorflow(op: str, x: Array, axis: int, k: int) -> Ways:
    tensor = tf.constant(x)
    if op == "argsort":
        return {"tensorflow": lambda: tf.argsort(tensor, axis, stable=True)}
    if op == "sort":
        return {"tensorflow": lambda: tf.sort(tensor, axis)}
    if axis == -1:
        return {"tensorflow": lambda: tf.math.top_k(tensor, k)}
    swap = list(range(x.ndim))
    swap[axis], swap[-1] = swap[-1], swap[axis]
    return {
        "tensorflow": lambda: [
            tf.transpose(output, swap) for output in tf.math.top_k(tf.transpose(tensor, swap), k)
        ]
    }


def _onnxruntime(op: str, x: Array, axis: int, k: int) -> Ways:
    session = _session(x.dtype, axis, op == "topk")
    if session is None:
        return {}
    outputs = {"topk": ["values", "indices"], "sort": ["values"], "argsort": ["indices"]}[op]
    feed = {"x": x, "k": np.array([k], np.int64)}
    return {"onnxruntime": lambda: session.run(outputs, feed)}


@cache
def _session(dtype: np.dtype[Any], axis: int, largest: bool) -> Any:
    """A session that runs TopK, or None if the runtime has no kernel for this dtype."""
    make, int64 = onnx.helper, onnx.TensorProto.INT64
    element = make.np_dtype_to_tensor_dtype(dtype)
    graph = make.make_graph(
        [make.make_node("TopK", ["x", "k"], ["values", "indices"], axis=axis, largest=largest)],
        "topk",
        [make.make_tensor_value_info(n, t, None) for n, t in (("x", element), ("k", int64))],
        [
            make.make_tensor_value_info(n, t, None)
            for n, t in (("values", element), ("indices", int64))
        ],
    )
    model = make.make_model(graph, opset_imports=[make.make_opsetid("", 24)], ir_version=10)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = reference_impl.get_threads()
    options.log_severity_level = 4
    # Threads spin during a run, but not after it, when they would slow the next contender.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    try:
        return onnxruntime.InferenceSession(model.SerializeToString(), options)
    except onnxruntime.capi.onnxruntime_pybind11_state.NotImplemented:
        return None
