"""A worker process: it loads one target, then serves calls on each socket that it is handed.

While loading has started no thread, each socket is served by a fork. A crash, a hang or the need
for a clean slate then costs milliseconds, not another import.
"""

from __future__ import annotations

import faulthandler
import os
import resource
import signal
import socket
import sys
import traceback

from . import wire
from .cuda_driver import cuda_started
from .lifetime import die_with_parent
from .loading import Unusable, load
from .serving import describe, serve


def main(control: socket.socket, parent: int) -> None:
    die_with_parent(parent)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    faulthandler.enable()
    faulthandler.register(signal.SIGUSR1)
    request, _ = wire.receive(control.makefile("rb").readinto)
    try:
        greeting, functions = load(request)
    except BaseException as error:
        wire.send(control, {"error": _explain(error, request["path"])})
        return
    forks = sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1
    forks = forks and not cuda_started()
    wire.send(control, {**greeting, "forks": forks})
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        with socket.socket(fileno=descriptors[0]) as link:
            worker = os.getpid()
            child = os.fork() if forks else 0
            if not child:
                if forks:
                    die_with_parent(worker)
                wire.send(link, {"pid": os.getpid()})
                serve(link, functions)
                os._exit(0)
        wire.send(control, {"status": os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])})


def _explain(error: BaseException, path: str | None) -> str:
    if isinstance(error, Unusable):
        return str(error)
    if isinstance(error, SyntaxError):
        return f"it does not import: SyntaxError: {error}. Fix that line."
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == path]
    where = f" (line {lines[-1]})" if lines else ""
    if isinstance(error, ModuleNotFoundError):
        cure = "Install that module into the environment that it is run in."
    else:
        cure = "It must import without error."
    return f"it does not import{where}: {describe(error).rstrip('.')}. {cure}"


if __name__ == "__main__":
    main(socket.socket(fileno=int(sys.argv[1])), int(sys.argv[2]))
