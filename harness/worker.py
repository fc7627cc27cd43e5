"""The harness's end of a worker: calls go in, and a reply comes out even if the process dies."""

import contextlib
import io
import logging
import os
import select
import signal
import socket
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from ..adapters import wire
from ..reference_impl.dtypes import INFINITY_BITS, Array
from ..reference_impl.ops import OPS
from ..suites.case import Case
from ..suites.cotangents import cotangent
from .contract import Contract
from .contract_data import read_contract
from .errors import TiebreakError
from .judge import Reply
from .processes import end, spawn_worker
from .target import Target
from .text import printable, scrub
from .worker_log import WorkerLog

LOAD_SECONDS = 300
_TICK = 0.25
_BUFFER = 1 << 22
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Greeting:
    """What a loaded target says of itself."""

    version: str
    threads: int | None
    contract: Contract
    contract_data: dict[str, Any]
    file: str
    forks: bool
    """Whether a clean process costs only a fork."""


class _Hung(Exception):
    pass


class _Patient(io.RawIOBase):
    """A socket to read from, which calls `wait` until there is something to read."""

    def __init__(self, link: socket.socket, wait: Callable[[socket.socket], None]) -> None:
        self._link, self._wait = link, wait

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._wait(self._link)
        return self._link.recv_into(buffer)


@cache
def winning_value(dtype: np.dtype[Any], descending: bool) -> float | int | bool:
    """What surrounds an input, so that reading past it shows."""
    if dtype in INFINITY_BITS:
        return np.inf if descending else -np.inf
    if dtype.kind == "b":
        return descending
    return int(np.iinfo(dtype).max if descending else np.iinfo(dtype).min)


class Worker:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.served: set[str] = set()
        """The ops that the present process has answered."""
        self._log = WorkerLog()
        self._link: socket.socket | None = None
        self._pid, self._compile_seconds, self._has_grown = 0, 0.0, False
        self._limit: Callable[[], float]
        self.greeting = self._load()

    def __enter__(self) -> "Worker":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def kill(self) -> None:
        end(self._process)

    def close(self) -> None:
        if self._link is not None:
            self._stop()  # so that it is reaped, and its CPU time is counted
        self.kill()
        for resource in (self._control, self._log.file):
            resource.close()

    def call(
        self, cases: Sequence[Case], limit: Callable[[Case], float], compiling: float
    ) -> list[Reply]:
        """Reply to each case in turn, up to and including the first crash or hang.

        A call past its limit is given up to `compiling` seconds in all while it is in a compiler.
        """
        self._compile_seconds = compiling
        replies: list[Reply] = []
        while len(replies) < len(cases):
            replies += self._call_one_process(cases[len(replies) :], limit)
            if replies[-1].status in ("crash", "timeout"):
                break
        return replies

    def _call_one_process(
        self, cases: Sequence[Case], limit: Callable[[Case], float]
    ) -> list[Reply]:
        replies: list[Reply] = []
        link = self._link or self._connect()
        self._log.clear()
        try:
            wire.send(link, *_batch(cases))
            for case in cases:
                self._limit, self._since = partial(limit, case), time.monotonic()
                header, outputs = wire.receive(self._read_into)
                replies.append(_reply(header, outputs))
                self.served.add(case.call.op)
                if "grown" in header:
                    self._replace(header["grown"])
                    break
        except (EOFError, ConnectionError):
            replies.append(Reply("crash", message=scrub(self._log.death(self._stop()))))
        except _Hung:
            waited = time.monotonic() - self._since
            message = scrub(f"no reply in {waited:.2g} s{self._log.place()}")
            replies.append(Reply("timeout", message=message, seconds=waited))
            self._stop()
        return replies

    def _replace(self, grown: int) -> None:
        if not self._has_grown:
            _log.warning(
                "tiebreak: a process of %s has grown by %.1f GB, so it is replaced whenever that "
                "happens. It may leak memory.",
                printable(self.target.name),
                grown / 1e9,
            )
        self._has_grown = True
        self._stop()

    def renew(self) -> None:
        """Have the next call meet a process that has answered none."""
        if self._link is not None:
            self._stop()

    def reload(self) -> None:
        """Have the next call meet a process that has imported the target anew."""
        self.renew()
        self.kill()

    def _load(self) -> Greeting:
        target = self.target
        try:
            self._process, self._control = spawn_worker(target, self._log.file)
        except OSError as error:
            self._log.file.close()
            raise TiebreakError(f"{target.name}: cannot start Python: {error.strerror}.") from None
        self._read_control = self._reader(self._control)
        self._expect(LOAD_SECONDS)
        parameters = {name: op.parameters for name, op in OPS.items()}
        path = target.path and str(target.path)
        request = {"module": target.module, "path": path, "search": target.search_path}
        try:
            wire.send(self._control, request | {"parameters": parameters})
            said, _ = wire.receive(self._read_control)
            if "error" in said:
                printed = self._log.last_lines() if "does not import" in said["error"] else []
                lines = [said["error"], *(f"| {line}" for line in printed)]
                raise TiebreakError("\n".join(scrub(line, 600) for line in lines))
            contract = read_contract(said["contract"], said["ops"])
        except (EOFError, ConnectionError):
            problem = f"{self._log.death(end(self._process))} while importing it."
        except _Hung:
            problem = f"it did not import within {LOAD_SECONDS} s."
        except TiebreakError as error:
            problem = str(error)
        else:
            version = said["version"] if target.built_in else scrub(said["version"], 40)
            facts = (said["threads"], contract, said["contract"], said["file"])
            return Greeting(version, *facts, said["forks"])
        self.close()
        raise TiebreakError(f"{target.name}: {problem}")

    def _connect(self) -> socket.socket:
        for _ in range(2):  # it may have been killed while it was idle
            if self._process.returncode is not None:
                self._control.close()
                self._load()
            try:
                return self._open_link()
            except (EOFError, ConnectionError, _Hung):
                status = end(self._process)
        death = scrub(self._log.death(status))
        raise TiebreakError(f"{self.target.name}: {death} before it was called.")

    def _open_link(self) -> socket.socket:
        link, theirs = socket.socketpair()
        with contextlib.ExitStack() as unfinished:
            unfinished.enter_context(link)
            with theirs:
                for side in (link, theirs):
                    side.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _BUFFER)
                socket.send_fds(self._control, [b"!"], [theirs.fileno()])
            self._read_into = self._reader(link)
            self._expect(LOAD_SECONDS)
            self._pid, self._link = wire.receive(self._read_into)[0]["pid"], link
            unfinished.pop_all()
        return link

    def _stop(self) -> int:
        """End the serving process, if it still lives, and return its exit status."""
        if self._link is not None:
            self._link.close()
        pid, self._pid, self._link = self._pid, 0, None
        self.served.clear()
        if pid not in (0, self._process.pid):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
            self._expect(LOAD_SECONDS)
            with contextlib.suppress(EOFError, ConnectionError, _Hung):
                return wire.receive(self._read_control)[0]["status"]
        return end(self._process)

    def _reader(self, link: socket.socket) -> Callable[[Any], int]:
        return io.BufferedReader(_Patient(link, self._wait), 1 << 16).readinto

    def _expect(self, seconds: float) -> None:
        self._limit, self._since = lambda: seconds, time.monotonic()

    def _wait(self, link: socket.socket) -> None:
        poll = select.poll()
        for watched in (link, self._control):
            poll.register(watched, select.POLLIN)
        started, timeout = self._since, 0.02
        while not (ready := poll.poll(timeout * 1000)):
            self._log.trim()
            left = self._since + self._limit() - time.monotonic()
            timeout = min(max(left, 0), _TICK)
            if left <= 0:
                if not self._compiling() or time.monotonic() - started > self._compile_seconds:
                    if poll.poll(0):
                        return
                    self._since = started
                    raise _Hung
                self._since = time.monotonic()
        if all(descriptor != link.fileno() for descriptor, _ in ready):
            raise EOFError  # it has died, but a child of its own still holds the socket

    def _compiling(self) -> bool:
        """Ask for the stack: a slow import or compilation is not a hang."""
        if not self._pid:
            return False
        self._log.clear()
        with contextlib.suppress(ProcessLookupError):
            os.kill(self._pid, signal.SIGUSR1)
        for _ in range(50):
            time.sleep(0.002)
            if "<module>" in self._log.tail():
                break
        return self._log.shows_compiler()


def _batch(cases: Sequence[Case]) -> tuple[dict[str, Any], list[Array]]:
    arrays: list[Array] = []
    places: dict[int, int] = {}
    calls = []
    for case in cases:
        x, call, layout = case
        if id(x) not in places:
            places[id(x)] = len(arrays)
            arrays.append(x)
        gradient = None
        if case.op.is_gradient:
            gradient = len(arrays)
            arrays.append(cotangent(case))
        memory = (layout.strides(x.shape), layout.offset, winning_value(x.dtype, call.descending))
        arguments = list(call.arguments().values())
        calls.append((call.op, places[id(x)], *memory, arguments, gradient, dict(call.options)))
    return {"calls": calls}, arrays


def _reply(header: dict[str, Any], outputs: list[Array]) -> Reply:
    status, message = "ok", ""
    if "error" in header:
        status, message = "declined" if header["declined"] else "error", header["error"]
    elif "malformed" in header:
        status, message = "malformed", header["malformed"]
    return Reply(status, outputs, message, "changed" in header, header["seconds"])
