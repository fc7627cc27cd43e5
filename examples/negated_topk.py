"""A faulty kernel: it negates to get the largest, and the least integer has no negation.

tiebreak run -t examples/negated_topk.py --fail-fast
"""

import numpy as np

CONTRACT = {"dtypes": ["float32", "int32", "int64"]}


def topk(x: np.ndarray, k: int, axis: int, largest: bool, sorted: bool) -> tuple[np.ndarray, ...]:
    indices = np.argsort(-x if largest else x, axis=axis).take(np.arange(k), axis=axis)
    return np.take_along_axis(x, indices, axis), indices
