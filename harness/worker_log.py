"""What a worker printed: kept in a bounded scratch file, and read only to explain a death."""

import os
import re
import signal
import tempfile
from pathlib import PurePath

_TAIL = 1 << 14
_MAX_BYTES = 1 << 22
_FRAME = re.compile(r'File "(.+)", line (\d+) in (\S+)')
_COMPILING = re.compile(
    r"importlib\._bootstrap|/subprocess\.py|/cpp_extension\.py|/cupy/cuda/compiler\.py"
    r"|/(numba/core|llvmlite|_dynamo|_inductor|triton/compiler|Cython|cffi)/"
    r"|/jax/_src/compiler\.py"
)


class WorkerLog:
    def __init__(self) -> None:
        self.file = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115

    def clear(self) -> None:
        self.file.truncate(0)

    def trim(self) -> None:
        if os.fstat(self.file.fileno()).st_size > _MAX_BYTES:
            self.clear()

    def tail(self) -> str:
        start = max(0, os.fstat(self.file.fileno()).st_size - _TAIL)
        return os.pread(self.file.fileno(), _TAIL, start).decode(errors="replace")

    def shows_compiler(self) -> bool:
        """Whether the stack dumped last is inside an import or a compiler."""
        return any(_COMPILING.search(file) for file, _, _ in _FRAME.findall(self.tail()))

    def place(self) -> str:
        """The innermost frame of the stack dumped last, in words."""
        frame = _FRAME.search(self.tail().rpartition("Current thread")[2])
        if frame is None or "/adapters/" in frame[1]:
            return ""
        return f" in {frame[3]} ({PurePath(frame[1]).name}, line {frame[2]})"

    def death(self, status: int) -> str:
        if status >= 0:
            return f"the process exited with status {status}"
        return f"the process was killed by {signal.Signals(-status).name}{self.place()}"
