"""Finding the earlier calls that a failure needs, and making them few and small."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from ...suites.case import Case
from ...suites.domain import Domain
from ..trials import Trial
from . import edits
from .conditions import row_dim
from .prober import Prober

_HISTORY_CALLS = 600
_HISTORY_ELEMENTS = 1 << 22
_SPARE_SECONDS = 1.0


def _relatives(case: Case) -> Iterator[Callable[[], Case]]:
    """Earlier calls that are made from the case itself, and so shrink along with it."""
    dim, k = case.dim or 0, case.call.k

    def other_values() -> Case:
        return edits.with_rows(case, edits.mirrored(case.matrix()))

    def winners(size: int, along: int | None = dim) -> Case:
        big = edits.take(case, along or 0, np.arange(size) % case.x.shape[along or 0])
        best = np.full((big.rows, big.length), 100 if case.call.descending else -100)
        return edits.with_rows(big, best.astype(case.x.dtype))

    yield lambda: case
    yield other_values
    if case.dim is None:  # the rest work along one dimension
        case = Case(case.x.reshape(-1), case.call)
    yield lambda: edits.take(case, dim, np.arange(case.length)[::-1])
    yield lambda: edits.with_call(case, descending=not case.call.descending)
    yield lambda: edits.with_call(case, k=k + 1)
    yield lambda: edits.with_call(case, k=k - 1)
    yield lambda: winners(case.length)
    yield lambda: winners(case.length + 1)
    yield lambda: winners(1 << case.length.bit_length())
    yield lambda: winners(2 * case.length)
    yield lambda: edits.with_call(winners(2 * case.length), k=2 * k)
    yield lambda: winners(2 * case.rows, row_dim(case))


def _histories(case: Case, history: Iterator[Case], deadline: float) -> Iterator[list[Case]]:
    """Runs of real earlier calls: the last one, the recent ones, then older ones like this one."""
    calls: list[Case] = []
    elements = 0
    for call in history:
        calls.insert(0, call)
        elements += call.x.size
        if len(calls) == 1:
            yield calls[:]
        if len(calls) >= _HISTORY_CALLS or elements > _HISTORY_ELEMENTS:
            break
    yield calls
    kin: list[Case] = []
    for call in chain(reversed(calls), history):
        if call.dtype == case.dtype and (call.call.k == case.call.k or call.length == case.length):
            kin.insert(0, call)
        if time.monotonic() > deadline - _SPARE_SECONDS or len(kin) >= _HISTORY_CALLS:
            break
    yield kin


@dataclass(frozen=True)
class _Relative:
    number: int
    domain: Domain

    def __call__(self, case: Case) -> Sequence[Case]:
        if case.x.size == 0 or case.x.ndim == 0:
            return ()
        made = next(islice(_relatives(case), self.number, None))()
        return [made] if made in self.domain else ()


def _after(prober: Prober, calls: Sequence[Case]) -> Prober:
    return prober.but(earlier=lambda _: calls)


def as_relative(prober: Prober, trial: Trial) -> Prober | None:
    """A prober whose earlier call is made from the case, if one works and this is not yet one."""
    if isinstance(prober.earlier, _Relative) or not prober.bench.worker.greeting.forks:
        return None
    for number, _ in enumerate(_relatives(trial.case)):
        if time.monotonic() > prober.deadline + _SPARE_SECONDS:
            break
        related = prober.but(first=trial, earlier=_Relative(number, prober.domain))
        if related.earlier(trial.case) and related.always(trial.case, 4):
            return related
    return None


def with_history(fresh: Prober, history: Iterator[Case]) -> Prober | None:
    """A prober that makes the failure come every time, through earlier calls."""
    case = fresh.first.case
    found = as_relative(fresh, fresh.first) or _from_real_calls(fresh, history)
    if found is None or any(fresh.always(case, 1) for _ in range(2)):
        return None
    if fresh.bench.worker.greeting.forks:
        fresh.bench.worker.reload()  # forks share their random state, so there luck repeats too
    return found if found.always(case, 1) else None


def _from_real_calls(fresh: Prober, history: Iterator[Case]) -> Prober | None:
    case = fresh.first.case

    def works(calls: list[Case], times: int = 1) -> bool:
        in_time = bool(calls) and time.monotonic() < fresh.deadline
        return in_time and _after(fresh, calls).always(case, times)

    calls = next((c for c in _histories(case, history, fresh.deadline) if works(c, 2)), [])
    step = len(calls) // 2
    while step:
        cuts = (calls[:at] + calls[at + step :] for at in range(0, len(calls), step))
        fewer = next(filter(works, cuts), None)
        calls, step = (fewer, min(step, len(fewer) // 2)) if fewer else (calls, step // 2)
    return _after(fresh, calls) if calls else None


def smaller_history(prober: Prober, case: Case, seconds: float) -> tuple[Case, ...]:
    """The earlier calls, each halved for as long as the failure stays."""
    calls, until = list(prober.earlier(case)), time.monotonic() + seconds
    for number in range(len(calls)):
        domain = prober.bench.contract[calls[number].call.op].domain
        for dim in range(calls[number].x.ndim):
            while (size := calls[number].x.shape[dim]) > 1 and time.monotonic() < until:
                half = next(edits.resized(calls[number], dim, (size + 1) // 2))
                fewer = [*calls[:number], half, *calls[number + 1 :]]
                if half not in domain or not _after(prober, fewer).always(case, 1):
                    break
                calls = fewer
    return tuple(calls)
