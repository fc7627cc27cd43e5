"""Time the reference against the fastest of NumPy, torch, TensorFlow and ONNX Runtime.

python benchmarks/reference.py                                # the sampled grid, 1 and 2 threads
python benchmarks/reference.py --all --only 'topk 4096x.*float32' --threads 1
"""

import argparse
import math
import multiprocessing
import re
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import lru_cache
from statistics import geometric_mean
from typing import Any, NamedTuple

import numpy as np
from reference_cases import Case, cases, make_input

from tiebreak.reference_impl.dtypes import Array

TRIAL_ELEMENTS = 1 << 18
TRIAL_MARGIN = 3


class Result(NamedTuple):
    case: Case
    ours: float
    peer: float
    peer_name: str
    read: float

    @property
    def speedup(self) -> float:
        return self.peer / self.ours

    def __str__(self) -> str:
        return (
            f"{self.case.name:<58}{self.ours * 1e3:9.3f} ms {self.speedup:7.2f}x "
            f"{self.peer_name:<19}{self.ours / self.read:7.1f} reads"
        )


def seconds(call: Callable[[], Any], budget: float = 0.02) -> float:
    """The best time of a call. It runs for `budget` seconds, and three times unless it is slow."""
    times: list[float] = []
    while sum(times) < (budget if len(times) >= 3 else 5 * budget):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def smaller(case: Case, x: Array) -> tuple[Array, int]:
    """A like input for a trial, and its k: fewer rows, or every few elements of a single row."""
    step = math.ceil(x.size / TRIAL_ELEMENTS)
    n = x.shape[case.axis]
    if x.size == n:
        return x[:, ::step].copy(), case.k if case.k <= 64 else case.k // step
    other = 1 if case.axis == 0 else 0
    return x.take(range(math.ceil(x.shape[other] / step)), other), case.k


def measure(selected: list[Case], threads: int) -> list[Result]:
    import reference_peers as contenders

    contenders.set_threads(threads)
    print(f"\n{threads} thread(s); {contenders.VERSIONS}")
    cached_input = lru_cache(1)(make_input)
    results = []
    for case in selected:
        x = cached_input(case.shape, case.axis, case.dtype, case.pattern)
        ours = contenders.ours(case.op, x, case.axis, case.k)
        ours()  # Loads or compiles the kernels.
        own, read = seconds(ours), seconds(x.view(np.uint8).max, 0.002)
        # A trial warms every peer up, and spares the full run of those far behind the best.
        sample, k = smaller(case, x)
        trial = contenders.peers(case.op, sample, case.axis, k)
        for call in trial.values():
            call()
        rough = {name: seconds(call, 0.002) for name, call in trial.items()}
        times = {
            name: seconds(call)
            for name, call in contenders.peers(case.op, x, case.axis, case.k).items()
            if rough[name] <= TRIAL_MARGIN * min(rough.values())
        }
        best = min(times, key=times.__getitem__)
        results.append(Result(case, own, times[best], best, read))
        print(results[-1], flush=True)
    return results


def summarise(results: list[Result], threads: int) -> None:
    print(f"\n{threads} thread(s). Means are geometric, over the random and tie-heavy cases.")
    print(f"{'':<20}{'cases':>6}{'mean':>8}{'worst':>8}{'< 0.8x':>8}{'reads':>8}")
    groups: dict[str, Callable[[Case], bool]] = {
        "topk": lambda case: case.op == "topk",
        "topk, k = 1": lambda case: case.op == "topk" and case.k == 1,
        "topk, 1 < k <= 64": lambda case: case.op == "topk" and 1 < case.k <= 64,
        "topk, k > 64": lambda case: case.op == "topk" and case.k > 64,
        "argsort": lambda case: case.op == "argsort",
        "argsort, float32": lambda case: case.op == "argsort" and case.dtype == "float32",
        "sort": lambda case: case.op == "sort",
    }
    for title, belongs in groups.items():
        group = [result for result in results if belongs(result.case)]
        if core := [result for result in group if result.case.pattern in ("random", "ties")]:
            print(
                f"{title:<20}{len(group):>6}{geometric_mean(r.speedup for r in core):>7.2f}x"
                f"{min(r.speedup for r in group):>7.2f}x{sum(r.speedup < 0.8 for r in group):>8}"
                f"{geometric_mean(r.ours / r.read for r in core):>8.1f}"
            )
    print("Worst cases:", *sorted(results, key=lambda result: result.speedup)[:8], sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--only", default="", help="a regular expression to find in case names")
    parser.add_argument("--all", action="store_true", help="the whole cross product")
    options = parser.parse_args()
    selected = [case for case in cases(options.all) if re.search(options.only, case.name)]
    if not selected:
        parser.error(f"no case matches {options.only!r}")
    runs = {}
    for threads in options.threads:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            runs[threads] = process.submit(measure, selected, threads).result()
    for threads, results in runs.items():
        summarise(results, threads)


if __name__ == "__main__":
    main()
