"""Run the tests of tests/gpu that match a `-k` expression. Here a skipped test is a failure."""

import os
import sys
from pathlib import Path

import pytest
from gpu_checkout import ROOT


class NoSkips:
    def __init__(self) -> None:
        self.skipped = 0

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.skipped += report.skipped


def main(expression: str) -> int:
    # This folder's reference.py would hide the tests' package of that name.
    sys.path[:] = [folder for folder in sys.path if Path(folder).resolve() != ROOT / "benchmarks"]
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    counter = NoSkips()
    options = ["-q", "-rsf", "--tb=short", "--maxfail=10", "-p", "no:cacheprovider"]
    options += ["-o", "addopts=--import-mode=importlib"]  # one process has the device
    status = pytest.main([str(ROOT / "tests" / "gpu"), "-k", expression, *options], [counter])
    return int(bool(status or counter.skipped))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
