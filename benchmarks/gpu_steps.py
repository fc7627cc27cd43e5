"""Run steps side by side until a deadline, each in a process that a device fault ends alone."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

Steps = Mapping[str, Sequence[str]]
"""Each step's name, and its arguments to Python."""
PASSED = "passed"


def run_together(steps: Steps, deadline: float, logs: Path) -> dict[str, str]:
    """How each step ended. Its output is kept in `logs`, and printed once it has ended."""
    environment = os.environ | {"PYTHONUNBUFFERED": "1", "ORT_DISABLE_TELEMETRY": "1"}
    endings, started = {}, {}
    with contextlib.ExitStack() as cleanup:
        for name, arguments in steps.items():
            with (logs / f"{name}.log").open("wb") as log:
                started[name] = subprocess.Popen(
                    [sys.executable, *arguments],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    env=environment,
                    start_new_session=True,
                )
            cleanup.callback(_end, started[name])
        for name, process in started.items():
            try:
                status = process.wait(max(0, deadline - time.monotonic()))
                endings[name] = f"FAILED with status {status}" if status else PASSED
            except subprocess.TimeoutExpired:
                _end(process)
                endings[name] = "FAILED: out of time"
            output = (logs / f"{name}.log").read_text(encoding="utf-8", errors="replace")
            print(f"\n== {name}\n{output}", end="", flush=True)
    return endings


def _end(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
