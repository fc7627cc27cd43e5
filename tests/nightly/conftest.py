import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from support import WRONG, cli, record, write_kernel

TWO_FAULTS = f"""
if n >= 100 and x.dtype == np.float16:
    {WRONG}
if k == 7 and x.dtype == np.int32:
    raise KeyError(k)
time.sleep(float(os.environ.get("PAUSE", 0)))
"""


def outcome(folder):
    """What must be the same however a plan was run."""
    run, results = record(folder), pd.read_parquet(Path(folder, "results.parquet"))
    columns = ["target", "band", "serial", "call", "verdict", "answer"]
    return {
        "complete": run["complete"],
        "checks": {target["name"]: target["checks"] for target in run["targets"]},
        "marked": int(results["check"].sum()),
        "ids": sorted(finding["id"] for finding in run["findings"]),
        "results": sorted(results[columns].itertuples(index=False, name=None)),
    }


def start(*arguments, **options):
    """A run in the background, once it has stored some results."""
    process = subprocess.Popen(
        [sys.executable, "-m", "tiebreak.cli", "run", "--out", "run", *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )
    while not Path("run/run.json").exists() or not any(
        t["checks"] for t in record("run")["targets"]
    ):
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.05)
    return process


@pytest.fixture(scope="session")
def plan(tmp_path_factory):
    """One plan's options, and its outcome in one process."""
    folder = tmp_path_factory.mktemp("plan")
    kernel = write_kernel(folder, TWO_FAULTS, {"dtypes": ["float16", "float32", "int32"]})
    options = ("-t", kernel, "-t", "numpy", "--seed", 3, "--cases", 2500, "--max-elements", 8192)
    assert cli("run", *options, "--jobs", 1, "--out", folder / "whole").returncode == 1
    whole = outcome(folder / "whole")
    assert len(whole["ids"]) >= 2 and len(whole["results"]) == 5000
    return SimpleNamespace(
        kernel=kernel, options=options, whole=whole, outcome=outcome, start=start
    )
