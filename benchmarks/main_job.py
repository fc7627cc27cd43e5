"""`tiebreak run` on the installed frameworks: its time, memory and checks, and its scripts.

python benchmarks/main_job.py [RUN OPTIONS]
"""

import contextlib
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil


def resident(process: psutil.Process) -> int:
    """Bytes held by a process and its descendants. Shared pages count once for each."""
    total = 0
    with contextlib.suppress(psutil.Error):
        for each in (process, *process.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                total += each.memory_info().rss
    return total


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "tiebreak.cli", "run", "--out", scratch, *sys.argv[1:]]
        started, peak = time.perf_counter(), 0
        with psutil.Popen(command) as process:
            while process.poll() is None:
                peak = max(peak, resident(process))
                time.sleep(0.2)
        print(f"\n{time.perf_counter() - started:.0f} s, at most {peak / 1e9:.2f} GB resident")
        findings = json.loads(Path(scratch, "run.json").read_text())["findings"]
        failing = 0
        for finding in findings:
            script = [sys.executable, Path(scratch, finding["script"])]
            ended = subprocess.run(script, capture_output=True, text=True)
            failing += ended.returncode != 0
            last = ended.stderr.strip().splitlines()[-1:] if ended.returncode else "PASSES"
            print(
                finding["id"], finding["target"], finding["op"], finding["trigger"], f"{last}"[:110]
            )
        print(f"{failing} of {len(findings)} scripts fail with the framework alone")


if __name__ == "__main__":
    main()
