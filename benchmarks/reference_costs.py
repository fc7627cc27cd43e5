"""The reference's other costs: a small call, extra memory, hard inputs and compilation."""

import os
import subprocess
import sys
import tempfile
import tracemalloc
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from reference import seconds
from reference_cases import SHAPES, TYPES, make_input

from tiebreak import reference_impl as ops
from tiebreak.reference_impl.dtypes import Array

FIRST_CALL = """
import time, numpy as np
from tiebreak import reference_impl as ops
x = np.random.default_rng(0).standard_normal((64, 4096), np.float32)
start = time.perf_counter()
ops.{}
print(f"{{time.perf_counter() - start:.1f}} s")
"""


def calls(x: Array, axis: int, k: int) -> dict[str, Callable[[], Any]]:
    return {
        "topk": partial(ops.topk, x, k, axis),
        "topk_values": partial(ops.topk_values, x, k, axis),
        "topk_indices": partial(ops.topk_indices, x, k, axis),
        "topk_mask": partial(ops.topk_mask, x, k, axis),
        "kthvalue": partial(ops.kthvalue, x, k, axis),
        "sort": partial(ops.sort, x, axis),
        "argsort": partial(ops.argsort, x, axis),
        "argmax": partial(ops.argmax, x, axis),
    }


def small_calls() -> None:
    print("100 elements, the slowest dtype, in microseconds")
    inputs = [calls(make_input((100,), -1, dtype, "random"), -1, 5) for dtype in TYPES]
    for op in inputs[0]:
        print(f"  {op:<14}{max(seconds(each[op]) for each in inputs) * 1e6:.1f}")


def extra_memory() -> None:
    print("Peak extra memory over the size of the input and outputs, at its highest")
    worst: dict[str, tuple[float, str]] = {}
    for (shape, axis), dtype in product(SHAPES, TYPES):
        x, n = make_input(shape, axis, dtype, "random"), shape[axis]
        for k in {5, n // 8, n // 2}:
            for op, call in calls(x, axis, k).items():
                if k != 5 and op in ("sort", "argsort", "argmax"):
                    continue
                if x.size < 1 << 23:
                    call()  # Loading a kernel allocates too.
                tracemalloc.start()
                result = call()
                held, peak = tracemalloc.get_traced_memory()
                tracemalloc.stop()
                outputs = sum(a.nbytes for a in (result if type(result) is tuple else [result]))
                found = ((peak - held) / (x.nbytes + outputs), f"{shape} {dtype} k={k}")
                worst[op] = max(found, worst.get(op, found))
    for op, (ratio, where) in worst.items():
        print(f"  {op:<14}{ratio:.2f}  {where}")


def hard_inputs(n: int) -> dict[str, Array]:
    """Inputs aimed at each shortcut, as int64."""
    random, i = np.random.default_rng(0), np.arange(n)
    noise = random.integers(0, 1 << 20, n)
    return {
        "random": random.integers(-(1 << 62), 1 << 62, n),
        "organ pipe": np.minimum(i, n - i),
        "sorted but the last": np.where(i < n - 1, i, -1),
        "winners in one lane": noise + (i % 64 == 0) * (1 << 30),
        "powers of two": (1 << random.integers(0, 62, n)) + noise % 2,
        "one far outlier": np.where(i == n // 2, -(1 << 63), noise),
        "shared leading bits": random.permutation((i // 65) << 44 | noise % 256),
    }


def growth() -> None:
    print("Nanoseconds per element, the slowest op and k, at 2^16 and 2^22 elements")
    sizes = [hard_inputs(1 << 16), hard_inputs(1 << 22)]
    for name in sizes[0]:
        costs = [
            max(seconds(call) for k in (64, len(x) // 2) for call in calls(x, -1, k).values())
            / len(x)
            for x in (inputs[name] for inputs in sizes)
        ]
        print(f"  {name:<22}" + "".join(f"{cost * 1e9:6.1f}" for cost in costs))


def first_calls() -> None:
    print("The first large call of a process, with a cold and then a warm cache")
    for call in ("topk(x, 8)", "topk(x, 100)", "argsort(x)", "sort(x)", "argmax(x)"):
        with tempfile.TemporaryDirectory() as cache:
            command = [sys.executable, "-c", FIRST_CALL.format(call)]
            environment = os.environ | {"NUMBA_CACHE_DIR": cache}
            waits = [subprocess.check_output(command, env=environment, text=True) for _ in range(2)]
        print(f"  {call:<14}", *(wait.strip() for wait in waits))


if __name__ == "__main__":
    small_calls()
    extra_memory()
    ops.set_threads(1)
    growth()
    first_calls()
