"""LiteRT's interpreter, on models that TensorFlow's converter makes of built-in operators only.

A converted model is held to the TensorFlow documents of the call that it was converted from.
"""

from __future__ import annotations

from functools import lru_cache, partial
from importlib import metadata
from typing import Any

import tensorflow as tf
from ai_edge_litert.interpreter import Interpreter
from tensorflow.lite.python.convert_phase import ConverterError

from . import tensorflow_adapter as eager
from .tensorflow_graphs import in_order, split, trace
from .vocabulary import with_options

VERSION = f"{eager.VERSION} (LiteRT {metadata.version('ai-edge-litert')})"

# Most operators target these. Whatever else converts is held to the same answers.
_PROMISED = ["int8", "uint8", "float32"]
_TRIED = {"dtypes": [*_PROMISED, "bool", "int16", "int32", "int64", "float16"]}
_OPS = {
    op: {**keys, "dtypes": _PROMISED, "refuses": [], "also_try": _TRIED}
    for op, keys in eager.CONTRACT["ops"].items()
}
CONTRACT = {
    **with_options({**eager.CONTRACT, "ops": _OPS}, fused=[False, True]),
    "compile_seconds": 0.04,
}


@lru_cache(maxsize=4)
def _convert(op: Any, call: Any) -> Any:
    function = trace(op, call, jit_compile=False)
    converter = tf.lite.TFLiteConverter.from_concrete_functions([function], tf.Module())
    try:
        model = converter.convert()
    except ConverterError as error:  # not every model is promised to convert
        raise NotImplementedError(str(error)) from error
    return Interpreter(model_content=model).get_signature_runner()


def converted(op: Any, x: Any, *arguments: Any, **named: Any) -> Any:
    inputs, call = split(x, arguments, named)
    return in_order(_convert(op, call)(**inputs))


topk = partial(converted, eager.topk)
sort = partial(converted, eager.sort)
argsort = partial(converted, eager.argsort)
argmax = partial(converted, eager.argmax)
argmin = partial(converted, eager.argmin)
topk_grad = partial(converted, eager.topk_grad)
sort_grad = partial(converted, eager.sort_grad)
