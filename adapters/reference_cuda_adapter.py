"""The reference on CuPy arrays, by the path that TIEBREAK_GPU_PATH names."""

from __future__ import annotations

from tiebreak import reference_impl as reference

from . import reference_adapter as on_cpu
from .reference_adapter import (  # noqa: F401
    argmax,
    argmin,
    argpartition,
    argsort,
    kthvalue,
    kthvalue_grad,
    partition,
    partition_grad,
    sort,
    sort_grad,
    topk,
    topk_grad,
    topk_mask,
)

VERSION = f"{on_cpu.VERSION}+{reference.get_gpu_path()}"
CONTRACT = {**on_cpu.CONTRACT, "arrays": "cupy"}
