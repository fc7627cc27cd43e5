"""Learning what it takes to make a failure come again: nothing, earlier calls, or luck."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...suites.case import Case
from ..trials import Bench, Trial
from . import edits
from .conditions import row_dim
from .prober import Prober

Derive = Callable[[Case], Sequence[Case]]
_HISTORY_ELEMENTS = 1 << 24
_FLAKY_CALLS = 3000
_FLAKY_SECONDS = 1.0
MOST_TRIES = 20_000
HANG_AGAIN_SECONDS = 0.7


def is_cheap_to_renew(bench: Bench) -> bool:
    """A kernel file is always tried in a clean process; a framework if that costs only a fork."""
    return bench.worker.greeting.forks or bench.worker.target.path is not None


def always(prober: Prober, case: Case, times: int) -> bool:
    """A hang has been confirmed at length by now, which is too dear to repeat."""
    brief = HANG_AGAIN_SECONDS if prober.rule == "timeout" else None
    return all(prober.is_same(prober.run(case, brief)) for _ in range(times))


def establish(prober: Prober, history: Callable[[], list[Case]]) -> tuple[str, Prober | None]:
    """The failure's nature, and a prober that makes it come again, if any does."""
    bench, case = prober.bench, prober.first.case
    fresh = replace(prober, fresh=True, _answers={})
    times = 5 if bench.worker.greeting.forks else 2
    if is_cheap_to_renew(bench):
        bench.worker.renew()
    at_once = always(prober, case, 1)
    if at_once and (prober.rule == "timeout" or always(prober, case, times)):
        return "steady", prober
    # Luck is ruled out first: forks share the random state that a kernel set up at import, so
    # in them luck looks like history.
    rate = _rate(prober, case, _FLAKY_SECONDS / 4)
    if not 0 < rate < 1:
        if at_once and always(fresh, case, times):  # only as a process's first call
            return "steady", fresh
        if not at_once and (earlier := _earlier_calls(fresh, history, times)):
            return "stateful", replace(fresh, earlier=earlier)
        rate = rate or _rate(prober, case, _FLAKY_SECONDS)
    return "flaky", replace(prober, tries=min(MOST_TRIES, round(6 / rate) + 2)) if rate else None


def _rate(prober: Prober, case: Case, seconds: float) -> float:
    """The share of repeated calls that fail."""
    calls = failures = 0
    until = time.monotonic() + seconds
    while calls < _FLAKY_CALLS and failures < 20 and (time.monotonic() < until or calls < 4):
        batch = min(calls + 1, 64, max(1, (1 << 18) // max(case.x.size, 1)))
        trials = prober.bench.run([case] * batch, brief=HANG_AGAIN_SECONDS)
        calls, failures = calls + len(trials), failures + sum(map(prober.is_same, trials))
    return failures / calls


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
    yield lambda: edits.take(case, dim, np.arange(case.length)[::-1])
    yield lambda: edits.with_call(case, descending=not case.call.descending)
    yield lambda: edits.with_call(case, k=k + 1)
    yield lambda: edits.with_call(case, k=k - 1)
    yield lambda: winners(case.length)
    yield lambda: winners(case.length + 1)
    yield lambda: winners(2 * case.length)
    yield lambda: edits.with_call(winners(2 * case.length), k=2 * k)
    yield lambda: winners(2 * case.rows, row_dim(case))


def _earlier_calls(fresh: Prober, history: Callable[[], list[Case]], times: int) -> Derive | None:
    case, domain = fresh.first.case, fresh.domain

    def works(derive: Derive, times: int = times) -> bool:
        return time.monotonic() < fresh.deadline and always(
            replace(fresh, earlier=derive), case, times
        )

    def relative(number: int) -> Derive:
        def derive(case: Case) -> Sequence[Case]:
            if case.x.size == 0 or case.x.ndim == 0:
                return ()
            made = list(_relatives(case))[number]()
            return [made] if made in domain else ()

        return derive

    def fixed(calls: Sequence[Case]) -> Derive:
        return lambda _: calls

    found = None
    if fresh.bench.worker.greeting.forks:
        relatives = map(relative, range(len(list(_relatives(case)))))
        found = next((derive for derive in relatives if derive(case) and works(derive)), None)
    if found is None:
        calls = history()
        while sum(each.x.size for each in calls[:-1]) > _HISTORY_ELEMENTS:
            calls = calls[len(calls) // 4 + 1 :]
        calls = next((c for c in (calls[-1:], calls) if c and works(fixed(c))), [])
        step = len(calls) // 2
        while step and time.monotonic() < fresh.deadline:
            cuts = (calls[:at] + calls[at + step :] for at in range(0, len(calls), step))
            fewer = next((c for c in cuts if c and works(fixed(c), 1)), None)
            calls, step = (fewer, min(step, len(fewer) // 2)) if fewer else (calls, step // 2)
        found = fixed(calls) if calls else None
    if found is None or any(always(fresh, case, 1) for _ in range(times)):
        return None
    if fresh.bench.worker.greeting.forks:
        fresh.bench.worker.reload()
    return found if always(replace(fresh, earlier=found), case, 1) else None


def is_merely_slow(bench: Bench, trial: Trial) -> bool:
    """Whether a timeout is only where the time of smaller likenesses was heading."""
    case, likenesses = trial.case, []
    while case.x.size > 256:
        dim = int(np.argmax(case.x.shape))
        half = edits.take(case, dim, np.arange(0, case.x.shape[dim], 2))
        case = edits.with_call(half, k=(case.call.k + 1) // 2) if dim == case.dim else half
        likenesses.append(case)
    seconds, domain = 0.0, bench.contract[case.call.op].domain
    for case in (each for each in reversed(likenesses) if each in domain):
        reply = bench.replay(case, brief=0.5 + 20 * seconds).reply
        if reply.status == "timeout":
            return False
        seconds = reply.seconds
        if 16 * (seconds - bench.pace.surprise * (case.x.size <= 512)) > trial.reply.seconds:
            return True
    return False
