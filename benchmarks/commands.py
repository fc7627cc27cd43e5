"""The time and memory of each command and Python call, on small, usual and tenfold inputs.

python benchmarks/commands.py
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

KERNEL = str(Path(__file__).parent.parent / "examples" / "negated_topk.py")
SIZES = {"small": (200, 1), "usual": (30_000, 256), "tenfold": (300_000, 2560)}
"""Cases for each of two targets, and rows of logits."""
VOCABULARY = 50_257
TIEBREAK = ("-m", "tiebreak.cli")


def measured(*arguments: str) -> str:
    """Wall seconds, and the peak memory of its largest process. A child's counts ours too."""
    started = time.perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen([sys.executable, *arguments], stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, 0
        log.seek(0)
        if os.waitstatus_to_exitcode(status) not in (0, 1) or "Traceback" in log.read():
            log.seek(0)
            raise SystemExit(f"{arguments}:\n{log.read()}")
    return f"{seconds:.2f} s, {usage.ru_maxrss / 1000:.0f} MB"


def commands(cases: int, rows: int) -> Iterator[tuple[str, tuple[str, ...]]]:
    plan = ("-t", KERNEL, "-t", "numpy", "--seed=5", f"--cases={cases}", "--max-elements=4096")
    yield "run", (*TIEBREAK, "run", *plan, "--out=run")
    for shard in "12":
        yield "run --shard", (*TIEBREAK, "run", *plan, f"--shard={shard}/2", f"--out={shard}")
    yield "merge", (*TIEBREAK, "merge", "1", "2", "--out=merged")
    yield "show", (*TIEBREAK, "show", "run")
    yield "accept", (*TIEBREAK, "accept", "run", "--baseline=known.toml")
    yield "diff", (*TIEBREAK, "diff", "run", "merged")
    yield "report", (*TIEBREAK, "report", "run", "--out=site")
    found = json.loads(Path("run/run.json").read_text())["findings"][0]["id"]
    yield "repro", (*TIEBREAK, "repro", found, "--run=run", "-t", KERNEL)
    load = "from tiebreak.reports.tables import load; t = load('run'); t.cells, t.differences"
    yield "load", ("-c", load)
    call = f"run({KERNEL!r}, seed=5, cases={cases}, max_elements=4096).findings"
    yield "testing.run", ("-c", f"from tiebreak.testing import run; {call}")
    logits = f"np.random.default_rng(5).standard_normal(({rows}, {VOCABULARY}), 'f').astype('e')"
    measured("-c", f"import numpy as np; np.save('logits.npy', {logits})")
    yield "check", (*TIEBREAK, "check", "logits.npy", "--op=topk", "-k50", "-t", "torch")


def main() -> None:
    for name, arguments in {
        "--help": (*TIEBREAK, "--help"),
        "targets": (*TIEBREAK, "targets"),
        "import numpy": ("-c", "import numpy"),
        "import torch": ("-c", "import torch"),
    }.items():
        print(f"{name}: {measured(*arguments)}", flush=True)
    table = {}
    for size, (cases, rows) in SIZES.items():
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            table[size] = {name: measured(*arguments) for name, arguments in commands(cases, rows)}
    print("", *SIZES, sep=" | ")
    for name in table["small"]:
        print(name, *(column[name] for column in table.values()), sep=" | ")


if __name__ == "__main__":
    main()
