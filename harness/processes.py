"""Starting and ending the harness's own child processes."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Mapping
from typing import IO

from ..adapters import boot
from .target import Target

# No ordering op needs BLAS, and a process that has started its threads cannot safely fork.
# Spinning OpenMP threads would take the cores of other workers.
_DEFAULTS = {"OPENBLAS_NUM_THREADS": "1", "OMP_WAIT_POLICY": "PASSIVE"}
_NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1"}
# glibc would hand each large array back to the system, and fault its pages in again for the next.
_KEEP_PAGES = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(128 << 20)}


def variables(environment: Mapping[str, str]) -> dict[str, str]:
    """The environment of a process that may load a framework."""
    return {**_DEFAULTS, **_KEEP_PAGES, **environment, **os.environ, **_NO_TELEMETRY}


def spawn(
    module: str, environment: Mapping[str, str], output: IO[bytes] | None = None
) -> tuple[subprocess.Popen[bytes], socket.socket]:
    """Run a module of ours in its own session, with a socket to it."""
    return _start([sys.executable, "-P", "-m", module], environment, output)


def spawn_worker(
    target: Target, output: IO[bytes]
) -> tuple[subprocess.Popen[bytes], socket.socket]:
    if target.python is None:
        return spawn("tiebreak.adapters.worker", dict(target.environment), output)
    # Our PYTHONPATH must not shadow a release. A user's own interpreter may need it.
    isolated = ["-I"] if target.release else []
    return _start([str(target.python), *isolated, boot.__file__], dict(target.environment), output)


def _start(
    command: list[str], environment: Mapping[str, str], output: IO[bytes] | None
) -> tuple[subprocess.Popen[bytes], socket.socket]:
    ours, theirs = socket.socketpair()
    with theirs:
        process = subprocess.Popen(
            [*command, str(theirs.fileno()), str(os.getpid())],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            pass_fds=[theirs.fileno()],
            env=variables(environment),
            start_new_session=True,
        )
    return process, ours


def end(process: subprocess.Popen[bytes]) -> int:
    """Kill a spawned process and all that it started. Returns its exit status."""
    if process.returncode is None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    return process.wait()
