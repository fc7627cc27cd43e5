"""The engine's end of its lanes."""

import contextlib
import subprocess
from multiprocessing.connection import Connection, wait
from typing import Any

from .errors import TiebreakError
from .processes import end, spawn


class Lanes:
    def __init__(self, count: int) -> None:
        spawned = [spawn("tiebreak.harness.lane", {}) for _ in range(count)]
        self._processes = [process for process, _ in spawned]
        self._links = [Connection(link.detach()) for _, link in spawned]
        self.busy: set[int] = set()

    def __enter__(self) -> "Lanes":
        return self

    def __exit__(self, *_: object) -> None:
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

    def idle(self) -> list[int]:
        return [lane for lane in range(len(self._links)) if lane not in self.busy]

    def submit(self, lane: int, method: str, *arguments: Any) -> None:
        self.busy.add(lane)
        self._links[lane].send((method, arguments))

    def next_answer(self) -> tuple[int, Any]:
        """Wait for any busy lane. What it raised is raised here."""
        lane = self._links.index(wait([self._links[lane] for lane in self.busy])[0])  # type: ignore[arg-type]
        self.busy.remove(lane)
        try:
            answer = self._links[lane].recv()
        except (EOFError, ConnectionError):
            raise TiebreakError(
                "one of tiebreak's own processes was killed, most often for lack of memory. "
                "Lower --jobs or --max-elements."
            ) from None
        if isinstance(answer, Exception):
            raise answer
        return lane, answer

    def everywhere(self, method: str, *arguments: Any) -> Any:
        """Call one method in every lane, and return the last answer."""
        for lane in self.idle():
            self.submit(lane, method, *arguments)
        try:
            while self.busy:
                _, answer = self.next_answer()
        except TiebreakError:
            while self.busy:
                lane = self.busy.pop()
                self._links[lane].recv()
            raise
        return answer
