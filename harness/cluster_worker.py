"""What runs on a Dask worker: it keeps lanes of its own, and hands each task to one."""

import pickle
import threading
from dataclasses import dataclass
from typing import Any, NamedTuple

from .errors import TiebreakError
from .lanes import LaneKilled, Lanes
from .revision import revision
from .targets import resolve

_IDLE_SECONDS = 15.0
"""After this long unused, a lane ends, so none outlives a run that was killed."""


class Order(NamedTuple):
    run: str
    opening: tuple[Any, ...] = ()
    """The arguments of `Lane.open` for the present target."""
    revision: str | None = None

    def pack(self, method: str, arguments: tuple[Any, ...]) -> bytes:
        """As bytes, because Dask would search nested arguments for tasks, and rebuild them."""
        return pickle.dumps((self, method, arguments))


@dataclass(eq=False)
class _Held:
    run: str
    lanes: Lanes
    opening: tuple[Any, ...] = ()
    timer: threading.Timer | None = None
    """Set while it is idle."""


_held: list[_Held] = []
_lock = threading.Lock()


def serve(packed: bytes) -> Any:
    """The lane's answer, or the error that the engine is to raise."""
    order, method, arguments = pickle.loads(packed)
    held = _take(order.run)
    try:
        if method == "open":
            return _open(held, order)
        if order.opening != held.opening:
            _open(held, order)
        return next(held.lanes.each([(method, *arguments)]))[1]
    except LaneKilled:
        _end(held)
        raise  # so that Dask tries again
    except (TiebreakError, RuntimeError) as error:
        return error
    finally:
        with _lock:
            held.timer = threading.Timer(_IDLE_SECONDS, _end, (held, True))
            held.timer.daemon = True
            held.timer.start()


def release(run: str) -> None:
    for held in [each for each in _held if each.run == run]:
        _end(held)


def _open(held: _Held, order: Order) -> Any:
    target, *rest = order.opening
    if target.path and not target.path.is_file():
        raise TiebreakError(f"a Dask worker has no file {target.path}. They must share its folder.")
    held.opening = ()
    greeting = held.lanes.open(resolve(target.name) if target.release else target, *rest)
    if order.revision not in (None, here := revision(target, greeting)):
        raise TiebreakError(
            f"one Dask worker has {target.name} {order.revision}, and another {here}. "
            "Install the same on all."
        )
    held.opening = order.opening
    return greeting


def _take(run: str) -> _Held:
    with _lock:
        for held in _held:
            if held.run == run and held.timer is not None:
                held.timer.cancel()
                held.timer = None
                return held
        _held.append(_Held(run, Lanes(1)))
        return _held[-1]


def _end(held: _Held, only_if_idle: bool = False) -> None:
    with _lock:
        if held not in _held or (only_if_idle and held.timer is None):
            return
        _held.remove(held)
    held.lanes.close()
