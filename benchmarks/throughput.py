"""Checks per CPU-second on small inputs, with every process and its start-up counted.

python benchmarks/throughput.py [--peer CHECKOUT_OF_ARRAY_API_TESTS]

The peer needs its own requirements and array-api-compat, without which NumPy fails its tests.
"""

import argparse
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any


def timed(command: list[str], **options: Any) -> tuple[str, float, float]:
    """A command's output, and the CPU and wall seconds of it and all its descendants."""

    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before, started = cpu(), time.perf_counter()
    ended = subprocess.run([sys.executable, *command], capture_output=True, text=True, **options)
    if ended.returncode not in (0, 1):
        raise SystemExit(ended.stdout + ended.stderr)
    return ended.stdout, cpu() - before, time.perf_counter() - started


def ours() -> float:
    with tempfile.TemporaryDirectory() as scratch:
        arguments = ["run", "-t", "numpy", "--max-elements", "1024", "--seed", "1"]
        _, cpu, wall = timed(["-m", "tiebreak.cli", *arguments, "--out", scratch])
        checks = json.loads(Path(scratch, "run.json").read_text())["targets"][0]["checks"]
    print(f"tiebreak: {checks:,} checks in {cpu:.1f} CPU-s and {wall:.1f} s: {checks / cpu:,.0f}")
    return checks / cpu


def peer(checkout: Path) -> float:
    """The difference between a long run and a short one, so its start-up is not counted."""
    measured = []
    for examples in (100, 20_000):
        command = [
            "-m",
            "pytest",
            "array_api_tests/test_sorting_functions.py",
            "--hypothesis-seed=1",
        ]
        command += [f"--max-examples={examples}", "--hypothesis-show-statistics"]
        environment = os.environ | {"ARRAY_API_TESTS_MODULE": "array_api_compat.numpy"}
        output, cpu, _ = timed(command, cwd=checkout, env=environment)
        if "2 passed" not in output:
            raise SystemExit(output)
        measured.append((sum(map(int, re.findall(r"(\d+) passing", output))), cpu))
    (few, short), (many, long) = measured
    rate = (many - few) / (long - short)
    print(f"array-api-tests: {many - few:,} examples in {long - short:.1f} CPU-s: {rate:,.0f}")
    return rate


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path)
    checkout = parser.parse_args().peer
    rate = ours()
    if checkout:
        print(f"ratio: {rate / peer(checkout):.1f}")
