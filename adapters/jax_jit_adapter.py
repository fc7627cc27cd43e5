"""JAX on the CPU under `jax.jit`. A gradient is compiled together with its op."""

from __future__ import annotations

from functools import lru_cache, partial
from typing import Any

import jax
import jax.numpy as jnp

from . import jax_ops as eager
from .tracing import without_cotangent
from .vocabulary import with_options

jax.config.update("jax_platforms", "cpu")
jax.config.update("jax_disable_jit", False)

VERSION = eager.VERSION
CONTRACT = with_options(eager.CONTRACT, fused=[False, True])


@lru_cache(maxsize=4)
def _jit(op: Any, fused: bool, arguments: Any, named: Any) -> Any:
    def graph(x: Any, keep: Any, arrays: Any) -> Any:
        if fused:  # changes no value, and cannot be optimised away
            x = jnp.where(keep, x, jnp.zeros_like(x))
        return op(x, *arguments, **arrays, **dict(named))

    return jax.jit(graph)


def jitted(op: Any, x: Any, *arguments: Any, fused: bool, **named: Any) -> Any:
    arguments, arrays = without_cotangent(arguments, named)
    return _jit(op, fused, arguments, tuple(named.items()))(x, True, arrays)


topk = partial(jitted, eager.topk)
sort = partial(jitted, eager.sort)
argsort = partial(jitted, eager.argsort)
partition = partial(jitted, eager.partition)
argpartition = partial(jitted, eager.argpartition)
argmax = partial(jitted, eager.argmax)
argmin = partial(jitted, eager.argmin)
topk_grad = partial(jitted, eager.topk_grad)
sort_grad = partial(jitted, eager.sort_grad)
partition_grad = partial(jitted, eager.partition_grad)
