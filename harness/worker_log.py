"""What a worker printed: kept in a bounded scratch file, and read only to explain a death."""

import os
import re
import signal
import tempfile
from pathlib import PurePath

_TAIL = 1 << 14
_MAX_BYTES = 1 << 22
_LINES_SHOWN = 8
_REASON = re.compile(
    r"^.*(?:SUMMARY: |[Aa]ssert|[Ee]rror|[Ff]atal|failed|what\(\)|corrupt).*$", re.M
)
_FRAME = re.compile(r'File "(.+)", line (\d+) in (\S+)')
_COMPILING = re.compile(
    r"importlib\._bootstrap|/subprocess\.py|/cpp_extension\.py|/(cupy/cuda|jax/_src)/compiler\.py"
    r"|/(numba/core|llvmlite|triton/compiler|Cython)/|/_dynamo/convert_frame\.py"
    r"|/_inductor/(compile_fx|codecache|async_compile)\.py|/lite/python/convert\.py"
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
        """How the process ended, with the last thing it said that reads like a reason."""
        if status >= 0:
            how = f"the process exited with status {status}"
        else:
            name = next((s.name for s in signal.Signals if s == -status), f"signal {-status}")
            how = f"the process was killed by {name}{self.place()}"
        reasons = _REASON.findall(self.tail().partition("Fatal Python error")[0])
        return f"{how}; it printed: {reasons[-1]}" if reasons else how

    def last_lines(self) -> list[str]:
        return [line for line in self.tail().splitlines() if line.strip()][-_LINES_SHOWN:]
