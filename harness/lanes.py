"""The engine's end of its lanes."""

import contextlib
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from multiprocessing.connection import Connection, wait
from typing import Any, Self

from .errors import TiebreakError
from .processes import end, spawn


class Crew(ABC):
    """Lanes, here or on a cluster. Each runs one method of `lane.Lane` at a time."""

    count: int
    busy: set[int]

    @abstractmethod
    def submit(self, lane: int, method: str, *arguments: Any) -> None: ...

    @abstractmethod
    def wait(self, seconds: float | None) -> bool:
        """Whether some busy lane has its answer within this time."""

    @abstractmethod
    def next_answer(self) -> tuple[int, Any]:
        """Wait for any busy lane. What it raised is raised here."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def idle(self) -> list[int]:
        return [lane for lane in range(self.count) if lane not in self.busy]

    def each(self, calls: Iterable[tuple[Any, ...]]) -> Iterator[tuple[int, Any]]:
        """Each call's number and answer, as they come. A call is a method and its arguments."""
        waiting, numbers = enumerate(calls), {}
        while True:
            for lane, (number, call) in zip(self.idle(), waiting):
                numbers[lane] = number
                self.submit(lane, *call)
            if not self.busy:
                return
            lane, answer = self.next_answer()
            yield numbers[lane], answer

    def open(self, *arguments: Any) -> Any:
        """Load one target in every lane, and return its greeting."""
        try:
            return dict(self.each([("open", *arguments)] * self.count))[0]
        except TiebreakError:
            while self.busy:
                with contextlib.suppress(TiebreakError):
                    self.next_answer()
            raise


class Lanes(Crew):
    def __init__(self, count: int) -> None:
        spawned = [spawn("tiebreak.harness.lane", {}) for _ in range(count)]
        self._processes = [process for process, _ in spawned]
        self._links = [Connection(link.detach()) for _, link in spawned]
        self.count, self.busy = count, set()

    def close(self) -> None:
        # An idle lane ends its worker and exits by itself, which lets their CPU time be counted.
        for link in self._links:
            link.close()
        for lane, process in enumerate(self._processes):
            if lane in self.busy:
                process.terminate()
        for process in self._processes:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(2)
            end(process)

    def submit(self, lane: int, method: str, *arguments: Any) -> None:
        self.busy.add(lane)
        with contextlib.suppress(ConnectionError):  # its death is told with its answer
            self._links[lane].send((method, arguments))

    def wait(self, seconds: float | None) -> bool:
        return bool(wait([self._links[lane] for lane in self.busy], seconds))

    def next_answer(self) -> tuple[int, Any]:
        lane = self._links.index(wait([self._links[lane] for lane in self.busy])[0])  # type: ignore[arg-type]
        self.busy.remove(lane)
        try:
            answer = self._links[lane].recv()
        except (EOFError, ConnectionError):
            raise LaneKilled(
                "one of tiebreak's own processes was killed, most often for lack of memory. "
                "Lower --jobs or --max-elements."
            ) from None
        if isinstance(answer, Exception):
            raise answer
        return lane, answer


class LaneKilled(TiebreakError):
    pass
