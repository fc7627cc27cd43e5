"""Run conformance on one GPU target.

A framework passes if it was judged, since its findings are its own. With `--path`, the target is
the reference: it must have no finding, and give the CPU's answer bit for bit.
"""

import argparse
import os
import sys
from pathlib import Path

import pandas as pd

from tiebreak.reference_impl.cuda.paths import PATHS, VARIABLE
from tiebreak.testing import TiebreakError, run

CPU = "reference"
FRAMEWORK_SECONDS, REFERENCE_SECONDS = 80, 150


def compare(results: pd.DataFrame) -> tuple[str, bool]:
    """How the other target's answers stand to the CPU's, and whether they are the same."""
    reached = results[results["verdict"] != "not-run"]
    on_cpu = reached["target"] == CPU
    both = reached[~on_cpu].merge(reached[on_cpu], on=["band", "serial", "call"])
    differ = int((both["answer_x"] != both["answer_y"]).sum())
    answered = int((both["answer_x"] != 0).sum())
    text = f"{len(both)} cases ran on both the GPU and the CPU. Answers that differ: {differ}."
    return text, answered > 0 and not differ


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target")
    parser.add_argument("--path", choices=PATHS)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--cases", type=int, default=20_000)
    parser.add_argument("--max-elements", type=int)
    options = vars(parser.parse_args())
    target, path = options.pop("target"), options.pop("path")
    if path:
        os.environ[VARIABLE] = path
    targets, seconds = (
        ((CPU, target), REFERENCE_SECONDS) if path else ((target,), FRAMEWORK_SECONDS)
    )
    try:
        outcome = run(*targets, time=seconds, jobs=2, **options)
    except TiebreakError as error:
        parser.exit(2, f"Error: {error}\n")
    print(outcome.summary)
    if not path:
        return 0
    text, same = compare(outcome.tables.results)
    print(text)
    return int(bool(outcome.findings) or not same)


if __name__ == "__main__":
    sys.exit(main())
