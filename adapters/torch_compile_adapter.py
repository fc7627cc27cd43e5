"""PyTorch under `torch.compile`, with Inductor on the CPU. It promises what eager PyTorch does."""

from __future__ import annotations

from functools import lru_cache, partial
from typing import Any

import torch
import torch._dynamo

from . import torch_adapter as eager
from .vocabulary import FLOATS, SIGNED, with_options

VERSION, THREADS = eager.VERSION, eager.THREADS
# Inductor cannot compile the select that `fused` adds on the wider unsigned integers.
_FUSIBLE = {"option": "fused", "is": True, "dtypes": ["bool", "uint8", *SIGNED, *FLOATS]}
_OPS = {
    op: {**keys, "when": [*keys.get("when", []), _FUSIBLE]}
    for op, keys in eager.CONTRACT["ops"].items()
}
CONTRACT = {
    **with_options({**eager.CONTRACT, "ops": _OPS}, fused=[False, True], dynamic=[False, True]),
    "compile_seconds": 0.4,
}


@lru_cache(maxsize=1)
def _compile(op: Any, arguments: Any, named: Any, fused: bool, dynamic: bool, *_: Any) -> Any:
    def graph(x: Any, keep: Any) -> Any:
        if not torch._dynamo.is_compiling():
            raise NotImplementedError("torch.compile fell back to eager execution")
        if fused:  # changes no value, and cannot be optimised away as a product with 1 would be
            x = torch.where(keep, x, torch.zeros((), dtype=x.dtype))
        return op(x, *arguments, **dict(named))

    torch._dynamo.reset()  # or it would stop compiling after a few shapes
    return torch.compile(graph, fullgraph=True, dynamic=dynamic)


def compiled(op: Any, x: Any, *arguments: Any, fused: bool, dynamic: bool, **named: Any) -> Any:
    form = x.shape, x.stride(), x.dtype, x.requires_grad
    function = _compile(op, arguments, tuple(named.items()), fused, dynamic, form)
    return function(x, torch.tensor(True))


topk = partial(compiled, eager.topk)
sort = partial(compiled, eager.sort)
argsort = partial(compiled, eager.argsort)
kthvalue = partial(compiled, eager.kthvalue)
argmax = partial(compiled, eager.argmax)
argmin = partial(compiled, eager.argmin)


def topk_grad(x: Any, k: int, axis: int, largest: bool, cotangent: Any, **how: bool) -> Any:
    values, _ = topk(x.requires_grad_(), k, axis, largest, True, **how)
    return torch.autograd.grad(values, x, cotangent)[0]


def sort_grad(
    x: Any, axis: int, descending: bool, stable: bool, cotangent: Any, **how: bool
) -> Any:
    values = sort(x.requires_grad_(), axis, descending, stable, **how)
    return torch.autograd.grad(values, x, cotangent)[0]


def kthvalue_grad(x: Any, k: int, axis: int, cotangent: Any, **how: bool) -> Any:
    values, _ = kthvalue(x.requires_grad_(), k, axis, **how)
    return torch.autograd.grad(values, x, cotangent)[0]


# Without a C++ compiler, or with compiling switched off, the target fails to load.
_WARM = argmax(torch.zeros(2), 0, with_values=False, fused=True, dynamic=False)
