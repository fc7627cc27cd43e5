"""Lanes on a Dask cluster.

A task carries all that it needs, and any Dask worker can serve it from a lane of its own. So when
a worker dies, Dask runs its tasks elsewhere and nothing is lost.
"""

import contextlib
import secrets
import time
from typing import Any

from .cluster_worker import Order, release, serve
from .errors import TiebreakError
from .lanes import Crew
from .revision import revision

try:
    import distributed
except ImportError:
    raise TiebreakError(
        '--cluster needs Dask. In tiebreak\'s checkout, run: pip install ".[cluster]"'
    ) from None

_CONNECT_SECONDS = 10
_EMPTY_SECONDS = 60
"""How long a cluster may be without workers."""
_MOST_DEATHS = 3


class ClusterLanes(Crew):
    def __init__(self, address: str) -> None:
        try:
            self._client = distributed.Client(
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise TiebreakError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self.count, self.busy = 1, set()
        self._order = Order(secrets.token_hex(8))
        self._tasks: dict[int, distributed.Future] = {}
        self._done = distributed.as_completed(loop=self._client.loop)
        self._counted = self._staffed = time.monotonic()
        self._recount()

    def close(self) -> None:
        with contextlib.suppress(OSError):  # lanes that are not told end by themselves
            self._client.cancel(list(self._tasks.values()))
            self._client.run(release, self._order.run, on_error="ignore")
        self._client.close()

    def open(self, *arguments: Any) -> Any:
        self._order = Order(self._order.run, arguments)
        greeting = super().open(*arguments)
        self._order = self._order._replace(revision=revision(arguments[0], greeting))
        return greeting

    def submit(self, lane: int, method: str, *arguments: Any) -> None:
        self.busy.add(lane)
        task = self._client.submit(
            serve, self._order.pack(method, arguments), pure=False, retries=_MOST_DEATHS
        )
        self._tasks[lane] = task
        self._done.add(task)

    def wait(self, seconds: float | None) -> bool:
        until = time.monotonic() + (seconds or 0)
        while not self._done.has_ready():
            if seconds is not None and time.monotonic() > until:
                return False
            with self._done.thread_condition:
                self._done.thread_condition.wait(0.02)
            if time.monotonic() > self._counted + 2:
                self._recount()
        return True

    def next_answer(self) -> tuple[int, Any]:
        self.wait(None)
        task = next(self._done)
        lane = next(lane for lane, each in self._tasks.items() if each is task)
        self.busy.remove(lane)
        try:
            answer = self._tasks.pop(lane).result()
        except Exception as error:
            raise TiebreakError(
                f"the cluster could not finish a task: {type(error).__name__}: {error} "
                "Each of its workers needs the same install of tiebreak."
            ) from None
        if isinstance(answer, Exception):
            raise answer
        return lane, answer

    def _recount(self) -> None:
        """One lane for each thread of the workers that there are now."""
        try:
            threads = sum(self._client.nthreads().values())
        except (OSError, AttributeError, RuntimeError) as error:  # the latter once it has closed
            raise TiebreakError(f"the Dask scheduler has gone: {error}") from None
        self._counted, self.count = time.monotonic(), max(threads, 1)
        if threads:
            self._staffed = self._counted
        elif self._counted > self._staffed + _EMPTY_SECONDS:
            raise TiebreakError(f"the Dask cluster has had no worker for {_EMPTY_SECONDS} s.")
