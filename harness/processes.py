"""Starting and ending the harness's own child processes."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Mapping
from typing import IO

# No ordering op needs BLAS, and a process that has started its threads cannot safely fork.
# Spinning OpenMP threads would take the cores of other workers.
_DEFAULTS = {"OPENBLAS_NUM_THREADS": "1", "OMP_WAIT_POLICY": "PASSIVE"}
_NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1"}
# glibc would hand each large array back to the system, and fault its pages in again for the next.
_KEEP_PAGES = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(128 << 20)}


def spawn(
    module: str, environment: Mapping[str, str], output: IO[bytes] | None = None
) -> tuple[subprocess.Popen[bytes], socket.socket]:
    """Run a module of ours in its own session, with a socket to it."""
    ours, theirs = socket.socketpair()
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", module, str(theirs.fileno()), str(os.getpid())],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            pass_fds=[theirs.fileno()],
            env={**_DEFAULTS, **_KEEP_PAGES, **environment, **os.environ, **_NO_TELEMETRY},
            start_new_session=True,
        )
    return process, ours


def end(process: subprocess.Popen[bytes]) -> int:
    """Kill a spawned process and all that it started. Returns its exit status."""
    if process.returncode is None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    return process.wait()
