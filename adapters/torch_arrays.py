"""Between NumPy arrays and torch tensors, keeping memory, strides and bfloat16."""

from __future__ import annotations

from typing import Any

import ml_dtypes
import numpy as np
import torch


def to_tensor(x: Any) -> Any:
    if x.dtype == ml_dtypes.bfloat16:
        return torch.from_numpy(x.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(x)


def to_numpy(tensor: Any) -> Any:
    tensor = tensor.detach().cpu()
    if tensor.dtype == torch.bfloat16:
        return tensor.view(torch.int16).numpy().view(ml_dtypes.bfloat16)
    return tensor.numpy()


def call_with_tensors(function: Any, *arguments: Any, **options: Any) -> Any:
    def convert(value: Any) -> Any:
        return to_tensor(value) if isinstance(value, np.ndarray) else value

    result = function(*map(convert, arguments), **{n: convert(v) for n, v in options.items()})
    if isinstance(result, (tuple, list)):
        return [to_numpy(r) if isinstance(r, torch.Tensor) else r for r in result]
    return to_numpy(result) if isinstance(result, torch.Tensor) else result


def call_on_device(device: str, function: Any, x: Any, *arguments: Any, **options: Any) -> Any:
    """Call `function` on a device copy of all the memory under `x`, and copy that back after."""
    host = torch.from_numpy((x if x.base is None else x.base).reshape(-1).view(np.uint8))
    own = to_tensor(x)
    skew = host.data_ptr() % 64
    memory = torch.empty(skew + len(host), dtype=torch.uint8, device=device)
    memory[skew:] = host
    start = (skew + x.ctypes.data - host.data_ptr()) // x.itemsize if x.size else 0
    view = memory.view(own.dtype).as_strided(own.shape, own.stride(), start)

    def call(*tensors: Any, **named: Any) -> Any:
        def moved(value: Any) -> Any:
            return value.to(device) if isinstance(value, torch.Tensor) else value

        return function(view, *map(moved, tensors), **{n: moved(v) for n, v in named.items()})

    result = call_with_tensors(call, *arguments, **options)
    host.copy_(memory[skew:])
    return result
