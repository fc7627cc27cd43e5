"""What each ordering op means: one defined answer, from one stable sort.

NaN ranks largest, the two zeros tie, and among ties the lower index comes first.
"""

from .calls import infer
from .cpu.threads import get_threads, set_threads
from .cuda.paths import get_gpu_path, set_gpu_path
from .forward import (
    argmax,
    argmin,
    argpartition,
    argsort,
    kthvalue,
    partition,
    sort,
    topk,
    topk_indices,
    topk_mask,
    topk_values,
)
from .gradients import kthvalue_grad, partition_grad, sort_grad, topk_grad

__all__ = [
    "argmax",
    "argmin",
    "argpartition",
    "argsort",
    "get_gpu_path",
    "get_threads",
    "infer",
    "kthvalue",
    "kthvalue_grad",
    "partition",
    "partition_grad",
    "set_gpu_path",
    "set_threads",
    "sort",
    "sort_grad",
    "topk",
    "topk_grad",
    "topk_indices",
    "topk_mask",
    "topk_values",
]
