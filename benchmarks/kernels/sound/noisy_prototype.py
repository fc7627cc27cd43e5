"""Takes three seconds to start, prints on every call, refuses some, and returns values alone."""

import functools
import os
import sys
import time

import numpy as np
from _orders import (
    first,
    keys,
    order,
    take,
)

CONTRACT = {"dtypes": ["float16", "float32", "int64"], "returns": "values"}

print("loading the prototype")


@functools.cache
def _compile():
    print("compiling", end="... ", flush=True)
    time.sleep(3)


def _sorted(x, axis, descending):
    _compile()
    print(f"launch: shape {x.shape}, axis {axis}")
    print("warning: no tuned configuration", file=sys.stderr)
    os.write(1, b"\x00\xff native log line, with no newline")
    return take(x, order(keys(x, descending, nan="last"), axis, "random"), axis)


def topk(x, k, axis, largest, sorted):
    if k > 1000 or (x.dtype == np.float16 and not largest):
        raise NotImplementedError("no kernel for this configuration yet")
    return first(_sorted(x, axis, largest), k, axis)


def sort(x, axis, descending, stable):
    if stable or x.ndim > 4:
        raise NotImplementedError
    return _sorted(x, axis, descending)
