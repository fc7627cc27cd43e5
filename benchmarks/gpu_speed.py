"""Time both GPU paths beside torch and CuPy. Each answer of ours must first be the CPU's."""

import argparse
import csv
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from gpu_goals import Timing, judge
from gpu_peers import Ways, cupy_ways, torch_ways
from gpu_rig import Rig

from tiebreak import reference_impl as ops
from tiebreak.reference_impl.dtypes import DTYPES, SIGNED_OF_SIZE, Array, bits

SHAPES = ((1, 1 << 26), (64, 131072), (4096, 4096), (65536, 256))
KS = (1, 8, 32, 128, 512, 2048)
FLOATS = ("float32", "float16", "bfloat16")
DATA = ("random", "ties")


def make_input(shape: tuple[int, int], dtype: str, data: str) -> Array:
    random = np.random.default_rng(0)
    if data == "ties":
        return random.integers(-8, 8, shape, np.int8).astype(np.float32).astype(DTYPES[dtype])
    return random.standard_normal(shape, np.float32).astype(DTYPES[dtype])


def ours(op: str, x: Any, k: int) -> Sequence[Any]:
    return ops.topk(x, k, largest=False) if op == "topk" else [getattr(ops, op)(x)]


class Contest:
    def __init__(self, rig: Rig) -> None:
        self.rig, self.bandwidth = rig, rig.copy_bandwidth()
        self.refusals: dict[tuple[str, str], str] = {}
        """Why a peer did not take a shape and dtype."""

    def on(self, shape: tuple[int, int], dtype: str, data: str) -> Iterator[Timing]:
        rig, host = self.rig, make_input(shape, dtype, data)
        x = rig.xp.asarray(bits(host)).view(host.dtype)
        tensor = rig.torch.from_numpy(host.view(SIGNED_OF_SIZE[host.itemsize]))
        tensor = tensor.to(rig.torch_device).view(getattr(rig.torch, dtype))
        order = ops.argsort(host)
        values = rig.xp.asarray(np.take_along_axis(bits(host), order, 1))
        indices = rig.xp.asarray(bits(order))
        answers = {"topk": (values, indices), "sort": (values,), "argsort": (indices,)}
        size, n = "x".join(map(str, shape)), shape[1]
        for op, k in [*(("topk", k) for k in KS if k <= n), ("sort", n), ("argsort", n)]:
            case, due = (op, size, k, dtype, data), [each[:, :k] for each in answers[op]]
            seconds = []
            for path in ("general", "tuned"):
                ops.set_gpu_path(path)
                if not all(map(rig.xp.array_equal, map(bits, ours(op, x, k)), due)):
                    raise SystemExit(f"The {path} path's answer is not the CPU's: {case}")
                seconds.append(rig.seconds(partial(ours, op, x, k)))
            ways = torch_ways(rig.torch, op, tensor, k) | cupy_ways(rig.xp, op, x, k)
            peer = self._fastest(ways, f"{size} {dtype}")
            share = host.nbytes / seconds[1] / self.bandwidth
            yield Timing(*case, seconds[0], seconds[1], *peer, share)

    def _fastest(self, ways: Ways, kind: str) -> tuple[float, str]:
        times = []
        for name, way in ways.items():
            if (name, kind) in self.refusals:
                continue
            try:
                times.append((self.rig.seconds(way), name))
            except Exception as error:
                if not name.startswith("cupy"):  # CuPy's sorts lack bfloat16, for one.
                    raise
                self.refusals[name, kind] = f"{type(error).__name__}: {error}".splitlines()[0]
        return min(times)


def measure(rig: Rig, shapes: Sequence[tuple[int, int]], out: Path) -> bool:
    """Print and store each timing as it is made. Returns whether the goals are met."""
    contest, timings = Contest(rig), []
    print(f"{rig.title}. A copy moves {contest.bandwidth / 1e9:.0f} GB/s, read and written.")
    with out.open("w", buffering=1, encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(Timing._fields)
        for case in product(shapes, FLOATS, DATA):
            for timing in contest.on(*case):
                print(timing)
                table.writerow(timing)
                timings.append(timing)
    for (name, kind), reason in contest.refusals.items():
        print(f"Not timed: {name} on {kind}. {reason}")
    lines, met = judge(timings)
    print(*lines, sep="\n")
    return met


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="the CSV file to write")
    out = parser.parse_args().out
    sys.exit(not measure(Rig(), SHAPES, out))
