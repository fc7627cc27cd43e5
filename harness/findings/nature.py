"""Learning what it takes to make a failure come again: nothing, earlier calls, or luck."""

import time
from collections.abc import Iterator

import numpy as np

from ...suites.case import Case
from ..trials import Bench, Trial
from . import edits
from .history import with_history
from .prober import HANG_AGAIN_SECONDS, Prober

_FLAKY_CALLS = 3000
_FLAKY_SECONDS = 1.0
_ENOUGH_FAILURES = 20
MOST_TRIES = 20_000


def is_cheap_to_renew(bench: Bench) -> bool:
    """A kernel file is always tried in a clean process; a framework if that costs only a fork."""
    return bench.worker.greeting.forks or bench.worker.target.path is not None


def establish(prober: Prober, history: Iterator[Case]) -> tuple[str, Prober | None]:
    """The failure's nature, and a prober that makes it come again, if any does."""
    bench, case = prober.bench, prober.first.case
    fresh = prober.but(fresh=True)
    times = 5 if bench.worker.greeting.forks else 2
    if is_cheap_to_renew(bench):
        bench.worker.renew()
    at_once = prober.always(case, 1)
    if at_once and (prober.rule == "timeout" or prober.always(case, times)):
        return "steady", prober
    # Luck is ruled out first: forks share the random state that a kernel set up at import, so
    # in them luck looks like history.
    failed = _repeated(prober, case, _FLAKY_SECONDS / 4)
    if all(failed) or not any(failed):
        if at_once and fresh.always(case, times):  # only as a process's first call
            return "steady", fresh
        if not at_once and (stateful := with_history(fresh, history)):
            return "stateful", stateful
        if not any(failed):
            if is_cheap_to_renew(bench):
                bench.worker.renew()
            failed = _repeated(prober, case, _FLAKY_SECONDS)
    if not any(failed):
        return "flaky", None
    first = failed.index(True)
    if first and all(failed[first:]) and len(failed) - first >= _ENOUGH_FAILURES:
        return "stateful", fresh.but(tries=2 * len(failed))  # it wears out, and stays so
    return "flaky", prober.but(tries=min(MOST_TRIES, 6 * len(failed) // sum(failed) + 2))


def _repeated(prober: Prober, case: Case, seconds: float) -> list[bool]:
    """Whether each of many calls in a row failed."""
    failed: list[bool] = []
    until = time.monotonic() + seconds
    while len(failed) < 4 or (time.monotonic() < until and len(failed) < _FLAKY_CALLS):
        batch = min(len(failed) + 1, 64, max(1, (1 << 18) // max(case.x.size, 1)))
        failed += map(prober.is_same, prober.bench.run([case] * batch, brief=HANG_AGAIN_SECONDS))
        if sum(failed) >= _ENOUGH_FAILURES:
            break
    return failed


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
