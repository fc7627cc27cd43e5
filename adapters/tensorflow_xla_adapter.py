"""TensorFlow under `tf.function(jit_compile=True)`, which raises if XLA cannot compile a call."""

from __future__ import annotations

from functools import lru_cache, partial
from typing import Any

import tensorflow as tf

from . import tensorflow_adapter as eager
from .tensorflow_graphs import in_order, split, trace
from .vocabulary import with_options


@lru_cache(maxsize=4)
def _compile(op: Any, call: Any) -> Any:
    return trace(op, call, jit_compile=True)


def compiled(op: Any, x: Any, *arguments: Any, **named: Any) -> Any:
    inputs, call = split(x, arguments, named)
    return in_order(_compile(op, call)(**{name: tf.constant(a) for name, a in inputs.items()}))


topk = partial(compiled, eager.topk)
sort = partial(compiled, eager.sort)
argsort = partial(compiled, eager.argsort)
argmax = partial(compiled, eager.argmax)
argmin = partial(compiled, eager.argmin)
topk_grad = partial(compiled, eager.topk_grad)
sort_grad = partial(compiled, eager.sort_grad)


def _compilable(op: str, keys: dict[str, Any]) -> dict[str, Any]:
    kernel = {"argmax": "ArgMax", "argmin": "ArgMin"}.get(op, "TopKV2")
    dtypes = eager.registered_dtypes(kernel, "XLA_CPU_JIT")
    # A dtype that only XLA lacks is not one that the docs call invalid.
    return {**keys, "dtypes": dtypes, "refuses": [], "also_try": eager.CONTRACT["also_try"]}


_WARM = argmax(tf.zeros(2).numpy(), 0, index_dtype="int64", fused=False)  # registers XLA's kernels
_OPS = {op: _compilable(op, keys) for op, keys in eager.CONTRACT["ops"].items()}

VERSION = eager.VERSION
CONTRACT = {
    **with_options({**eager.CONTRACT, "ops": _OPS}, fused=[False, True]),
    "compile_seconds": 0.04,
}
