"""TensorFlow, eager, on the CPU. Gradients come from `tf.GradientTape`."""

from __future__ import annotations

import inspect
from typing import Any

import tensorflow as tf
from tensorflow.python.framework import kernels

from .vocabulary import ALL_DTYPES, NO_ANSWER, kernel_dtypes, sources

VERSION = tf.__version__
tf.config.set_visible_devices([], "GPU")


def registered_dtypes(op: str, device: str = "CPU") -> list[str]:
    """The dtypes for which this build has a kernel."""
    return kernel_dtypes(
        tf.as_dtype(dtype).name
        for kernel in kernels.get_registered_kernels_for_op(op).kernel
        for constraint in kernel.constraint
        if kernel.device_type == device and constraint.name == "T"
        for dtype in constraint.allowed_values.list.type
    )


def _sources(page: str, **said: str) -> dict[str, dict[str, str]]:
    return sources(f"https://www.tensorflow.org/api_docs/python/tf/{page}", **said)


_TOP_K = {
    "axes": "last",
    "directions": ["largest"],
    "ties": "lower-index-first",
    "refuses": NO_ANSWER,
    "options": (
        {"index_dtype": ["int32", "int64", "int16"], "k_dtype": ["int", "int16", "int32", "int64"]}
        if "index_type" in inspect.signature(tf.math.top_k).parameters
        else {"index_dtype": ["int32"], "k_dtype": ["int", "int32"]}
    ),
    "sources": _sources(
        "math/top_k",
        result="The k largest entries of the last dimension are returned, descending if sorted.",
        ties="Of two equal elements, the one with the lower index comes first.",
        inputs="It takes rank 1 and up with k <= n; index_type chooses the dtype of the indices.",
    ),
}


def _sorting(page: str, result: str, **more: str) -> dict[str, Any]:
    inputs = "It takes a float or integer tensor of rank 1 and up, on any axis."
    refuses = "A dtype that is neither float nor integer raises an error."
    cited = _sources(page, result=result, inputs=inputs, refuses=refuses, **more)
    return {"refuses": ["dtype"], "also_try": {}, "index_dtype": "int32", "sources": cited}


_SORT = {**_sorting("sort", "The elements are sorted along the axis."), "stable": [False]}

CONTRACT: dict[str, Any] = {
    "dtypes": registered_dtypes("TopKV2"),
    "layouts": ["contiguous"],  # a tensor is always a dense copy
    "also_try": {"dtypes": ALL_DTYPES},
    "ops": {
        "topk": _TOP_K,
        "topk_grad": _TOP_K,
        "sort": _SORT,
        "sort_grad": _SORT,
        "argsort": _sorting(
            "argsort",
            "The int32 indices sort each slice along the axis.",
            ties="With stable=True, equal elements keep their order.",
        ),
        **{
            op: {
                "dtypes": registered_dtypes(kernel),
                # The docs name no rank. The kernel states its own limit in its error message.
                "ranks": {"max": 7},
                "also_try": {"dtypes": ALL_DTYPES, "ranks": {"max": 8}},
                "ties": "lower-index-first",
                "options": {"index_dtype": ["int64", "int32"]},
                "sources": _sources(
                    f"math/{op}",
                    result=f"The index is that of the {which} value along the axis.",
                    ties="Of several equal extremes, the smallest index is returned.",
                ),
            }
            for op, kernel, which in (
                ("argmax", "ArgMax", "greatest"),
                ("argmin", "ArgMin", "least"),
            )
        },
    },
}


def _top_k(tensor: Any, k: int, sorted: bool, index_dtype: str, k_dtype: str) -> Any:
    count = k if k_dtype == "int" else tf.constant(k, k_dtype)
    typed = {} if index_dtype == "int32" else {"index_type": tf.as_dtype(index_dtype)}
    return tf.math.top_k(tensor, count, sorted=sorted, **typed)


def _direction(descending: bool) -> str:
    return "DESCENDING" if descending else "ASCENDING"


def topk(x: Any, k: int, axis: int, largest: bool, sorted: bool, **options: str) -> Any:
    values, indices = _top_k(tf.convert_to_tensor(x), k, sorted, **options)
    return values, indices


def sort(x: Any, axis: int, descending: bool, stable: bool) -> Any:
    return tf.sort(tf.convert_to_tensor(x), axis, _direction(descending))


def argsort(x: Any, axis: int, descending: bool, stable: bool) -> Any:
    return tf.argsort(tf.convert_to_tensor(x), axis, _direction(descending), stable=stable)


def argmax(x: Any, axis: int, index_dtype: str) -> Any:
    return tf.math.argmax(tf.convert_to_tensor(x), axis, output_type=tf.as_dtype(index_dtype))


def argmin(x: Any, axis: int, index_dtype: str) -> Any:
    return tf.math.argmin(tf.convert_to_tensor(x), axis, output_type=tf.as_dtype(index_dtype))


def _gradient(x: Any, forward: Any, cotangent: Any) -> Any:
    tensor = tf.convert_to_tensor(x)
    with tf.GradientTape() as tape:
        tape.watch(tensor)
        values = forward(tensor)
    return tape.gradient(values, tensor, output_gradients=tf.convert_to_tensor(cotangent))


def topk_grad(x: Any, k: int, axis: int, largest: bool, cotangent: Any, **options: str) -> Any:
    return _gradient(x, lambda t: _top_k(t, k, True, **options).values, cotangent)


def sort_grad(x: Any, axis: int, descending: bool, stable: bool, cotangent: Any) -> Any:
    return _gradient(x, lambda t: tf.sort(t, axis, _direction(descending)), cotangent)
