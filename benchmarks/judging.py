"""The judge's time beside NumPy's stable argsort, and its memory beside the input and outputs.

python benchmarks/judging.py
"""

import timeit
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np

from tiebreak.adapters import reference_adapter
from tiebreak.harness.contract_data import read_contract
from tiebreak.harness.judge import Reply, judge
from tiebreak.suites.case import Call, Case
from tiebreak.suites.cotangents import cotangent

SHAPES = ((1, 2**22), (64, 2**16), (4096, 1024), (2**17, 32), (1, 10 * 2**22))


def seconds(function: Callable[[], object]) -> float:
    return min(timeit.repeat(function, number=1, repeat=2))


def answer(case: Case) -> list[np.ndarray]:
    arguments = list(case.call.arguments().values())
    arguments += [cotangent(case)] if case.op.is_gradient else []
    arguments += ["int64"] if "indices" in case.op.outputs else []
    result = getattr(reference_adapter, case.call.op)(case.x, *arguments)
    return list(result) if isinstance(result, tuple) else [result]


def main() -> None:
    print(f"{'shape':>16} {'op':>10} {'k':>9} {'time':>6} {'memory':>7}")
    for shape in SHAPES:
        x = np.random.default_rng(0).standard_normal(shape, np.float32)
        baseline, n = seconds(partial(np.argsort, x, kind="stable")), shape[1]
        calls = [Call("topk", k, descending=True) for k in (min(50, n // 4), n // 2)]
        calls += [Call("argsort", stable=True), Call("sort")]
        calls += [Call("topk_grad", min(50, n // 4)), Call("sort_grad", stable=True)]
        for call in calls:
            case = Case(x, call)
            outputs = answer(case)
            terms = read_contract({"ties": "lower-index-first"}, [call.op])[call.op]
            judged = partial(judge, case, terms, Reply("ok", outputs))
            tracemalloc.start()
            assert judged().name == "pass"
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            given = [x, *outputs, *([cotangent(case)] if case.op.is_gradient else [])]
            memory = peak / sum(array.nbytes for array in given)
            time = seconds(judged) / baseline
            print(f"{shape!s:>16} {call.op:>10} {call.k:>9} {time:6.2f} {memory:7.2f}", flush=True)


if __name__ == "__main__":
    main()
