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
    tensors = [to_tensor(a) if isinstance(a, np.ndarray) else a for a in arguments]
    result = function(*tensors, **options)
    if isinstance(result, (tuple, list)):
        return [to_numpy(r) if isinstance(r, torch.Tensor) else r for r in result]
    return to_numpy(result) if isinstance(result, torch.Tensor) else result
