"""The thread count, and a pool that spreads work over that many threads."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from typing import TypeVar

from ..arguments import as_integer

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_VARIABLE = "TIEBREAK_THREADS"
_PIECE_BYTES = 1 << 20  # A smaller piece is done in less time than a thread takes to wake.

_requested: int | None = None
_local = threading.local()


def set_threads(count: int | None) -> None:
    """Set how many threads a large call may use. `None` restores the default."""
    global _requested
    if count is not None and as_integer("count", count) < 1:
        raise ValueError(f"count must be at least 1; got {count}")
    _requested = None if count is None else int(count)


def get_threads() -> int:
    """The count from `set_threads`, else `TIEBREAK_THREADS`, else the CPUs this process may use."""
    if _requested is not None:
        return _requested
    if text := os.environ.get(_VARIABLE):
        if not text.isdecimal() or int(text) < 1:
            raise ValueError(f"{_VARIABLE} must be a positive integer; got {text!r}")
        return int(text)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def available() -> int:
    """The threads that the caller may use: one, if it is itself part of a `spread`."""
    return 1 if getattr(_local, "busy", False) else get_threads()


def pieces(length: int, itemsize: int, shortest: int = 1, *, one_read: bool = False) -> list[slice]:
    """Split a run of elements evenly, among as many threads as it can keep busy.

    Work that is little more than `one_read` of the elements needs larger pieces.
    """
    most = length * itemsize // (4 * _PIECE_BYTES if one_read else _PIECE_BYTES)
    if most < 2 or length < 2 * shortest:
        return [slice(0, length)]
    count = min(most, length // shortest, available())
    return [slice(*ends) for ends in pairwise(length * i // count for i in range(count + 1))]


def spread(work: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
    """Return `work` of every item, computed on this thread and on the pool's."""
    if len(items) == 1:
        return [work(items[0])]
    threads = available()
    if threads == 1:
        return [work(item) for item in items]
    results: dict[int, _Result] = {}
    queue = list(reversed(range(len(items))))

    def drain() -> None:
        _local.busy = True
        try:
            while True:
                try:
                    i = queue.pop()
                except IndexError:
                    return
                results[i] = work(items[i])
        finally:
            queue.clear()  # After an error or an interrupt, the other threads stop too.
            _local.busy = False

    futures: list[Future[None]] = []
    try:
        for _ in range(min(threads, len(items)) - 1):
            futures.append(_pool(os.getpid(), threads - 1).submit(drain))
    except RuntimeError:
        pass  # No thread can start, as at interpreter exit. This one does the work.
    drain()
    for future in futures:
        if not future.cancel():
            future.result()
    return [results[i] for i in range(len(items))]


@cache
def _pool(process: int, workers: int) -> ThreadPoolExecutor:
    """Threads do not survive a fork, so each process has pools of its own."""
    return ThreadPoolExecutor(workers, thread_name_prefix=f"tiebreak-{process}")
