"""An adapter in a package of its own, for the standard library's heapq."""

import heapq
import platform

import numpy as np

VERSION = platform.python_version()
_DOCS = "https://docs.python.org/3/library/heapq.html"

CONTRACT = {
    "dtypes": ["int64"],
    "ranks": [1],
    "sorted": [True],
    "ties": "lower-index-first",
    "returns": "indices",
    "sources": {
        "result": {"says": "nlargest and nsmallest equal the start of sorted().", "url": _DOCS},
        "ties": {"says": "They equal the start of sorted(), which is stable.", "url": _DOCS},
    },
}


def topk(x: np.ndarray, k: int, axis: int, largest: bool, sorted: bool) -> np.ndarray:
    best = heapq.nlargest if largest else heapq.nsmallest
    return np.array(best(k, range(len(x)), key=x.tolist().__getitem__), np.int64)
