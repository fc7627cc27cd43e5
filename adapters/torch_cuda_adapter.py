"""PyTorch, eager, on a CUDA device. It makes the CPU adapter's calls on tensors that lie there."""

from __future__ import annotations

from functools import partial

import torch

from . import torch_adapter as eager
from .torch_arrays import call_on_device

if not torch.cuda.is_available():
    raise RuntimeError(f"torch {torch.__version__} has no usable CUDA device")

VERSION = eager.VERSION
CONTRACT = {**eager.CONTRACT, "arrays": "numpy"}

on_gpu = partial(call_on_device, "cuda")
topk = partial(on_gpu, eager.topk)
sort = partial(on_gpu, eager.sort)
argsort = partial(on_gpu, eager.argsort)
kthvalue = partial(on_gpu, eager.kthvalue)
argmax = partial(on_gpu, eager.argmax)
argmin = partial(on_gpu, eager.argmin)
topk_grad = partial(on_gpu, eager.topk_grad)
sort_grad = partial(on_gpu, eager.sort_grad)
kthvalue_grad = partial(on_gpu, eager.kthvalue_grad)
